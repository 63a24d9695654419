import pytest

from core.identity.verdict import Candidate, Verdict
from writerid_app.state.wording import announce


@pytest.mark.parametrize(
    ("decision", "several_hands", "growing", "headline"),
    [
        ("identified", False, True, "Writer A"),
        ("unknown", False, True, "Not enrolled"),
        ("undecided", False, True, "Keep writing"),
        ("undecided", False, False, "Undecided"),
        ("undecided", True, True, "Several writers"),
    ],
)
def test_only_an_identification_puts_a_name_up(decision, several_hands, growing, headline):
    best, more = (Candidate("Writer A", 0.9),), decision == "undecided" and not several_hands
    verdict = Verdict(decision, best, 0.1, 6, "", {}, several_hands, more)
    assert announce(verdict, growing=growing).headline == headline


def test_writing_that_was_compared_with_nobody_is_not_called_a_stranger_s():
    said = announce(Verdict("unknown", (), 1.0, 6, "Everyone enrolled with scans."), growing=True)
    assert (said.headline, said.detail) == ("Cannot tell", "Everyone enrolled with scans.")
