"""Getting the main window's writing into a tool."""

from collections.abc import Callable

from core.analysis.inputs import Input
from core.ink.ink import Ink
from writerid_app.tools import jobs
from writerid_app.tools.base import ToolDialog

NO_WRITING = "The main window has no writing. Write there, or open a file."


def window_has_writing(dialog: ToolDialog) -> bool:
    sample = dialog.main.sample()
    return not isinstance(sample, Ink) or sample.stroke_count > 0


def take_from_window(dialog: ToolDialog, then: Callable[[Input], object]) -> None:
    main = dialog.main
    if window_has_writing(dialog):
        dialog.errand.ask(
            jobs.window_input, main.sample(), main.desk.file, main.files.opened, then=then
        )
    else:
        dialog.status.setText(NO_WRITING)
