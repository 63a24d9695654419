"""An HTML page as an A4 PDF, with numbered pages and no heading left at the foot of one."""

from collections.abc import Iterator

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)

from writerid_app import theme

PAGE_WIDTH = 680  # CSS pixels between the margins of the paper
FOOTER = 30  # CSS pixels
LONG = 0.75  # share of a page; a longer paragraph or table may be split
ROOM_TO_BEGIN = 0.2  # share of a page that such a one needs below its heading's top
Part = QTextBlock | QTextTable


def pdf_of(page: str) -> bytes:
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(content)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 16, 16, 10), QPageLayout.Unit.Millimeter)
    scale = writer.width() / PAGE_WIDTH
    height = int(writer.height() / scale) - FOOTER
    document = QTextDocument()
    document.setUndoRedoEnabled(False)
    document.setHtml(page)
    document.setPageSize(QSizeF(PAGE_WIDTH, height))
    keep_together(document)
    title = document.metaInformation(QTextDocument.MetaInformation.DocumentTitle)
    writer.setCreator("WriterID")
    writer.setTitle(title)
    font = QFont(document.defaultFont())
    font.setPixelSize(10)
    with QPainter(writer) as painter:
        for number in range(pages := document.pageCount()):
            if number:
                writer.newPage()
            painter.resetTransform()
            painter.scale(scale, scale)
            painter.setFont(font)
            painter.setPen(QColor(theme.LIGHT.muted))
            foot, low = QRectF(4, height, PAGE_WIDTH - 8, FOOTER), Qt.AlignmentFlag.AlignBottom
            short = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 540)
            painter.drawText(foot, low | Qt.AlignmentFlag.AlignLeft, short)
            painter.drawText(
                foot, low | Qt.AlignmentFlag.AlignRight, f"Page {number + 1} of {pages}"
            )
            painter.translate(0, -number * height)
            document.drawContents(painter, QRectF(0, number * height, PAGE_WIDTH, height))
    return bytes(content.data().data())


def keep_together(document: QTextDocument) -> None:
    """Starts a new page wherever headings, or a table, would be parted from what belongs to them.

    Qt knows neither `break-after` nor `break-inside`.
    """
    layout, height = document.documentLayout(), document.pageSize().height()

    def rect_of(part: Part) -> QRectF:
        if isinstance(part, QTextTable):
            return layout.frameBoundingRect(part)
        # The block's own place leaves out how far its lines were moved down to a new page.
        return part.layout().boundingRect().translated(layout.blockBoundingRect(part).topLeft())

    group: list[Part] = []
    for part in _parts(document):
        group.append(part)
        if isinstance(part, QTextBlock) and part.blockFormat().headingLevel():
            continue
        document.pageCount()  # completes the layout
        top, bottom = rect_of(group[0]).top(), rect_of(part).bottom()
        room = height - top % height
        if bottom - top > room:
            _break_before(group[0], QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            document.pageCount()
            length = rect_of(part).bottom() - rect_of(group[0]).top()
            flows = isinstance(part, QTextBlock) or length > height
            if flows and length > LONG * height and room > ROOM_TO_BEGIN * height:
                _break_before(group[0], QTextFormat.PageBreakFlag.PageBreak_Auto)
        group = []


def _parts(document: QTextDocument) -> Iterator[Part]:
    """The tables, and the paragraphs outside them."""
    block = document.begin()
    while block.isValid():
        if table := QTextCursor(block).currentTable():
            yield table
            block = document.findBlock(table.lastPosition())
        elif block.text():
            yield block
        block = block.next()


def _break_before(part: Part, policy: QTextFormat.PageBreakFlag) -> None:
    if isinstance(part, QTextTable):
        (table_format := part.format()).setPageBreakPolicy(policy)
        part.setFormat(table_format)
    else:
        (block_format := part.blockFormat()).setPageBreakPolicy(policy)
        QTextCursor(part).setBlockFormat(block_format)
