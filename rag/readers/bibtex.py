"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names

from rag.readers.authors import given_first
from rag.readers.entries import Broken, Entry, split_tags
from rag.readers.limits import MAX_METADATA_CHARS

_VENUES = ("journal", "journaltitle", "booktitle", "eventtitle", "school", "institution")
# A wrapped abstract can put the sign of "80 %" first on a line.
_COMMENT_LINE = re.compile(r"(?<!\d\n)^[ \t]*%.*", re.MULTILINE)
_MARK = re.compile(r'\\.|[{}"#=]', re.DOTALL)
_Fields = dict[str, str]


def read_bibtex(text: str) -> Iterator[Entry | Broken]:
    # The parser logs each broken entry, and the receipt already lists them.
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    # Its middleware passes over entries with a repeated key or field, and does not join with #.
    blocks = parse_string(_COMMENT_LINE.sub("", text), parse_stack=[]).blocks
    strings: _Fields = {}
    parsed: list[tuple[str, str, _Fields] | Broken] = []
    for block in blocks:
        where = f"line {(block.start_line or 0) + 1}"
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block is not None:
            block = block.ignore_error_block
        try:
            if isinstance(block, model.String):
                strings[block.key.lower()] = _value(block.value, strings)
            elif isinstance(block, model.Entry) and block.entry_type not in ("control", "set"):
                parsed.append((where, block.key, _fields(block, strings)))
            elif isinstance(block, model.ParsingFailedBlock):
                raise ValueError("a brace, quote or comma is missing")
        except ValueError as fault:
            parsed.append(Broken(where, f"not valid BibTeX: {fault}"))

    by_key = {item[1].lower(): item[2] for item in parsed if not isinstance(item, Broken)}
    for item in parsed:
        yield item if isinstance(item, Broken) else _entry(*item, by_key)


def _fields(entry: model.Entry, strings: _Fields) -> _Fields:
    fields: _Fields = {}
    for field in entry.fields:
        name, value = field.key.lower(), _value(field.value, strings).strip()
        if name == "keywords" and name in fields:
            fields[name] += f";{value}"
        elif value:
            fields.setdefault(name, value)
    return fields


def _value(source: str, strings: _Fields) -> str:
    """Join the parts of `{a} # name # "b"`, looking each bare name up."""
    cuts, depth, quoted = [-1], 0, False
    for mark in _MARK.finditer(source):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and depth == 0
        if depth == 0 and not quoted:
            if mark[0] == "=":
                raise ValueError("a comma is missing between two fields")
            if mark[0] == "#":
                cuts.append(mark.start())
    value = ""
    for start, end in zip(cuts, [*cuts[1:], len(source)], strict=True):
        part = source[start + 1 : end].strip()
        enclosed = re.match(r'\{(.*)\}|"(.*)"', part, re.DOTALL)
        value += (enclosed[1] or enclosed[2] or "") if enclosed else strings.get(part.lower(), part)
        if len(value) > len(source) + MAX_METADATA_CHARS:
            raise ValueError(f"@string expands past the limit of {MAX_METADATA_CHARS:,} characters")
    return value


def _entry(where: str, key: str, fields: _Fields, by_key: dict[str, _Fields]) -> Entry:
    parent = by_key.get(fields["crossref"].lower(), {}) if "crossref" in fields else {}

    def first(*names: str, inherit: bool = False) -> str:
        sources = (fields, parent) if inherit else (fields,)
        return next((source[name] for source in sources for name in names if name in source), "")

    is_arxiv = first("eprinttype", "archiveprefix").lower() in ("", "arxiv")
    return Entry(
        where=where,
        key=key,
        title=": ".join(filter(None, (first("title"), first("subtitle")))),
        abstract=first("abstract", "abstractnote"),
        authors=_authors(first("author", "authors")),
        date=f"{first('year', inherit=True)} {first('date', inherit=True)}",
        venue=first(*_VENUES, inherit=True) or parent.get("title", ""),
        doi=_verbatim(first("doi")),
        arxiv=(first("eprint") if is_arxiv else "") or first("arxivid", "volume"),
        url=_verbatim(first("url", "howpublished", "ee")),
        tags=[
            tag
            for name in ("keywords", "keyword", "author_keywords", "mendeley-tags", "groups")
            for tag in split_tags(" ".join(first(name).split()))
        ],
        note=first("note"),
        bibtex=True,
    )


def _authors(field: str) -> list[str]:
    names = split_multiple_persons_names(" ".join(field.split()))
    # A name wholly in braces is an organisation.
    return [
        name if re.fullmatch(r"\{[^{}]*\}", name) else given_first(name)
        for name in names
        if name != "others"
    ]


def _verbatim(field: str) -> str:
    return re.sub(r"\\url\b|[\\{}]", "", field.replace(r"\textunderscore", "_"))
