from contextlib import suppress

import numpy as np
import pytest

from core.formats.direction import upright
from core.formats.hints import AmbiguityError
from core.ink.ink import Ink
from core.ink.reader import layout_of
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.orientation import Orientation
from core.training.corpus import read_packed
from tests.junk import lying

MIRROR = np.diag([1.0, -1.0])


@pytest.mark.parametrize("number", range(8))
def test_writing_comes_out_upright_either_way(number):
    ink = synthetic_writer(number).write(SENTENCES[number])
    for given in (ink, ink.transformed(MIRROR)):
        np.testing.assert_array_equal(upright(given, None).xy, ink.xy)


def test_a_dash_is_asked_about_unless_the_user_or_the_format_says():
    dash = Ink.from_strokes([np.array([[0, 1], [50, 1.1], [100, 1.2]])])
    with pytest.raises(AmbiguityError, match="--y-axis"):
        upright(dash, None)
    assert upright(dash, "down").xy[0, 1] == 1
    assert upright(dash, "up").xy[0, 1] == upright(dash, None, custom="up").xy[0, 1] == -1


@pytest.mark.parametrize("number", range(8))
@pytest.mark.parametrize("turns", (1, 2, 3))
def test_ink_from_a_turned_tablet_never_ends_up_mirrored(number, turns):
    ink = synthetic_writer(number).write(SENTENCES[number])
    with suppress(AmbiguityError):
        read = upright(lying(ink, Orientation(turns)), None)
        np.testing.assert_array_equal(layout_of(read).upright(read).xy, ink.xy)


def test_clear_writing_overrules_a_formats_custom(written):
    np.testing.assert_array_equal(upright(written, None, custom="up").xy, written.xy)


@pytest.mark.parametrize("corpus", ["casia", "iam_ondb"])
def test_real_lines_are_never_mirrored_and_seldom_asked_about(real_data, corpus):
    inks = [item.load() for item in read_packed(real_data / f"ink/dev/{corpus}.h5")[::20][:100]]
    asked = 0
    for ink in inks:
        try:
            np.testing.assert_array_equal(upright(ink.transformed(MIRROR), None).xy, ink.xy)
        except AmbiguityError:
            asked += 1
    assert asked <= 0.04 * len(inks)
