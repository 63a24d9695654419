"""A report's plots as SVG, for print: light, and with text that stays text."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from math import log
from pathlib import Path
from statistics import NormalDist
from typing import Any

import jinja2

from core.errors import WriterIdError
from core.evaluation.report import Curve, Figure, Report
from core.formats.saving import save_private

LEFT, RIGHT, TOP, BOTTOM = 64, 460, 44, 306  # of the axes, in a picture of 480 × 360
COLOURS = ("#0b63b8", "#d55e00", "#009e73", "#c45c9c", "#e69f00", "#56b4e9")
PERCENTS = (0, 20, 40, 60, 80, 100)
ERROR_RATES = (0.1, 0.5, 2, 5, 10, 20, 40, 60, 80)
MOST_CONFUSIONS = 12


@dataclass(frozen=True)
class _Axis:
    label: str
    ticks: Sequence[float]
    scale: Callable[[float], float] = float

    def place(self, value: float, first: float, last: float) -> float:
        ends = self.ticks[0], self.ticks[-1]
        low, high, here = map(self.scale, (*ends, min(max(value, ends[0]), ends[1])))
        return round(first + (last - first) * (here - low) / (high - low), 1)


def plots_of(report: Report, beside: Sequence[Curve] = ()) -> dict[str, str]:
    """By name. `beside` adds other models' curves of accuracy against the number of windows."""
    found, closed = report.findings, report.settings.protocol == "closed"
    confusions = {"confusions": _confusions(found.confusions[:MOST_CONFUSIONS])}
    if found.det is None or found.calibration is None:  # a ranking has no threshold to plot
        return confusions
    amounts = [*found.amounts, *beside]
    counts = sorted({1, 2, *(count for curve in amounts for count in curve.x)})
    units = " or ".join(curve.name for curve in found.amounts)
    wrong, missed = "Strangers named", "Enrolled writers not named"
    if closed:
        wrong, missed = "Other writers accepted", "The writer rejected"
    return {
        "amount": _chart(
            "Accuracy against the amount of writing",
            amounts,
            _Axis(f"Number of {units}", counts, log),
            _Axis("Best candidate right (%)", PERCENTS),
        ),
        "det": _chart(
            "Detection error trade-off",
            [found.det],
            *(_Axis(f"{label} (%)", ERROR_RATES, _probit) for label in (wrong, missed)),
            diagonal=True,
        ),
        "calibration": _chart(
            "Calibration",
            [found.calibration],
            _Axis("Best candidate's probability (%)", PERCENTS),
            _Axis("Best candidate right (%)", PERCENTS),
            diagonal=True,
        ),
        **confusions,
    }


def save_report(report: Report, folder: Path, beside: Sequence[Curve] = ()) -> None:
    """report.json and the plots, readable by their owner only: they hold writers' names."""
    texts = {f"{name}.svg": plot for name, plot in plots_of(report, beside).items()}
    texts["report.json"] = json.dumps(report.to_json(), allow_nan=False) + "\n"
    make_report_folder(folder)
    for name, text in texts.items():
        save_private(folder / name, text.encode())


def make_report_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriterIdError(f"{folder} cannot be made: {error.strerror}.") from None


def saved_amounts(folder: Path) -> list[Curve]:
    """The curves of an earlier report, named after its folder."""
    try:
        return [
            Curve(
                f"{folder.resolve().name}: {curve['name']}",
                [int(count) for count in curve["x"]],
                [Figure(**figure) for figure in curve["y"]],
            )
            for curve in json.loads((folder / "report.json").read_bytes())["amounts"]
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise WriterIdError(f"{folder} holds no report that can be read.") from error


def _probit(percent: float) -> float:
    return NormalDist().inv_cdf(percent / 100)


def _chart(
    title: str, curves: Sequence[Curve], x: _Axis, y: _Axis, *, diagonal: bool = False
) -> str:
    def points(curve: Curve, part: str) -> list[tuple[float, float]]:
        return [
            (x.place(across, LEFT, RIGHT), y.place(getattr(figure, part), BOTTOM, TOP))
            for across, figure in zip(curve.x, curve.y, strict=True)
        ]

    lines = [
        {
            "name": _legible(curve.name, 40) * (len(curves) > 1),
            "colour": COLOURS[number % len(COLOURS)],
            "points": points(curve, "value"),
            "band": points(curve, "low") + points(curve, "high")[::-1],
        }
        for number, curve in enumerate(curves)
    ]
    return _drawn(title=title, x=x, y=y, lines=lines, diagonal=diagonal)


def _confusions(confusions: Sequence[tuple[str, str, int]]) -> str:
    bars = [
        (f"{_legible(writer, 16)} as {_legible(said, 20)}", count, count / confusions[0][2])
        for writer, said, count in confusions
    ]
    return _drawn(title="Commonest confusions, in queries", bars=bars, colour=COLOURS[0])


def _legible(text: str, most: int) -> str:
    """Without what XML cannot hold."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= most else text[: most - 1] + "…"


def _drawn(**values: Any) -> str:
    text = (files("resources") / "templates" / "plot.svg").read_text("utf-8")
    template = jinja2.Template(text, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return template.render(left=LEFT, right=RIGHT, top=TOP, bottom=BOTTOM, **values)
