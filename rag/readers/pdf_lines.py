"""Lines of text with their size and place, from the first pages of a PDF."""

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from rag.readers.entries import Unreadable

# How PDFium marks a hyphen at the end of a line.
HYPHEN = "\x02"
_PAGES = 3
_MAX_CHARS_A_PAGE = 30_000
# PDFium may not be called from two threads at once, even for different files.
_LOCK = threading.Lock()
_Style = tuple[float, float, bool]


@dataclass(frozen=True)
class Line:
    """`size` and `baseline` are in points, and `baseline` grows up the page."""

    text: str
    size: float
    baseline: float
    upright: bool

    def below(self, other: "Line") -> float:
        """How far under `other` this line stands, in multiples of its type size."""
        return (other.baseline - self.baseline) / max(self.size, 1)

    def is_sized_like(self, other: "Line") -> bool:
        return abs(self.size - other.size) < 0.06 * self.size


def read_front_pages(data: bytes) -> tuple[list[list[Line]], dict[str, str]]:
    """The lines of each of the first pages, in the file's own order, and its metadata."""
    try:
        with _LOCK, closing(pdfium.PdfDocument(data)) as document:
            numbers = range(min(len(document), _PAGES))
            pages = [list(_lines(document[number].get_textpage())) for number in numbers]
            return pages, document.get_metadata_dict()
    except (pdfium.PdfiumError, UnicodeError) as fault:
        if getattr(fault, "err_code", None) == raw.FPDF_ERR_PASSWORD:
            raise Unreadable("the PDF needs a password; save a copy without one") from None
        raise Unreadable("the PDF is damaged; download it again") from None


def _lines(page: pdfium.PdfTextPage) -> Iterator[Line]:
    count = min(page.count_chars(), _MAX_CHARS_A_PAGE)
    chars: list[tuple[str, _Style]] = []
    for index in range(count):
        code = raw.FPDFText_GetUnicode(page, index)
        char = chr(code) if code < 0x110000 else " "
        chars.append((char, _style(page, index)))
        if char in ("\n", HYPHEN) or index == count - 1:
            if line := _line(chars):
                yield line
            chars = []


def _line(chars: list[tuple[str, _Style]]) -> Line | None:
    styles = Counter(style for char, style in chars if not char.isspace())
    if not styles:
        return None
    size, baseline, upright = styles.most_common(1)[0][0]
    text = ""
    for raised, run in groupby(chars, lambda c: c[1][0] < 0.9 * size and c[1][1] > baseline + 1):
        part = "".join(char for char, _ in run)
        if not (raised and any(map(str.isdigit, part))):
            text += part
        # Raised digits after a word mark a footnote; elsewhere 10^6 must not become 106.
        elif not re.search(r"(?:[.,;]|[a-z]{4})$", text[-4:]):
            text += f"^{part}" if text[-1:].isalnum() else part
    # Mathematical letters arrive as the two halves of a surrogate pair.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").strip()
    return Line(text, size, baseline, upright) if text else None


def _style(page: pdfium.PdfTextPage, index: int) -> _Style:
    """A character's size, baseline and whether it is upright."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(page, index, matrix)
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    # Many writers set type at size 1 and scale it with the matrix.
    size = raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)
    return round(size, 1), round(y.value, 1), abs(matrix.b) < abs(matrix.a)
