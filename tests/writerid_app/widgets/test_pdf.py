import pypdfium2

from writerid_app.widgets.pdf import pdf_of


def pages_of(html):
    """Their text without spaces, which a reader of PDFs has to guess at."""
    pages = pypdfium2.PdfDocument(pdf_of(html))
    return ["".join(page.get_textpage().get_text_range().split()) for page in pages]


def test_headings_stay_with_their_table_and_no_table_is_split(qapp):
    """The sections grow by a line each, so that they end at every height of the page."""
    sections = [
        f"<h2>Title{n}.</h2><h3>Under{n}.</h3><table><tr><td>First{n}.{'<br>' * n}</td></tr>"
        f"<tr><td>Last{n}.</td></tr></table><h3>Words{n}.</h3><p>Text{n}.</p>"
        for n in range(30)
    ]
    pages = pages_of(f"<title>Case 7</title>{''.join(sections)}")

    def page_of(word):
        (found,) = (number for number, text in enumerate(pages) if word in text)
        return found

    for n in range(30):
        assert len({page_of(f"{word}{n}.") for word in ("Title", "Under", "First", "Last")}) == 1
        assert page_of(f"Words{n}.") == page_of(f"Text{n}.")
    assert "Case7" in pages[1] and f"Page2of{len(pages)}" in pages[1]
    assert 10 < len(pages) < 25


def test_text_that_is_longer_than_a_page_begins_where_there_is_room(qapp):
    pages = pages_of(f"<p>Start</p><h2>Notes</h2><p>{'word ' * 3000}End</p>")
    assert "StartNotesword" in pages[0] and "End" in pages[-1]
    assert sum(page.count("word") for page in pages) >= 3000
