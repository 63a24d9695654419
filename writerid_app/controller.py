"""Keeps the examination in step with the writing, the gallery and the user's choices.

A moving pen gets the verdict alone as often as the pacer allows, and on a slower beat the evidence
that is on show. The explanations follow once the pen rests.
"""

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from core.analysis.newcomer import long_pauses
from core.identity.evidence import Examination
from core.identity.verdict import Verdict
from core.ink.ink import Ink
from core.options import Options
from core.sample import Sample
from writerid_app.gallery_watcher import GalleryWatcher
from writerid_app.link import jobs
from writerid_app.link.engine_link import EngineLink
from writerid_app.link.pacer import Pacer
from writerid_app.state.view_state import HOLD_S, SteadyVerdict, ViewState

EVIDENCE_S = 1.0  # between examinations while the pen moves; each costs as much as several verdicts
LIGHTING_MS = 90  # for which a newly sampled window is lit


class Controller(QObject):
    """Feeds the views, which read `state`, `verdict` and `gallery` and redraw on its signals."""

    judged = Signal()  # the verdict, or why there is none
    ranked = Signal(int)  # the candidates' probabilities, after an answer about so many points
    renewed = Signal()  # the writing or the claim has changed, and so this is another attempt
    arranged = Signal()  # the windows on show
    marked = Signal()  # which of them are pointed at, selected or lit
    configured = Signal()  # the link's options, or the device
    progressed = Signal(object)  # a Progress, or None once the work is over
    notice = Signal(str)

    def __init__(self, link: EngineLink, sample: Callable[[], Sample], parent: QObject) -> None:
        super().__init__(parent)
        self.link, self.sample = link, sample
        self.gallery = GalleryWatcher(link, self)
        self.state = ViewState()
        self.device = ""  # empty while the engine starts
        self.problem = ""  # why the writing could not be examined
        self.aligned = False  # whether the windows on show index the writing as it is now
        self.growing = True  # whether more can be written, which is not so of a file
        self.input_kind = ""  # what the writing is made with, where that is known
        self.claimed = ""  # the name that is being verified, if any
        self.newcomer: int | None = None  # the point from which somebody else seems to write
        self._vouched = 0  # the points that the user says are one person's
        self._steady = SteadyVerdict()
        self._working_options: Options | None = None
        self._question = 0  # the number of the examination that is awaited, if any
        self._numbers = itertools.count(1)
        self._examined_s = -math.inf
        self._pacer = Pacer(self)
        self._pacer.due.connect(self._judge)
        self._resting = self._timer(round(1000 * HOLD_S), self._ask)
        self._lighting = self._timer(LIGHTING_MS, self._light)
        self.gallery.changed.connect(self._gallery_changed)
        self.gallery.notice.connect(self.notice)
        link.notice.connect(self.notice)

    @property
    def verdict(self) -> Verdict | None:
        return self._steady.shown

    @property
    def one_hand(self) -> bool:
        """Whether there is a verdict whose probabilities, which assume one writer, can be shown."""
        return bool(self.verdict and not self.verdict.several_hands and self.newcomer is None)

    @property
    def enrollable(self) -> bool:
        """Whether what is on show is one person's handwriting."""
        verdict = self.verdict
        return bool(verdict and self.one_hand and verdict.words and not verdict.scribble)

    @property
    def waiting(self) -> bool:
        """Whether an answer about the writing as it is now has yet to come."""
        return self._pacer.waiting or bool(self._question)

    @property
    def settled(self) -> bool:
        """Whether what is shown is the engine's last word on the writing."""
        return self.resting and not self.waiting and self._steady.shown is self._steady.latest

    @property
    def resting(self) -> bool:
        """Whether the writing has stopped."""
        return not self._resting.isActive()

    def writing_changed(self, *, edited: bool = False) -> None:
        """Asks for a new verdict soon. `edited` says that points were taken away."""
        if edited:
            self._withdraw()
            self.aligned = False
            self.newcomer = None
            self._vouched = min(self._vouched, _points_in(self.sample()))
        self.renewed.emit()
        if self.resting and not edited:  # the evidence is in step, or there is none yet
            self._examined_s = time.monotonic()
        self._resting.start()
        self._pacer.changed()

    def start_afresh(self) -> None:
        """Drops all that is on show and asks again, for another piece of writing."""
        self._forget()
        self._ask()

    def claim(self, name: str) -> None:
        """Words each verdict as a test of this one name, or with none as an identification."""
        self.claimed = name
        self.renewed.emit()
        self.judged.emit()

    def dismiss_newcomer(self) -> None:
        """The user says that all the writing so far is one person's."""
        self._withdraw()
        self._vouched = _points_in(self.sample())
        self.newcomer = None
        self.judged.emit()
        self._ask()

    def look(self, **choices: Any) -> None:
        """Set fields of `state` that choose what is shown."""
        vars(self.state).update(choices)
        if "seed" in choices:
            self.state.selected = None
        spared = set() if self.resting else {"pane", "projected"}
        if choices.keys() & {"focus", "count", "seed", "runner", *spared}:
            self._ask()
        self._arrange()

    def resample(self) -> None:
        self.look(seed=self.state.seed + 1)

    def point(self, position: int | None) -> None:
        if position != self.state.pointed:
            self.state.pointed = position
            self.marked.emit()

    def select(self, position: int | None) -> None:
        self.state.selected = None if position == self.state.selected else position
        self.marked.emit()

    def configure(self, **changes: Any) -> None:
        """Change the engine's options. Those that it cannot work with are taken back."""
        self.link.options = replace(self.link.options, **changes)
        self.configured.emit()
        self._prepare()
        self._ask()

    def open_gallery(self, folder: Path) -> None:
        self.link.gallery, self.claimed = folder, ""
        self._forget()
        self.gallery.refresh()
        self._ask()

    def close(self) -> None:
        self.gallery.close()
        self._withdraw()
        self._resting.stop()
        self._lighting.stop()
        for key in ("prepare", "map", "weigh", "match", "describe", "open"):
            self.link.cancel_all(key)

    def _timer(self, interval_ms: int, slot: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=interval_ms)
        timer.timeout.connect(slot)
        return timer

    def _gallery_changed(self) -> None:
        names = set(self.gallery.names)
        if self.state.focus not in names:
            self.state.focus = None
        if self.claimed and self.claimed not in names:
            self.claim("")
        if self.verdict and not names.issuperset(c.writer for c in self.verdict.candidates):
            self._forget()
        self._prepare()
        self._ask()

    def _prepare(self) -> None:
        self.link.request(
            jobs.prepare,
            key="prepare",
            on_result=partial(self._prepared, self.link.options),
            on_error=self._not_prepared,
            on_progress=self.progressed.emit,
        )

    def _prepared(self, options: Options, device: str) -> None:
        self.device, self._working_options = device, options
        self.progressed.emit(None)
        self.configured.emit()

    def _not_prepared(self, message: str) -> None:
        self.progressed.emit(None)
        self.notice.emit(message)
        self.device = self.device or "The engine is not ready"
        self.configured.emit()
        if self._working_options and self._working_options != self.link.options:
            self._withdraw()
            self.configure(**vars(self._working_options))

    def _judge(self) -> None:
        sample = self.sample()
        self.link.request(
            jobs.judge,
            sample,
            input_kind=self.input_kind,
            in_full=self._steady.on_trial,
            key="judge",
            on_result=partial(self._judged, sample),
            on_error=self._not_judged,
            on_progress=self.progressed.emit,
        )
        if self.verdict is None:
            self.judged.emit()

    def _judged(self, sample: Sample, found: tuple[Verdict, float]) -> None:
        verdict, cost_s = found
        self._pacer.answered(cost_s=cost_s)
        self.problem = ""
        self.progressed.emit(None)
        if self._steady.offer(verdict, now_s=time.monotonic()):
            self.judged.emit()
        self.ranked.emit(_points_in(sample))
        shows = verdict.candidates or self.state.examination
        if shows and not self._question and time.monotonic() - self._examined_s > EVIDENCE_S:
            self._examine(sample)  # in the pacer's gap, and while the engine remembers the windows

    def _not_judged(self, message: str) -> None:
        self._pacer.answered(cost_s=math.inf)
        self.progressed.emit(None)
        self._show_nothing(message)

    def _ask(self) -> None:
        """Examines the writing as it is now, in place of any verdict that is awaited."""
        sample = self.sample()
        if isinstance(sample, Ink) and not sample.stroke_count:
            self._forget()
            return
        self.link.cancel_all("judge")
        self._pacer.reset()
        self._examine(sample)
        if self.verdict is None:
            self.judged.emit()

    def _examine(self, sample: Sample) -> None:
        state = self.state
        self._question, self._examined_s = next(self._numbers), time.monotonic()
        pauses = long_pauses(sample) if isinstance(sample, Ink) and self.growing else []
        self.link.request(
            jobs.examine,
            sample,
            [point for point in pauses if point >= self._vouched],
            input_kind=self.input_kind,
            count=state.count if self.resting or state.sampling else 0,
            seed=state.seed,
            focus=state.focus,
            runner=state.runner,
            key="examine",
            on_result=partial(self._examined, self._question, sample),
            on_error=partial(self._not_examined, self._question),
            on_progress=self.progressed.emit,
        )

    def _answered(self, question: int) -> None:
        if question == self._question:
            self._question = 0
        self.progressed.emit(None)

    def _examined(
        self, question: int, sample: Sample, found: tuple[Examination, int | None]
    ) -> None:
        self._answered(question)
        examination, newcomer = found
        self.problem, self.aligned = "", True
        if isinstance(sample, Ink):
            sample = examination.verdict.layout.upright(sample)
        self.state.sample, self.state.examination = sample, examination
        self._steady.offer(examination.verdict, now_s=time.monotonic())
        if self.resting and not self.waiting:
            self._steady.rest()
            self.newcomer = newcomer
        else:
            self.newcomer = newcomer or self.newcomer  # it goes only once the pen rests
        self._publish()
        self.ranked.emit(_points_in(sample))

    def _not_examined(self, question: int, message: str) -> None:
        self._answered(question)
        self._show_nothing(message)

    def _withdraw(self) -> None:
        """Takes back the questions about the writing, whose answers would be out of date."""
        self.link.cancel_all("judge")
        self.link.cancel_all("examine")
        self._pacer.reset()
        self._question, self._examined_s = 0, -math.inf

    def _forget(self) -> None:
        self._withdraw()
        self._resting.stop()
        self._vouched = 0
        self.renewed.emit()
        self.progressed.emit(None)
        self._show_nothing("")

    def _show_nothing(self, problem: str) -> None:
        self.problem, self._steady = problem, SteadyVerdict()
        self.state.sample = self.state.examination = None
        self.newcomer = None
        self._publish()

    def _publish(self) -> None:
        self.judged.emit()
        self._arrange()

    def _arrange(self) -> None:
        candidates = self.verdict.candidates if self.verdict else ()
        self.state.arrange(candidates[0].writer if candidates else None)
        self.state.light_next()
        self.arranged.emit()
        if self.state.lit:
            self._lighting.start()

    def _light(self) -> None:
        self.state.light_next()
        self.marked.emit()
        if self.state.lit:
            self._lighting.start()


def _points_in(sample: Sample) -> int:
    return len(sample) if isinstance(sample, Ink) else 0
