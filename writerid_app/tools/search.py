"""Searches a folder for the hand of one sample, and shows the best matches as thumbnails."""

import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSpinBox, QTabWidget

from core.analysis.case import Case
from core.analysis.inputs import Input
from core.analysis.search import DEFAULT_TOP, Ranking
from core.engine import Engine
from core.formats import Hints, Skipped
from core.formats.folders import summary_of
from core.formats.spreadsheet import write_table
from core.sample import Sample
from core.wording import counted
from writerid_app.dialogs.file_queue import MOST_REASONS, FileQueue
from writerid_app.link import jobs, search_jobs
from writerid_app.tools import COMPARE, ToolContext
from writerid_app.tools.base import FolderDialog, on_paper
from writerid_app.tools.sample_panel import SampleView
from writerid_app.widgets import choose
from writerid_app.widgets.controls import Card, button, column, row
from writerid_app.widgets.messages import confirm
from writerid_app.widgets.text import ElidedLabel, as_markup, plain_label

MOST_SHOWN = 500
ADVICE = (
    "Scores only rank: some file comes first even if the writer is absent. Compare weighs a match."
)
CLEARING = "Delete what is kept of every folder that was searched? Each will have to be read again."


class SearchDialog(FolderDialog):
    """A search starts as soon as there is both a query and a folder."""

    def __init__(self, context: ToolContext) -> None:
        super().__init__(context, "Search a folder", "Drop the folder to be searched here.")
        self.query: tuple[Sample, Path | None] | None = None
        self.folder: Path | None = None
        self.ranking: Ranking | None = None
        self._settled: dict[str, Hints] = {}  # the answers that ambiguous files took

        self.view = SampleView(context.link, "Drop a file here: the hand to look for.")
        self.view.boxed.connect(lambda scan: self._ask(scan, self.query[1] if self.query else None))
        self.query_name = ElidedLabel("Query", role="heading")
        opening = row(
            button("Open a query…", self._choose_files),
            button("From the window", self._take_window),
            None,
        )
        query = Card()
        query.setFixedWidth(self.width() // 4 + 80)
        column(self.query_name, (self.view, 1), opening, on=query, margin=8)

        self.matches, self.left_out = QListWidget(), QListWidget()
        self.left_out.setUniformItemSizes(True)
        self.matches.setViewMode(QListWidget.ViewMode.IconMode)
        self.matches.setMovement(QListWidget.Movement.Static)
        self.matches.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.matches.setIconSize(QSize(*search_jobs.THUMBNAIL))
        self.matches.setSpacing(4)
        self.matches.itemActivated.connect(lambda _: self.context.open_file(self._chosen()))
        self.matches.currentRowChanged.connect(self.enable)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.matches, "Matches")
        self.tabs.addTab(self.left_out, "")
        self.pages.addWidget(self.tabs)

        self.top = QSpinBox(prefix="Best ", minimum=1, maximum=MOST_SHOWN, singleStep=DEFAULT_TOP)
        self.top.setValue(DEFAULT_TOP)
        self.top.setKeyboardTracking(False)
        self.top.valueChanged.connect(lambda: self._start())
        self.again_button = button("Search for this match", lambda: self.take([self._chosen()]))
        self.compare_button = button("Compare…", self._compare, tip="Weigh this match")
        self.files_button.hide()
        self.lay_out(
            (row(query, (column((self.pages, 1), plain_label(ADVICE, role="hint")), 1)), 1),
            tools=[self.top, self.folder_button, button("Clear the cache…", self._clear)],
            acts=[self.compare_button, self.again_button, self.csv_button],
        )
        if self.has_writing():
            self._take_window()

    def take(self, paths: Sequence[Path]) -> None:
        """A folder is what to search, and a file is what to look for."""
        folders = [path for path in paths if path.is_dir()]
        files = [path for path in paths if path not in folders]
        if len(folders) > 1 or len(files) > 1:
            self.fail("Give one folder to search, and one file to look for.")
            return
        if folders:
            self.folder, self._settled = folders[0], {}
            self.begin(folders)
            self.heading.setText(f"Search {self.folder.name}")
        if files:
            FileQueue(
                self.task,
                jobs.read_file,
                found=lambda path, found: self._show_query(found[0], path.name, path),
                failed=lambda path, problem: self.fail(f"{path.name}: {problem}"),
                finished=tuple,
                most=1,
            ).start(files)
        elif folders:
            self._start()

    def enable(self) -> None:
        self.csv_button.setEnabled(self.ranking is not None)
        for each in (self.compare_button, self.again_button):
            each.setEnabled(self.matches.currentRow() >= 0)

    def cancel(self) -> None:
        self.task.cancel()
        self.status.setText("Cancelled. What was read so far is kept for the next search.")

    def write_csv(self, path: Path) -> None:
        if found := self.ranking:
            rows = [[str(m.file), rank, m.score, ""] for rank, m in enumerate(found.matches, 1)]
            rows += [[str(file), "", "", reason] for file, reason in found.left_out.items()]
            write_table(path, ["file", "rank", "score", "error"], rows)

    def _choose_files(self) -> None:
        if path := choose.file_to_open(self, "The hand to look for", choose.SAMPLES):
            self.take([path])

    def _take_window(self) -> None:
        opened = self.context.writing()[2]

        def taken(writing: Input) -> None:
            file = opened[0] if opened and writing.sha256 else None
            self._show_query(writing.sample, writing.name, file)

        self.take_writing(taken)

    def _show_query(self, sample: Sample, name: str, file: Path | None) -> None:
        self.query_name.setText(name)
        self.view.show_sample(sample)
        self._ask(sample, file)

    def _ask(self, sample: Sample, file: Path | None) -> None:
        self.query = sample, file
        self._start()

    def _start(self) -> None:
        """New files are embedded one job each, so that the pen and Cancel never wait long."""
        self._empty()
        if self.query is None or (folder := self.folder) is None:
            self.status.setText("Now choose a query." if self.folder else "")
            return

        def search() -> None:
            arguments = self.query, folder, self._settled, self.top.value()
            self.task.run(search_jobs.search, *arguments, on_result=self._show)

        def embed(paths: list[Path]) -> None:
            if paths := [path for path in paths if str(path) not in self._settled]:
                job, failed = search_jobs.embed_file, lambda *_: None  # the search lists them
                FileQueue(self.task, job, self._settle, failed, search, sys.maxsize).start(paths)
            else:
                search()

        def usable(_: object) -> None:
            self.task.run(search_jobs.waiting, folder, on_result=embed)

        self.task.run(Engine.embed, self.query[0], on_result=usable)

    def _settle(self, path: Path, hints: Hints) -> None:
        if hints != Hints():
            self._settled[str(path)] = hints

    def _empty(self) -> None:
        self.task.cancel()
        self.ranking = None
        self.matches.clear()
        self.left_out.clear()
        self.tabs.setCurrentIndex(0)
        self.tabs.setTabVisible(1, False)
        self.enable()

    def _show(self, answer: tuple[Ranking, list[Skipped]]) -> None:
        ranking, skipped = answer
        self.ranking = ranking
        blank, width = on_paper(b"", search_jobs.THUMBNAIL), search_jobs.THUMBNAIL[0] - 130
        for rank, match in enumerate(ranking.matches, 1):
            name = self.name_of(match.file)
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideLeft, width)
            item = QListWidgetItem(blank, f"{rank}.  {short}  ·  score {match.score:.2f}")
            item.setToolTip(as_markup(name))
            self.matches.addItem(item)
        self._fetch_thumbnail(0)
        self.left_out.addItems([f"{self.name_of(f)}: {why}" for f, why in ranking.left_out.items()])
        self.tabs.setTabText(1, f"Left out: {counted(len(ranking.left_out), 'file')}")
        self.tabs.setTabVisible(1, bool(ranking.left_out))
        if skipped:
            self.notices.say(summary_of(skipped), "\n".join(map(str, skipped[:MOST_REASONS])))
        searched = counted(ranking.searched, "sample")
        self.status.setText(f"Searched {searched}. Double-click a match to examine it.")

    def _fetch_thumbnail(self, place: int) -> None:
        """One after another, best first, so that a new search does not wait for them."""

        def arrived(picture: bytes) -> None:
            self.matches.item(place).setIcon(on_paper(picture, search_jobs.THUMBNAIL))
            self._fetch_thumbnail(place + 1)

        if self.ranking and place < len(self.ranking.matches):
            file = self.ranking.matches[place].file
            hints = self._settled.get(str(file), Hints())
            self.task.query(
                f"thumbnail {id(self)}", search_jobs.thumbnail, file, hints, on_result=arrived
            )

    def _chosen(self) -> Path:
        assert self.ranking is not None
        return self.ranking.matches[self.matches.currentRow()].file

    def _compare(self) -> None:
        """Opens the query and the chosen match as a case."""
        assert self.query is not None
        (sample, file), match = self.query, self._chosen()

        def read(questioned: Input) -> None:
            self.task.run(
                jobs.open_input,
                match,
                self._settled.get(str(match), Hints()),
                on_result=lambda known: self.context.open(
                    COMPARE, Case.between(questioned, [known])
                ),
            )

        opened = file and (file, self._settled.get(str(file), Hints()))
        self.task.run(jobs.window_input, sample, self.query_name.text(), opened, on_result=read)

    def _clear(self) -> None:
        if confirm(self, CLEARING, action="Clear"):
            self.task.run(search_jobs.clear, on_result=lambda _: self.status.setText("Cleared."))
