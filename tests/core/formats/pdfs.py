"""Small PDFs built from their objects, most of which ask for a great deal of work."""

import zlib

INK_ANNOTATION = b"<</Subtype/Ink/Rect[50 600 400 750]/InkList[[60 620 100 740]]/C[0 0 0]/F 4>>"


def pdf(content, *, filters=b"", forms=(), annotation=b""):
    """One A4 page. It and each of the `forms` can draw the next form as /Next."""

    def stream(data, entries):
        return b"<<%b /Length %d>>\nstream\n%b\nendstream" % (entries, len(data), data)

    def sheet(box, following):
        return b"/%b [0 0 595 842] /Resources <</XObject <</Next %d 0 R>>>>" % (box, following)

    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        b"<</Type /Pages /Kids [3 0 R] /Count 1>>",
        b"<</Type /Page /Parent 2 0 R /Contents 4 0 R %b /Annots [%b]>>"
        % (sheet(b"MediaBox", 5), annotation),
        stream(content, b"/Filter [%b]" % filters if filters else b""),
        *(stream(f, b"/Subtype /Form " + sheet(b"BBox", n)) for n, f in enumerate(forms, 6)),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R>>\n%%EOF\n"


def picture(width, height):
    """A white image that fills the unit square."""
    pixels = b"\xff" * ((width + 7) // 8 * height)
    return b"BI /W %d /H %d /CS /G /BPC 1 ID %b EI" % (width, height, pixels)


def packed(commands, times):
    return pdf(zlib.compress(zlib.compress(commands * times)), filters=b"/FlateDecode" * 2)


def strokes(count):
    return packed(b"1 1 m 2 2 l S\n", count)


def fills(count):
    """Each covers the page, which takes time and no memory."""
    return packed(b"0 0 m 595 1 l 594 842 l 1 841 l f\n", count)


def nested(depth):
    """10 to the power of `depth` strokes, with nothing compressed."""
    again = b"/Next Do\n" * 10
    return pdf(again, forms=[again] * (depth - 1) + [b"1 1 m 2 2 l S"])
