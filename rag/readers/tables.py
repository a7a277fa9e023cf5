"""Rows of cells, from delimited text or a spreadsheet, read as one paper a row."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from rag.readers.columns import column_name, entry_from_columns, field_of
from rag.readers.entries import Broken, Entry, Unreadable
from rag.readers.tagged import wos_entry

Row = tuple[str, list[str]]
HEADER_WITHIN_ROWS = 50


class NoHeader(Unreadable):
    def __init__(self) -> None:
        super().__init__('no column is headed "Title" or "Abstract"; add a row that names them')


def header_score(cells: list[str]) -> int:
    """How many fields a row names, or 0 unless a title or an abstract is among them."""
    names = [column_name(cell) for cell in cells if len(cell) < 60]
    if is_wos_header(names):
        return len(names)
    fields = set(map(field_of, names)) - {None}
    return len(fields) if fields & {"title", "abstract"} else 0


def is_wos_header(names: list[str]) -> bool:
    return "ti" in names and ("au" in names or "ab" in names)


def read_table(rows: Iterable[Row | Broken]) -> Iterator[Entry | Broken]:
    """Find the header, below any title rows, and read what follows it."""
    filled = (row for row in rows if isinstance(row, Broken) or any(map(str.strip, row[1])))
    top = list(islice(filled, HEADER_WITHIN_ROWS))
    scored = [
        (header_score(row[1]), -at, row[1]) for at, row in enumerate(top) if isinstance(row, tuple)
    ]
    score, place, header = max(scored, default=(0, 0, []))
    if not score:
        raise NoHeader
    first_column = {column_name(cells[0]) for _, _, cells in scored}
    if {"title", "authornames"} <= first_column:
        yield from _field_per_row(chain(top, filled))
        return
    names = [column_name(cell) for cell in header]
    # Scopus and Embase name the journal elsewhere, and use "Source" for something else.
    if "venue" not in map(field_of, names):
        names = ["journal" if name == "source" else name for name in names]
    for row in chain(top[1 - place :], filled):
        if isinstance(row, Broken):
            yield row
        elif row[1] != header:
            yield _paper_per_row(names, *row)


def _paper_per_row(names: list[str], where: str, cells: list[str]) -> Entry | Broken:
    if any(map(str.strip, cells[len(names) :])):
        reason = (
            f"{len(cells)} cells under {len(names)} headings; quote text that holds a separator"
        )
        return Broken(where, reason)
    named: dict[str, str] = {}
    for name, cell in zip(names, cells, strict=False):
        named[name] = named.get(name) or cell.strip()
    if is_wos_header(names):
        return wos_entry({name.upper(): [cell] for name, cell in named.items()}, where)
    return entry_from_columns(named, where)


def _field_per_row(rows: Iterable[Row | Broken]) -> Iterator[Entry | Broken]:
    """Embase's other layout: each row is a field's name and its values, and TITLE comes first."""
    where, cells = "", dict[str, str]()
    for row in rows:
        if isinstance(row, Broken):
            yield row
            continue
        name = column_name(row[1][0])
        if name == "title":
            if where:
                yield entry_from_columns(cells, where)
            where, cells = row[0], {}
        values = row[1][1:] if field_of(name) in ("authors", "tags") else row[1][1:2]
        cells[name] = ";".join(filter(None, values))
    yield entry_from_columns(cells, where)
