"""The tools at a usual size and at ten times it: in Python, as a command and in the window."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtWidgets import QDialog

from core.analysis.case import Case, weigh
from core.analysis.case_file import read_case, save_case
from core.analysis.export.vectors import write_vectors
from core.analysis.inputs import Input
from core.analysis.pile import PileReader
from core.analysis.pile_cache import clear_cache
from core.analysis.scoreboard import record_attempt
from core.evaluation.splicing import spliced
from core.formats import read_sample
from core.gallery.attempts import read_attempts, store_attempt
from core.gallery.gallery import Gallery
from core.models import page_reader
from core.progress import ignore
from core.report.pictures import inspected
from tests.benchmarks import commands
from tests.benchmarks.material import KNOWN, unlabelled
from tests.benchmarks.timing import figure, forget, spent
from tests.benchmarks.window import answered, cpu_seconds, opened
from tests.pages import saved
from tests.writerid_app import driving
from writerid_app.api import Engine
from writerid_app.link.adapting import adapt
from writerid_app.places import data_folder
from writerid_app.tools import COMPARE

SEARCH = "writerid_app.tools.search:SearchDialog"
ADAPT = "writerid_app.tools.adapt:AdaptDialog"
FILES, WRITERS, PAGES, SUSPECTS, ATTEMPTS = 30, 6, 1, 2, 100  # the usual sizes


@dataclass(frozen=True)
class Job:
    """One piece of work, in each way that it can be had."""

    python: Callable
    command: list | None = None
    window: Callable | None = None
    gallery: Path | None = None  # that the window has open, if not the known writers'
    before: Callable = lambda: None


def searching(material, engine, folder, times, *, again=False):
    query, pile = material.files(FILES * times, folder / "pile")[0], folder / "pile"
    if again:
        engine.search(query, pile)
    return Job(
        partial(engine.search, query, pile),
        ["search", "--device", "cpu", query, "--in", pile],
        lambda window: window.tools.open(SEARCH).take([pile, query]),
        before=lambda: again or clear_cache(data_folder()),
    )


def embedding(material, engine, folder, times):
    material.files(FILES * times, pile := folder / "pile")
    reader = PileReader(engine, data_folder())
    return Job(
        lambda: write_vectors(folder / "python.csv", engine, reader.read([pile])),
        ["embed", "--device", "cpu", pile, "--to", folder / "command.csv"],
        before=lambda: clear_cache(data_folder()),
    )


def adapting(material, engine, folder, times):
    gallery = Gallery(folder / "gallery")
    for number in range(WRITERS * times):
        turn, writer = divmod(number, len(material.ink))
        gallery.add(f"Writer {number + 1}", unlabelled(material.ink[writer][6 * turn :][:6]))
    (engine := engine.on(gallery.folder)).warm_up()
    return Job(
        partial(adapt, engine, False, listener=ignore),
        ["calibrate", "--device", "cpu", gallery.folder, "--out", folder / "model"],
        lambda window: window.tools.open(ADAPT).start_button.click(),
        gallery.folder,
    )


def counting_a_visit(material, engine, folder, times):
    copy = shutil.copytree(material.gallery(KNOWN * times), folder / "gallery")
    (engine := engine.on(copy)).warm_up()
    ink = material.page(2)

    def visit(window):
        window.editor.open(ink)
        answered(window)
        window.verdict_view.feedback.answer("Writer 1")

    return Job(partial(record_attempt, engine, ink, "Writer 1"), None, visit, copy)


def showing_the_scoreboard(material, engine, folder, times):
    engine = engine.on(shutil.copytree(material.gallery(KNOWN), folder / "gallery"))
    attempt = record_attempt(engine, material.page(2), "Writer 1")
    for number in range(1, ATTEMPTS * times):
        store_attempt(engine.gallery, f"{number:032x}", attempt)
    return Job(
        partial(read_attempts, engine.gallery),
        window=lambda window: window.visits.show_scoreboard(),
        gallery=engine.gallery.folder,
    )


def inspecting(material, engine, folder, times):
    """The window shows the overlay and gives the verdict. The others save pictures."""
    pages = [
        Image.fromarray(spliced([load() for load in own[:8]]).sample.pages[0])
        for own in material.scans[: PAGES * times]
    ]
    pages[0].save(file := folder / "scan.tif", save_all=True, append_images=pages[1:])

    def pictures():
        scan = read_sample(file)
        return [inspected(scan, overlay) for overlay in engine.overlays(scan)]

    command = ["inspect", file, "--picture", folder / "picture.png"]
    return Job(pictures, command, lambda window: window.files.open(file))


def weighing_a_case(material, engine, folder, times):
    case, file = Case(), folder / "case.widcase"
    case.add_questioned([Input("letter", material.page(2, writer)) for writer in range(2)])
    for own in material.ink[: SUSPECTS * times]:
        case.add_known(case.add_suspect(), [Input("known", load()) for load in own[:4]])
    save_case(case, file)
    return Job(
        lambda: weigh(engine, read_case(file)),
        ["compare", "--device", "cpu", "--gallery", material.gallery(KNOWN), file],
        lambda window: window.tools.open(COMPARE, Case()).open_case(file),
    )


TOOLS = {
    f"Search {FILES} new files": searching,
    "Search them again": partial(searching, again=True),
    f"Embed {FILES} files": embedding,
    f"Adapt to {WRITERS} writers": adapting,
    f"A visit among {KNOWN} writers": counting_a_visit,
    f"The scoreboard of {ATTEMPTS} attempts": showing_the_scoreboard,
    f"The overlay of {PAGES} page": inspecting,
    f"A case with {SUSPECTS} suspects": weighing_a_case,
}


def forget_all(engine):
    forget(engine)
    page_reader._kept.clear()


def in_three_ways(material, tools=TOOLS):
    engine = Engine(material.gallery(KNOWN), material.engine().options)
    with opened(material.gallery(KNOWN)) as window, tempfile.TemporaryDirectory() as name:
        for medium in ("ink", "scan"):  # so that no tool pays for loading the models
            engine.identify(file := saved(*material.lines(1, medium), Path(name, medium)))
            window.files.open(file)
            answered(window)
        for what, prepare in tools.items():
            folders = [Path(tempfile.mkdtemp(dir=name)) for _ in range(2)]
            usual, large = (
                _timed(prepare(material, engine, folder, times), material, engine, window)
                for folder, times in zip(folders, (1, 10), strict=True)
            )
            for way in usual:
                times = f"{1000 * usual[way]:7.0f} ms, ten times it {1000 * large[way]:7.0f}"
                figure(f"{what}, {way}", times)


def _timed(job, material, engine, window):
    job.before()
    forget_all(engine)
    seconds = {"in Python": spent(job.python)}
    if job.command:
        job.before()
        seconds["as a command"], _ = commands.run(commands.WRITERID, *job.command)
    if job.window:
        job.before()
        window.editor.next_person()
        window.controller.open_gallery(job.gallery or material.gallery(KNOWN))
        window.link.request(forget_all)
        driving.settle(window)
        seconds["in the window"] = spent(
            lambda: (job.window(window), answered(window)), clock=cpu_seconds
        )
        for dialog in window.findChildren(QDialog):
            dialog.done(0)
        driving.pause(0.03)  # in which they are deleted
    return seconds
