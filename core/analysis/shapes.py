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
from core.ink.ink import Ink
from core.ink.layout import AS_IT_IS, InkLayout
from core.ink.reader import layout_of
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
LONGEST_BLANK = 14  # frames within a piece; more is seldom a lift between two letters
SHORTLIST = 4  # pieces of a window, and places for each, that are looked at closely
BREVITY = 0.35  # likeness that a piece would lose for having no length
STRAYING = 0.5  # likeness lost for each x-height between two pieces laid over each other
WARP = 0.2  # the cost of a frame that stands still or skips one, against distances of about 1
LEAST_LIKENESS = {"ink": 0.3, "scan": 0.3}  # below it, matches are other letters as often as not
PATH_STEP = 0.2  # x-heights
USUAL_PITCH = 0.6  # x-heights
FRAMES_PER_PITCH = 10  # along a scan's line
BANDS, DIRECTIONS = 8, 4  # of a scan's frame, from above the tall letters to below the tails
SHOWN_HEIGHT = 0.7  # share of a line's picture, beyond which lie its neighbours
REMEMBERED = 64  # samples' frames
STAGE = "Looking for the same letters"


@dataclass(frozen=True, eq=False)
class Excerpt:
    """A letter or two of one sample. Its windows have one row, with a place and no embedding."""

    sample: Sample  # if ink, turned upright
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
    path: NDArray[np.complex128] | None = None  # (frames,) an ink's places, in x-heights
    line: Line | None = None  # a scan's, without its picture
    number: int = 0  # of that line
    layout: InkLayout = AS_IT_IS  # of an ink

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

    @property
    def frames(self) -> Frames:
        return self.track.frames[self.first : self.end]

    def straying(self, other: "_Piece") -> float:
        """How far the worse fifth of either's ink lies from the other's, laid over it.

        Much the same movements can make quite different letters, as in "is" and "B". A scan's
        frames are pictures already, so it needs no such check.
        """
        drawn = []
        for piece in (self, other):
            path, rows = piece.track.path, slice(piece.first, piece.end)
            if path is None:
                return 0.0
            if not len(inked := path[rows][~piece.track.blank[rows]]):
                return np.inf
            drawn.append(inked - inked.mean())
        apart = np.abs(drawn[0][:, None] - drawn[1])
        return float(max(np.sort(d)[int(0.8 * len(d))] for d in (apart.min(0), apart.min(1))))

    def excerpt(self, sample: Sample, source: int = 0, likeness: float = 1.0) -> Excerpt:
        window = self.track.window(self.first, self.end)
        around = self.track.window(self.first - AROUND, self.end + AROUND)
        shown = self.track.layout.upright(sample) if isinstance(sample, Ink) else sample
        return Excerpt(shown, source, window, around, likeness)

    def overlaps(self, other: "_Piece") -> bool:
        return self.track is other.track and self.first < other.end and other.first < self.end


@dataclass(frozen=True)
class _Match:
    likeness: float
    piece: _Piece
    sample: Sample
    source: int

    def excerpt(self) -> Excerpt:
        return self.piece.excerpt(self.sample, self.source, self.likeness)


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

    def promise(self, piece: _Piece) -> float:
        """About how well the piece is matched at best, found more quickly than the match."""
        return float(self._likeness(piece).max(initial=0))

    def match(self, piece: _Piece) -> _Match | None:
        """Of the few places that warp best, the one that also looks most like the piece."""
        likeness, found = self._likeness(piece), []
        for _ in range(SHORTLIST if self.lines else 0):
            last = int(likeness.argmax())
            line = int(np.searchsorted(self._firsts, last, "right")) - 1
            sample, source, track = self.lines[line]
            end = min(last + 1 - int(self._firsts[line]), len(track.frames))
            # Where it begins is found by warping backwards.
            distances = _distances(piece.frames[::-1], track.frames[:end][::-1][: 2 * PIECE])
            distances[0, 1:] = np.inf
            theirs = _Piece(track, end - 1 - int(_warped(distances).argmin()), end)
            alike = float(likeness[last]) - STRAYING * piece.straying(theirs)
            found.append(_Match(alike, theirs, sample, source))
            likeness[max(last - SHORTEST_PIECE, 0) : last + SHORTEST_PIECE] = -1
        best = max(found, key=lambda match: match.likeness, default=None)
        return best if best and best.likeness >= LEAST_LIKENESS[medium_of(best.sample)] else None

    def _likeness(self, piece: _Piece) -> Frames:
        """Of the match that ends at each frame.

        It is taken against the piece's usual cost, or plain strokes would always win, and short
        pieces are marked down, since they match by chance.
        """
        if not self.lines:
            return np.empty(0, np.float32)
        costs = _warped(_distances(piece.frames, self._frames))
        likeness = 1 - costs / max(float(np.median(costs[::4])), 1e-6)
        return np.asarray(likeness - BREVITY * (1 - len(piece.frames) / PIECE))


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
    found = []
    for row in range(len(windows)):
        listener(Progress(STAGE, row, len(windows)))
        window = windows[row : row + 1]
        pieces = _thinned([p for t in tracks for p in _pieces(t, t.within(window))], MOST_PIECES)
        pieces.sort(key=lambda piece: -_together([writing.promise(piece) for writing in known]))
        tried = [(piece, [each.match(piece) for each in known]) for piece in pieces[:SHORTLIST]]
        if not tried:
            found.append(SameShapes(Excerpt(questioned, 0, window, window), (None,) * len(known)))
            continue
        piece, matches = max(tried, key=lambda t: _together([m.likeness if m else 0 for m in t[1]]))
        excerpts = tuple(match.excerpt() if match else None for match in matches)
        found.append(SameShapes(piece.excerpt(questioned), excerpts))
    return found


def best_shapes(questioned: Sample, known: Iterable[Sample], count: int = 6) -> list[SameShapes]:
    """The pieces from anywhere in `questioned` that recur best in one writer's samples."""
    writing = _Writing(known, ignore)
    pieces = [p for t in _tracks(questioned) for p in _pieces(t, np.arange(len(t.frames)))]
    tried = [(piece, writing.match(piece)) for piece in _thinned(pieces, MOST_PIECES_ANYWHERE)]
    taken: list[tuple[_Piece, _Match]] = []
    for piece, match in sorted(((p, m) for p, m in tried if m), key=lambda t: -t[1].likeness):
        if not any(piece.overlaps(p) or match.piece.overlaps(m.piece) for p, m in taken):
            taken.append((piece, match))
    return [SameShapes(piece.excerpt(questioned), (m.excerpt(),)) for piece, m in taken[:count]]


def _together(likenesses: list[float]) -> float:
    """The first writer's counts twice."""
    return sum(likenesses + likenesses[:1])


def _pieces(track: _Track, frames: Indices) -> list[_Piece]:
    """Those among `frames` that span no gap between words, and no jump back to a dot or a bar."""
    inked = frames[~track.blank[frames]]
    pieces = []
    for run in np.split(inked, np.flatnonzero(np.diff(inked) > LONGEST_BLANK) + 1):
        if len(run) >= SHORTEST_PIECE:
            first, end = int(run[0]), int(run[-1]) + 1
            firsts = [at for at in range(first, max(end - PIECE, first) + 1, HOP) if at in run]
            pieces += [_Piece(track, at, min(at + PIECE, end)) for at in firsts]
    return pieces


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
        _along_path(line, line.source, sample)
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


def _along_path(line: Lettering, trail: Trail, ink: Sample) -> _Track:
    """Evenly spaced along the path, lifts included, so that joined letters match separate ones."""
    assert isinstance(ink, Ink)
    x, y = UNIT * trail.xy.T.astype(np.float64)
    level = (y + (ROWS - line.top - line.base) / 2) / max(line.x_height, UNIT / 2)
    path = (x + line.lean * y) * USUAL_PITCH / max(_pitch(line), UNIT / 6) + 1j * level
    steps = np.abs(np.diff(path)) + 1e-9
    steps[_returns(trail, ink)] = 2 * LONGEST_BLANK * PATH_STEP
    along = np.r_[0, np.cumsum(steps)]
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
    frames = np.column_stack(features).astype(np.float32)
    return _Track(frames, blank, points, even, layout=layout_of(ink))


def _returns(trail: Trail, ink: Ink) -> NDArray[np.bool_]:
    """(points - 1,) the jumps to a new line, which a trail sets close beside the last."""
    written, laid = (np.hypot(*np.diff(xy, axis=0).T) for xy in (ink.xy[trail.points], trail.xy))
    lifts = trail.start[1:]
    return np.asarray(
        lifts & (written * laid[~lifts].sum() > (2 * laid + 1) * written[~lifts].sum())
    )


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
        blurred = cv2.GaussianBlur(strength * share, (0, 0), sigmaX=4, sigmaY=4)
        maps.append(cv2.resize(blurred, (count, BANDS), interpolation=cv2.INTER_AREA))
    frames = np.sqrt(np.concatenate(maps).T)
    columns = ((np.arange(count) + 0.5) * line.upright.shape[1] / count).astype(np.int64)
    blank = line.upright[line.top : line.base, columns].max(axis=0) <= INKED
    frames /= max(np.linalg.norm(frames, axis=1).mean() / 1.5, 1e-6)
    places = ((columns - line.margin) // FINE).clip(0, len(source.middle) - 1)
    outline = replace(source, fine=source.fine[:0].copy(), up=SHOWN_HEIGHT * source.up)
    return _Track(frames.astype(np.float32), blank, places, None, outline, number)
