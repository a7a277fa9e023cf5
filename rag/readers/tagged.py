"""Formats with one tagged field a line: RIS, Web of Science and PubMed's MEDLINE.

Each record goes to its parser alone, so that it has a line number and cannot damage the next.
"""

import re
from collections.abc import Iterator, Mapping

import rispy

from rag.readers.authors import given_first, initials_first
from rag.readers.entries import Broken, Entry

Tags = Mapping[str, list[str]]

_RIS_TAGS = "TY ID TI T1 CT BT AB N2 AU A1 PY Y1 DA JF T2 JO JA J2 J1 DO DI L2 L3 M3 UR LK KW N1 AN"
_WOS_TAGS = "PT UT TI AB AF AU CA PY EA PD SO CT DI DE"
_CUT_SHORT = "the record has no closing ER line, so the file may have been cut short"


def read_ris(text: str) -> Iterator[Entry | Broken]:
    # The format asks for two spaces before the dash. Only where a file has one throughout is
    # "AI - based" taken for a tag.
    gap = " {1,2}" if re.search(r"^ *TY - ", text, re.MULTILINE) else "  "
    tag = re.compile(rf"^ *([A-Z][A-Z0-9]){gap}[-–] ?", re.MULTILINE)
    lines = tag.sub(r"\1  - ", text).split("\n")
    for where, record in _records(lines, start="TY  -", field=r"[A-Z]\w  - +\S", end=r"ER  -"):
        if record is None:
            yield Broken(where, _CUT_SHORT)
        else:
            yield _ris_entry(_parse(rispy.RisParser, ["TY  -", *record, "ER  -"], _RIS_TAGS), where)


def read_wos(text: str) -> Iterator[Entry | Broken]:
    lines = text.split("\n")
    for where, record in _records(lines, start="PT ", field="(?:TI|AU) ", end=r"ER\s*$"):
        if record is None:
            yield Broken(where, _CUT_SHORT)
        else:
            yield wos_entry(_parse(rispy.WokParser, ["PT", *record, "ER"], _WOS_TAGS), where)


def read_medline(text: str) -> Iterator[Entry]:
    from Bio import Medline

    # The parser reads by column, and a pasted record has often lost its alignment.
    text = re.sub(r"^([A-Z]{2,4}) *[-–](?: |$)", lambda m: f"{m[1]:4}- ", text, flags=re.MULTILINE)
    lines = [
        line.rstrip()
        if re.match(r"[A-Z ]{4}- ", line) and line[0] != " "
        else " " * 6 + line.strip()
        for line in text.split("\n")
    ]
    for where, record in _records(lines, start="PMID-|OWN - ERIC", field="PMID-", end=None):
        parsed = Medline.read(iter(record or ()))  # type: ignore[no-untyped-call]
        tags = {tag: [value] if isinstance(value, str) else value for tag, value in parsed.items()}
        yield _medline_entry(tags, where)


def _records(
    lines: list[str], *, start: str, field: str, end: str | None
) -> Iterator[tuple[str, list[str] | None]]:
    """Each record's place and lines, or `None` for the lines of one that the file ends inside."""
    record: list[str] = []
    where, closes_records = "", end is not None
    is_start, is_field, is_end = (re.compile(mark).match for mark in (start, field, end or "(?!)"))
    for number, line in enumerate(lines, 1):
        if record and (is_start(line) or is_end(line)):
            yield where, record
            record, closes_records = [], bool(is_end(line))
        if not record:
            where = f"line {number}"
        if line.strip() and (record or is_start(line) or is_field(line)):
            record.append(line)
    if record:
        yield where, None if closes_records else record


def _parse(parser: type[rispy.RisParser], lines: list[str], wanted: str) -> Tags:
    """Every line of each wanted tag. By default rispy keeps only the first of a repeated tag."""
    tags = wanted.split()
    (record,) = parser(
        mapping={tag: tag for tag in tags},
        list_tags=tags[1:],
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    ).parse("\n".join(lines))
    return {tag: record[tag] for tag in tags[1:] if tag in record}


def _lines(tags: Tags, *names: str) -> list[str]:
    """The lines of the first of these tags that has any."""
    return next((tags[name] for name in names if any(tags.get(name, ()))), [])


def _text(tags: Tags, *names: str) -> str:
    return " ".join(dict.fromkeys(_lines(tags, *names)))


def _joined(tags: Tags, *names: str) -> str:
    return " ".join(_text(tags, name) for name in names).strip()


def _ris_entry(tags: Tags, where: str) -> Entry:
    title = _text(tags, "TI", "T1", "CT")
    book = _text(tags, "BT")
    doi_links = [link for link in tags.get("L2", []) + tags.get("UR", []) if "doi.org/" in link]
    return Entry(
        where=where,
        key=_text(tags, "ID"),
        title=title or book,
        abstract=_text(tags, "AB", "N2"),
        authors=[given_first(name) for name in _lines(tags, "AU", "A1")],
        date=_joined(tags, "PY", "Y1", "DA"),
        venue=_text(tags, "JF", "T2", "JO", "JA", "J2", "J1") or (book if title else ""),
        doi=" ".join([_joined(tags, "DO", "DI", "L3", "M3"), *doi_links]).strip(),
        arxiv=_text(tags, "AN") if "arxiv" in _text(tags, "AN").lower() else "",
        url=_text(tags, "UR", "L2", "LK"),
        tags=[tag for line in tags.get("KW", ()) for tag in line.split(";")],
        note="\n".join(tags.get("N1", ())),
    )


def wos_entry(tags: Tags, where: str) -> Entry:
    """Web of Science uses the same tags in its tagged and its tab-separated files."""
    names = ";".join(_lines(tags, "AF", "AU", "CA")).split(";")
    return Entry(
        where=where,
        key=_text(tags, "UT"),
        title=_text(tags, "TI"),
        abstract=_text(tags, "AB"),
        authors=[given_first(name) for name in names if name.strip() != "[Anonymous]"],
        date=_text(tags, "PY", "EA", "PD"),
        venue=_text(tags, "SO", "CT"),
        doi=_text(tags, "DI"),
        tags=_text(tags, "DE").split(";"),
    )


def _medline_entry(tags: Tags, where: str) -> Entry:
    people = [given_first(name) for name in tags.get("FAU", ())]
    people = people or [initials_first(name) for name in tags.get("AU", ())]
    title, book = _text(tags, "TI", "TT"), _text(tags, "BTI")
    doi = re.search(r"(\S+) \[doi\]", _joined(tags, "AID", "LID"))
    headings = [heading.split("/")[0] for heading in tags.get("MH", ())]
    return Entry(
        where=where,
        key=_text(tags, "PMID"),
        title=title or book,
        abstract=_text(tags, "AB", "OAB"),
        authors=people or [_text(tags, "CN")],
        date=_text(tags, "DP"),
        venue=_text(tags, "JT", "TA") or (book if title else ""),
        doi=doi[1] if doi else "",
        tags=[tag.lstrip("*") for tag in [*tags.get("OT", ()), *headings]],
    )
