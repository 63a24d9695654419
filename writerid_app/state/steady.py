"""Keeps the verdict from flickering while the pen moves."""

from dataclasses import dataclass, replace

from core.identity.verdict import Verdict

HOLD_S = 0.7  # how long a different answer must stand before it is shown
WAVERING = "The evidence has not settled yet."


@dataclass
class SteadyVerdict:
    latest: Verdict | None = None
    shown: Verdict | None = None
    _latest_since_s: float = 0.0
    _agreed_s: float = 0.0

    def offer(self, verdict: Verdict, *, now_s: float) -> None:
        if self.latest is None or _answer(verdict) != _answer(self.latest):
            self._latest_since_s = now_s
        self.latest = verdict
        has_stood = now_s - self._latest_since_s >= HOLD_S
        if self.shown is None or _answer(verdict) == _answer(self.shown) or has_stood:
            self.shown, self._agreed_s = verdict, now_s
        elif self.shown.writer and now_s - self._agreed_s >= HOLD_S:
            # A name that the engine has dropped goes, however it wavers between others.
            self.shown = replace(verdict, decision="undecided", reason=WAVERING)

    def rest(self) -> None:
        """The writing has stopped, so the engine's last word is the answer."""
        self.shown = self.latest


def _answer(verdict: Verdict) -> tuple[str, str | None, bool]:
    return verdict.decision, verdict.writer, verdict.several_hands
