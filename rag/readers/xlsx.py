"""Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing

import openpyxl
from openpyxl.utils.escape import unescape

from rag.readers.entries import Broken, Entry, Unreadable
from rag.readers.limits import MAX_EXPANSION, MAX_FILE_BYTES
from rag.readers.tables import NoHeader, Row, read_table


def read_xlsx(data: bytes) -> Iterator[Entry | Broken]:
    """Every sheet that has a title or an abstract column."""
    try:
        _check_expansion(data)
        sheets = _sheets(data)
    except Unreadable:
        raise
    # A damaged workbook surfaces as any of a dozen errors from zip, XML and openpyxl itself.
    except Exception as fault:
        raise Unreadable(
            "not an Excel workbook, or a damaged one; save it again as .xlsx"
        ) from fault
    has_table = False
    for rows in sheets:
        try:
            yield from read_table(rows)
        except NoHeader:
            continue
        has_table = True
    if not has_table:
        raise NoHeader


def _check_expansion(data: bytes) -> None:
    # zipfile never reads past a member's declared size, so the declaration can be trusted.
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > min(MAX_FILE_BYTES, MAX_EXPANSION * len(data)):
        raise Unreadable(
            f"it unpacks to {size // 10**6:,} MB, over the limit of {MAX_EXPANSION} times "
            f"its size or {MAX_FILE_BYTES // 10**6} MB"
        )


def _sheets(data: bytes) -> list[list[Row]]:
    sheets = []
    # openpyxl warns of styles and extensions that it skips, none of which holds text.
    with (
        warnings.catch_warnings(action="ignore"),
        closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
    ):
        for sheet in book.worksheets:
            # Some writers declare a sheet smaller than it is, which would cut rows off.
            sheet.reset_dimensions()
            rows = [
                (f"sheet {sheet.title}, row {number}", [_text(cell) for cell in cells])
                for number, cells in enumerate(sheet.iter_rows(values_only=True), 1)
                if any(cells)
            ]
            width = max((len(cells) for _, cells in rows), default=0)
            sheets.append([(where, cells + [""] * (width - len(cells))) for where, cells in rows])
    return sheets


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else unescape(str(cell))
