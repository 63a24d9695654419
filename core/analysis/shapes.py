"""Finds the same letters in other writing, so that they can be set side by side.

Embeddings are trained to ignore which letters were written, so this goes by shape. Writing becomes
a sequence of frames, free of its slant, size and width: along the pen's path for ink, and along
each line for a scan. A piece of about two letters is then sought by dynamic time warping.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from core.analysis.lettering import INKED, ROWS, Lettering, lettering_of
from core.gallery.digest import digest_of
from core.ink.render import Trail
from core.progress import Listener, Progress, ignore
from core.sample import Sample, medium_of
from core.scan.lines import Line
from core.strips import FINE, UNIT
from core.windows import Windows

Frames = NDArray[np.float32]
Indices = NDArray[np.int64]

PIECE = 44  # frames: about two letters. Three seldom recur in a few enrolled lines.
SHORTEST_PIECE = 16  # frames: about one letter
AROUND = 20  # frames shown to either side of a match
HOP = 4  # frames from one piece tried to the next
MOST_PIECES = 12  # tried in one window
MOST_PIECES_ANYWHERE = 150
MOST_FRAMES = 15_000  # searched of one writer: about 25 lines
MOST_BLANK = 0.3  # share of a piece that is lifts or gaps; more spans two words
WARP = 0.2  # the cost of a frame that stands still or skips one, against distances of about 1
LEAST_LIKENESS = {"ink": 0.45, "scan": 0.3}  # below it, matches are other letters as often as not
PATH_STEP = 0.2  # x-heights
USUAL_PITCH = 0.6  # x-heights
FRAMES_PER_PITCH = 8  # along a scan's line
BANDS, DIRECTIONS = 8, 4  # of a scan's frame, from above the tall letters to below the tails
SHOWN_HEIGHT = 0.7  # share of a line's picture, beyond which lie its neighbours
REMEMBERED = 64  # samples' frames
STAGE = "Looking for the same letters"


@dataclass(frozen=True, eq=False)
class Excerpt:
    """A letter or two of one sample. Its windows have one row, with a place and no embedding."""

    sample: Sample
    source: int  # which of the writer's samples that is
    window: Windows
    around: Windows  # the same with its neighbours
    likeness: float = 1.0  # to the questioned piece: 1 is a copy, 0 no better than any other place


@dataclass(frozen=True, eq=False)
class SameShapes:
    questioned: Excerpt
    known: tuple[Excerpt | None, ...]  # for each writer; None if they wrote nothing like it


@dataclass(frozen=True, eq=False)
class _Track:
    """The frames of one line."""

    frames: Frames  # (frames, features)
    blank: NDArray[np.bool_]  # (frames,) the pen is in the air, or the column is empty
    places: Indices  # (frames,) the point of the ink, or the column of the line
    line: Line | None = None  # a scan's, without its picture
    number: int = 0  # of that line

    def window(self, first: int, end: int) -> Windows:
        frames = np.arange(max(first, 0), min(end, len(self.frames)))
        inked = frames[~self.blank[frames]]
        spans = self.places[(inked if len(inked) else frames)[[0, -1]]][None]
        window = Windows.on_ink(np.empty((1, 0), np.float32), np.zeros(1, np.float32), spans)
        if self.line is None:
            return window
        lines, pages = np.array([self.number]), np.array([self.line.page])
        return replace(window, lines=lines, pages=pages, corners=self.line.corners(spans))

    def within(self, window: Windows) -> Indices:
        """The frames that a one-row window covers."""
        if self.line is None:
            first, last = window.spans[0]
            return np.flatnonzero((self.places >= first) & (self.places <= last))
        corner, along, _, down = window.corners[0]
        sides = np.array([along - corner, down - corner])
        shares = (
            (self.line.middle[self.places] - corner) @ sides.T / np.vecdot(sides, sides).clip(1)
        )
        inside = (np.abs(shares - 0.5) <= (0.5, 0.3)).all(axis=1)
        return np.flatnonzero(inside & (window.pages[0] == self.line.page))


@dataclass(frozen=True)
class _Piece:
    track: _Track
    first: int
    end: int

    def excerpt(self, sample: Sample, source: int = 0, likeness: float = 1.0) -> Excerpt:
        window = self.track.window(self.first, self.end)
        around = self.track.window(self.first - AROUND, self.end + AROUND)
        return Excerpt(sample, source, window, around, likeness)

    def overlaps(self, other: "_Piece") -> bool:
        return self.track is other.track and self.first < other.end and other.first < self.end


class _Writing:
    """One writer's lines end to end, to be searched."""

    def __init__(self, samples: Iterable[Sample], listener: Listener) -> None:
        self.lines: list[tuple[Sample, int, _Track]] = []
        for source, sample in enumerate(samples):
            listener(Progress(STAGE, 0, 1))
            self.lines += [(sample, source, track) for track in _tracks(sample)]
            if sum(len(track.frames) for *_, track in self.lines) >= MOST_FRAMES:
                break
        # Two far-off frames after each line keep a match from running on into the next.
        parts = [np.pad(t.frames, ((0, 2), (0, 0)), constant_values=99) for *_, t in self.lines]
        self._frames = np.concatenate(parts) if parts else np.empty((0, 0), np.float32)
        self._firsts = np.cumsum([0, *map(len, parts)])

    def likeness(self, pieces: Sequence[_Piece]) -> tuple[Frames, Indices]:
        """How well each piece is matched at best, and that match's last frame.

        It is taken against the piece's usual cost, or plain strokes would always win.
        """
        likeness, lasts = np.zeros(len(pieces), np.float32), np.zeros(len(pieces), np.int64)
        for row, piece in enumerate(pieces if self.lines else ()):
            costs = _warped(_distances(piece.track.frames[piece.first : piece.end], self._frames))
            lasts[row] = costs.argmin()
            likeness[row] = 1 - costs[lasts[row]] / max(np.median(costs[::4]), 1e-6)
        return likeness, lasts

    def match(self, piece: _Piece, last: int) -> tuple[Sample, int, _Piece]:
        """The match that ends at `last`, whose beginning is found by warping backwards."""
        line = int(np.searchsorted(self._firsts, last, "right")) - 1
        sample, source, track = self.lines[line]
        end = min(last + 1 - int(self._firsts[line]), len(track.frames))
        ours, theirs = piece.track.frames[piece.first : piece.end], track.frames[:end]
        distances = _distances(ours[::-1], theirs[::-1][: 2 * len(ours)])
        distances[0, 1:] = np.inf
        return sample, source, _Piece(track, end - 1 - int(_warped(distances).argmin()), end)


def same_shapes(
    questioned: Sample,
    windows: Windows,
    writers: Sequence[Iterable[Sample]],
    listener: Listener = ignore,
) -> list[SameShapes]:
    """For each window, the letters in it that recur best in the writers' samples.

    Every writer is searched for the same piece. The first has most say in which that is.
    """
    tracks, known = _tracks(questioned), [_Writing(samples, listener) for samples in writers]
    say = np.where(np.arange(len(known)) == 0, 2, 1)
    found = []
    for row in range(len(windows)):
        listener(Progress(STAGE, row, len(windows)))
        window = windows[row : row + 1]
        pieces = _thinned([p for t in tracks for p in _pieces(t, t.within(window))], MOST_PIECES)
        if not (pieces and known):
            found.append(SameShapes(Excerpt(questioned, 0, window, window), (None,) * len(known)))
            continue
        likeness, lasts = map(np.array, zip(*(w.likeness(pieces) for w in known), strict=True))
        best = int((say @ likeness).argmax())
        matches: list[Excerpt | None] = []
        for writing, alike, last in zip(known, likeness[:, best], lasts[:, best], strict=True):
            if alike < LEAST_LIKENESS[medium_of(questioned)]:
                matches.append(None)
            else:
                sample, source, match = writing.match(pieces[best], int(last))
                matches.append(match.excerpt(sample, source, float(alike)))
        found.append(SameShapes(pieces[best].excerpt(questioned), tuple(matches)))
    return found


def best_shapes(questioned: Sample, known: Iterable[Sample], count: int = 6) -> list[SameShapes]:
    """The pieces from anywhere in `questioned` that recur best in one writer's samples."""
    writing = _Writing(known, ignore)
    pieces = [p for t in _tracks(questioned) for p in _pieces(t, np.arange(len(t.frames)))]
    pieces = _thinned(pieces, MOST_PIECES_ANYWHERE)
    likeness, lasts = writing.likeness(pieces)
    found: list[SameShapes] = []
    taken: list[tuple[_Piece, _Piece]] = []
    for row in np.argsort(-likeness):
        if len(found) == count or likeness[row] < LEAST_LIKENESS[medium_of(questioned)]:
            break
        sample, source, match = writing.match(piece := pieces[row], int(lasts[row]))
        if not any(piece.overlaps(ours) or match.overlaps(theirs) for ours, theirs in taken):
            taken.append((piece, match))
            excerpt = match.excerpt(sample, source, float(likeness[row]))
            found.append(SameShapes(piece.excerpt(questioned), (excerpt,)))
    return found


def _pieces(track: _Track, frames: Indices) -> list[_Piece]:
    """Those among the consecutive `frames` that are mostly ink, or as much so as any is."""
    size = min(PIECE, len(frames))
    if size < SHORTEST_PIECE:
        return []
    firsts = frames[: len(frames) - size + 1 : HOP]
    blank = track.blank[np.minimum(firsts[:, None] + np.arange(size), frames[-1])].mean(axis=1)
    inked = firsts[(blank <= max(MOST_BLANK, np.quantile(blank, 0.25))) & (blank < 1)]
    return [
        _Piece(track, first, min(first + size, int(frames[-1]) + 1)) for first in inked.tolist()
    ]


def _thinned(pieces: list[_Piece], count: int) -> list[_Piece]:
    return pieces[:: -(-len(pieces) // count) or 1]


def _distances(ours: Frames, theirs: Frames) -> Frames:
    squares = np.vecdot(ours, ours)[:, None] + np.vecdot(theirs, theirs) - 2 * ours @ theirs.T
    return np.asarray(np.sqrt(np.maximum(squares, 0)))


def _warped(distances: Frames) -> Frames:
    """For each column, the least cost of a way down through all the rows that ends there."""
    costs = distances[0]
    for row in distances[1:]:
        best = costs + np.float32(WARP)
        np.minimum(best[2:], best[:-2], out=best[2:])
        np.minimum(best[1:], costs[:-1], out=best[1:])
        costs = best + row
    return np.asarray(costs)


_recent: dict[str, list[_Track]] = {}


def _tracks(sample: Sample) -> list[_Track]:
    """A sample's lines as frames. Recent samples' are remembered, as enrolled ones recur."""
    key = f"{digest_of(sample)} {len(getattr(sample, 'xy', ()))}"  # hover shifts the points
    tracks = _recent.pop(key, None) or [
        _along_path(line, line.source)
        if isinstance(line.source, Trail)
        else _along_line(line, line.source, number)
        for number, line in enumerate(lettering_of(sample))
    ]
    _recent[key] = tracks
    if len(_recent) > REMEMBERED:
        del _recent[next(iter(_recent))]
    return tracks


def _pitch(line: Lettering) -> float:
    """Held to what handwriting has, since a few letters give a rough one."""
    share = np.nan_to_num(line.pitch() / line.x_height, nan=USUAL_PITCH)
    return float(np.clip(share, USUAL_PITCH / 2, 2 * USUAL_PITCH)) * line.x_height


def _along_path(line: Lettering, trail: Trail) -> _Track:
    """Evenly spaced along the path, lifts included, so that joined letters match separate ones."""
    x, y = UNIT * trail.xy.T.astype(np.float64)
    level = (y + (ROWS - line.top - line.base) / 2) / max(line.x_height, UNIT / 2)
    path = (x + line.lean * y) * USUAL_PITCH / max(_pitch(line), UNIT / 6) + 1j * level
    along = np.r_[0, np.cumsum(np.abs(np.diff(path)) + 1e-9)]
    places = np.interp(np.arange(0, along[-1] + PATH_STEP, PATH_STEP), along, np.arange(len(path)))
    even = np.interp(places, np.arange(len(path)), path)
    blank = trail.start[np.ceil(places).astype(np.int64)] & (places > 0)

    def travel(frames: int) -> NDArray[np.complex128]:
        padded = np.pad(even, frames, "edge")
        return np.asarray(padded[2 * frames :] - padded[: -2 * frames]) / (2 * frames * PATH_STEP)

    near, far = travel(1), travel(4)
    height = np.tanh(even.imag / 1.5) * 1.5
    features = [near.real, near.imag, 1.2 * far.real, 1.2 * far.imag, 1.2 * height]
    points = trail.points[np.rint(places).astype(np.int64)]
    return _Track(np.column_stack(features).astype(np.float32), blank, points)


def _along_line(line: Lettering, source: Line, number: int) -> _Track:
    """For each column, how much outline runs in each direction at each height."""
    pixels = 3  # of the resized picture to a frame
    x_height = max(line.x_height, UNIT / 2)
    step = max(_pitch(line), UNIT / 6) / FRAMES_PER_PITCH
    count = max(round(line.upright.shape[1] / step), 1)
    reach, middle = round(2 * x_height), (line.top + line.base) // 2
    band = np.pad(line.upright, ((reach, reach), (0, 0)))[middle : middle + 2 * reach]
    picture = cv2.resize(band, (pixels * count, 12 * BANDS), interpolation=cv2.INTER_AREA)
    smooth = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 1.5)
    strength, angle = cv2.cartToPolar(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1))
    maps = []
    for direction in np.arange(DIRECTIONS) * np.pi / DIRECTIONS:
        share = np.maximum(np.cos(2 * (angle - np.float32(direction))), 0) ** 2
        blurred = cv2.GaussianBlur(strength * share, (0, 0), sigmaX=3.3, sigmaY=4)
        maps.append(cv2.resize(blurred, (count, BANDS), interpolation=cv2.INTER_AREA))
    frames = np.sqrt(np.concatenate(maps).T)
    columns = ((np.arange(count) + 0.5) * line.upright.shape[1] / count).astype(np.int64)
    blank = ~(line.upright[line.top : line.base, columns] > INKED).any(axis=0)
    frames /= max(np.linalg.norm(frames, axis=1).mean() / 1.5, 1e-6)
    places = ((columns - line.margin) // FINE).clip(0, len(source.middle) - 1)
    outline = replace(source, fine=source.fine[:0].copy(), up=SHOWN_HEIGHT * source.up)
    return _Track(frames.astype(np.float32), blank, places, outline, number)
