"""The sentence that projector mode gives each person to copy."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from writerid_app.capture.copybook import COPY, shipped_prompts
from writerid_app.gallery_watcher import GalleryWatcher
from writerid_app.widgets.controls import shrinkable


class SentenceView(QLabel):
    """Keeps to one line, so that the canvas beneath it never moves."""

    def __init__(self, gallery: GalleryWatcher) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._gallery, self._turn = gallery, 0
        self.setStyleSheet("font-size: 20pt; padding: 6px")
        shrinkable(self)

    def next(self) -> None:
        """Another, in the language of the latest enrolment, and if possible new to the gallery."""
        samples = (entry.provenance for writer in self._gallery.writers for entry in writer.samples)
        used = [each.prompt for each in sorted(samples, key=lambda each: each.date) if each.prompt]
        sets = [each.prompts for each in shipped_prompts() if each.instruction == COPY]
        prompts = next((each for each in sets if used and used[-1] in each), sets[0])
        fresh = [each for each in prompts if each not in used] or list(prompts)
        self._turn += 1
        self.setText(f"Copy: {fresh[-self._turn % len(fresh)]}")
