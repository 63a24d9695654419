"""Read one page of a scan: the part that the user chose, brought upright, line by line."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from core.errors import SCAN_ADVICE
from core.orientation import Orientation
from core.scan.closer import Closer
from core.scan.glance import CELL, LETTER, Map
from core.scan.layout import Layout, LeftOut
from core.scan.lines import SMALLEST_LETTERS, Line
from core.scan.scan import Scan
from core.scan.strokes import enlarged, height_of_letters, reduced
from core.scan.survey import A_WORD, Cells, Network, Survey, look_at
from core.scan.upright import View, upright_copy, upright_view
from core.scan.vetting import THINNEST, vetted
from core.scan.writing import Writing, writing_of
from core.strips import Floats, Picture, quantile

MOST_PIXELS = 9e6  # A4 at 300 dpi; larger pages are reduced
LONGEST_SIDE = 30_000  # OpenCV's limit for warping
SMALLEST_SIDE = 12
MARKED = 0.08  # darkness, as the network sees it, below which a cell is bare paper
CHARACTER = 3  # letter heights in a picture of one
SCRAPS = 0.5  # share of the handwriting that is seen
SPECK = 50  # cells, about three letters; less is not shown as left out
NONE_FOUND = "No handwriting was found:"
NOTHING = np.zeros((1, 1), np.uint8)


@dataclass(frozen=True, eq=False)
class _Part:
    """A page cut to its regions, with what is masked painted over."""

    grey: Picture
    box: tuple[int, int, int, int]  # left, top, width and height on the page

    def on_page(self, xy: Floats, orientation: Orientation) -> Floats:
        """Where places in the upright part are on the page as it lies."""
        scale = np.array(self.box[2:]) / self.grey.shape[::-1]
        return np.asarray(orientation.back(xy, self.grey.shape) * scale + self.box[:2])


def read_page(scan: Scan, number: int, network: Network, closer: Closer, rows: int) -> Layout:
    """With strips of `rows`."""
    part, turns = _chosen(scan, number), scan.turn_of(number)
    if part is None or min(part.grey.shape) < SMALLEST_SIDE:
        small = "The picture, or the chosen part of it, is too small to hold writing."
        gone = "Nothing is left to read: the regions are off the page, or masked out."
        return Layout(number, Orientation(turns or 0), [], NOTHING, small if part else gone)
    view = _upright(scan, number, part, network, closer)
    orientation, (survey, writing) = view.orientation, vetted(view, closer)
    cause = ""
    if scan.regions:
        survey, writing = _as_selected(scan, number, part, orientation, survey, writing, network)
    elif turns is not None and _on_its_side(view, writing, part, network, closer):
        writing, cause = None, "with the page turned as stated, the writing lies on its side."
    elif writing is None and survey.amount(Map.PRINT) < 2 * A_WORD:
        grey = upright_copy(part.grey, orientation)
        survey, writing = _as_one_character(grey, network) or (survey, None)
    left_out = _left_out(survey, writing, part, orientation, scan.pages[number].shape)
    layout = Layout(number, orientation, [], left_out)
    if writing is None or survey.letter < SMALLEST_LETTERS:
        return replace(layout, refusal=f"{NONE_FOUND} {cause or _cause(survey)} {SCAN_ADVICE}")
    for line in writing.strips(rows):
        places = np.vstack([line.middle, line.middle[0] + line.up]) * writing.scale + writing.origin
        places = part.on_page(places, orientation)
        up = places[-1] - places[0]
        layout.lines.append(Line(line.fine, number, places[:-1], up, writing.specked))
    return layout


def _chosen(scan: Scan, number: int) -> _Part | None:
    page = scan.pages[number]
    grey: Picture = page if page.ndim == 2 else cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    left, top, width, height = 0, 0, *grey.shape[::-1]
    if scan.regions or scan.masks:
        wanted = scan.wanted(number)
        left, top, width, height = cv2.boundingRect(wanted)
        if not width:
            return None
        grey, wanted = (p[top : top + height, left : left + width] for p in (grey, wanted))
        shown = grey[wanted > 0]
        paper = np.median(shown[:: len(shown) // 10_000 + 1])
        grey = np.where(wanted > 0, grey, np.uint8(paper))
    factor = math.ceil(max(math.sqrt(grey.size / MOST_PIXELS), max(grey.shape) / LONGEST_SIDE))
    grey = reduced(grey, factor) if factor > 1 else np.ascontiguousarray(grey)
    return _Part(grey, (left, top, width, height))


def _upright(scan: Scan, number: int, part: _Part, network: Network, closer: Closer) -> View:
    """As the user turned the page; else as the part says; else as the whole page does."""
    if (turns := scan.turn_of(number)) is not None:
        return View.of(part.grey, Orientation(turns), network)
    view, told = upright_view(part.grey, network, closer)
    if not told and scan.regions and (whole := _chosen(replace(scan, regions=()), number)):
        found = upright_view(whole.grey, network, closer)[0].orientation
        if found != view.orientation:
            return View.of(part.grey, found, network)
    return view


def _on_its_side(
    view: View, writing: Writing | None, part: _Part, network: Network, closer: Closer
) -> bool:
    """Whether the user's turn leaves at most scraps of writing that is clear a quarter turn on."""
    seen = view.survey.chances[Map.HAND] > 0.5
    if writing and (writing.read & seen).sum() > SCRAPS * seen.sum():
        return False
    found, told = upright_view(part.grey, network, closer)
    return told and (found.orientation.turns - view.orientation.turns) % 2 == 1


def _as_selected(
    scan: Scan,
    number: int,
    part: _Part,
    orientation: Orientation,
    survey: Survey,
    writing: Writing | None,
    network: Network,
) -> tuple[Survey, Writing | None]:
    """A region is read whole if most of it was left out, not counting print beside writing."""
    if writing is None and survey.amount(Map.PRINT) < A_WORD:  # then it has no size to go by
        grey = upright_copy(part.grey, orientation)
        mask = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
        survey = look_at(grey, max(height_of_letters(mask), SMALLEST_LETTERS) / LETTER, network)
        survey.maps[Map.SIZE] = 0
    marks = _marks(survey)
    read = writing.read & marks if writing else np.zeros_like(marks)
    centres = (np.indices(marks.shape).transpose(1, 2, 0)[..., ::-1] + 0.5) * survey.cell
    x, y = part.on_page(centres, orientation).transpose(2, 0, 1)
    overruled = np.zeros_like(marks)
    for box in (box for box in scan.regions if box.page == number):
        inside = (x >= box.left) & (x < box.right) & (y >= box.top) & (y < box.bottom)
        dropped = inside & marks & ~read
        if (inside & read).sum() > dropped.sum() / 10:
            dropped &= survey.chances[Map.PRINT] < 0.9
        if dropped.sum() > (inside & read).sum():
            overruled |= inside
    if overruled.any():
        writing = writing_of(survey, _overruled(survey, overruled))
    return survey, writing


def _as_one_character(grey: Picture, network: Network) -> tuple[Survey, Writing] | None:
    """A character cut close has the benefit of the doubt: a simple one looks printed or drawn."""
    if max(grey.shape) > 2 * min(grey.shape):
        return None
    survey = look_at(grey, max(grey.shape) / CHARACTER / LETTER, network)
    survey.maps[Map.SIZE], marks = 0, _marks(survey)
    _, _, width, height = cv2.boundingRect(marks.view(np.uint8))
    if min(width / marks.shape[1], height / len(marks)) < 0.6:
        return None
    if survey.chances[: Map.RULE, marks].sum(axis=0).mean() < 0.3:
        return None
    writing = writing_of(survey, _overruled(survey, np.ones_like(marks)))
    return (survey, writing) if writing and survey.letter < THINNEST * writing.pen else None


def _overruled(survey: Survey, where: NDArray[np.bool_]) -> Cells:
    """The survey's chances, with all the marks `where` taken for handwriting."""
    chances, marks = survey.chances.copy(), (_marks(survey) & where).astype(np.float32)
    letter = LETTER / CELL * math.exp(survey.size)
    # Smeared sideways, a line of any marks is a ridge.
    ridges = cv2.GaussianBlur(marks, (0, 0), 2 * letter, sigmaY=0.6 * letter, borderType=0)
    near = cv2.dilate(marks, np.ones((3, 3), np.uint8))
    chances[Map.HAND, where] = np.maximum(near, chances[Map.HAND] + chances[Map.PRINT])[where]
    chances[Map.PRINT, where] = 0
    chances[Map.MIDDLE, where] = ridges[where] / (ridges.max() + 1e-6)
    return chances


def _marks(survey: Survey) -> NDArray[np.bool_]:
    """The cells that hold something other than paper and ruling."""
    grain, darkest = (quantile(survey.darkness[::2, ::2], share) for share in (0.3, 0.998))
    marked = survey.darkness > max(MARKED, 0.25 * darkest, 3 * grain)
    return np.asarray(marked & (survey.chances[Map.RULE] < 0.2))


def _cause(survey: Survey) -> str:
    if survey.amount(Map.PRINT) > max(A_WORD, survey.amount(Map.HAND)):
        return "the text is print."
    if survey.letter < SMALLEST_LETTERS and survey.amount(Map.HAND) > A_WORD:
        return "the marks are too small to read."
    if _marks(survey).sum() < LETTER:
        return "the page is blank, or its marks are too faint."
    return "the marks in the picture do not look like writing."


def _left_out(
    survey: Survey,
    writing: Writing | None,
    part: _Part,
    orientation: Orientation,
    shape: tuple[int, ...],
) -> NDArray[np.uint8]:
    """A grid over the whole page as it lies."""
    printed, near = survey.chances[Map.PRINT] > 0.5, np.ones((3, 3), np.uint8)
    unread = cv2.dilate((_marks(survey) | printed).view(np.uint8), near)
    if writing:
        unread[cv2.dilate(writing.read.view(np.uint8), near) > 0] = 0
    count, patches = cv2.connectedComponents(unread)
    patch = patches[unread > 0]
    areas, in_print = (np.bincount(patch, w, count) for w in (None, printed[unread > 0]))
    kind_of = np.where(in_print > areas / 3, LeftOut.PRINT, LeftOut.OTHER) * (areas > SPECK)
    kinds = np.zeros_like(unread)
    kinds[unread > 0] = kind_of[patch.astype(np.intp)]
    kinds = np.rot90(kinds[:, ::-1] if orientation.mirrored else kinds, -orientation.turns)
    left, top, width, height = part.box
    cell = max(width / kinds.shape[1], math.sqrt(shape[0] * shape[1]) / 600)
    grid = np.zeros([math.ceil(side / cell) for side in shape[:2]], np.uint8)
    rows = slice(int(top / cell), math.ceil((top + height) / cell))
    within = grid[rows, int(left / cell) : math.ceil((left + width) / cell)]
    within[:] = enlarged(np.ascontiguousarray(kinds), within.shape)
    return grid
