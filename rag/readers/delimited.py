"""CSV and TSV."""

import csv
from collections.abc import Iterator

from rag.readers.columns import column_name
from rag.readers.entries import Broken, Entry
from rag.readers.limits import MAX_FILE_BYTES
from rag.readers.tables import HEADER_WITHIN_ROWS, Row, header_score, is_wos_header, read_table

_DELIMITERS = ",\t;|"


def find_header(text: str) -> tuple[int, str, list[str]]:
    """The best header near the top: its `header_score`, its delimiter and its cells."""
    lines = [line for line in text[:100_000].split("\n") if line.strip(_DELIMITERS + " ")]
    candidates = [
        (header_score(cells), delimiter, cells)
        for line in lines[:HEADER_WITHIN_ROWS]
        for delimiter in _DELIMITERS
        for cells in csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    ]
    return max(candidates, key=lambda found: (found[0], len(found[2])), default=(0, ",", []))


def read_delimited(text: str) -> Iterator[Entry | Broken]:
    # One cell of Scopus's references can pass the module's default limit of 128 kB.
    csv.field_size_limit(MAX_FILE_BYTES)
    _, delimiter, header = find_header(text)
    # Web of Science does not quote, so a quotation mark there never joins two lines.
    multiline = not (delimiter == "\t" and is_wos_header([column_name(cell) for cell in header]))
    lines = [line.rstrip(" ") + "\n" for line in text.split("\n")]
    return read_table(_rows(lines, delimiter, len(header), multiline))


def _rows(lines: list[str], delimiter: str, width: int, multiline: bool) -> Iterator[Row | Broken]:
    at = 0
    while at < len(lines):
        where = f"line {at + 1}"
        following = (lines[n] for n in range(at, len(lines) if multiline else at + 1))
        reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield where, next(reader)
            at += reader.line_num
        except csv.Error:
            cells = _despite_quotes(lines[at].rstrip("\n"), delimiter)
            is_whole = len(cells) >= width
            yield (where, cells) if is_whole else Broken(where, "a quotation mark is not closed")
            at += 1


def _despite_quotes(line: str, delimiter: str) -> list[str]:
    """The cells of a line whose quotation marks are text, as in `"Good" practice`."""
    if delimiter == "\t":
        return line.split("\t")
    if line.count('"') % 2:
        return []
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
