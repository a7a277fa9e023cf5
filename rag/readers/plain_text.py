"""Plain text and Markdown: one abstract a paragraph, or one paper a heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rag.readers.columns import column_name, entry_from_columns, field_of
from rag.readers.entries import Entry
from rag.readers.text_blocks import SECTION, Block, split_blocks

_VENUE_HEADING = re.compile(
    r"(?P<lead>(?:accepted )?(?:papers|abstracts) (?:from|of|at) )?"
    r"(?P<venue>[^\W\d][\w&.-]*(?: [\w&.-]+){0,3}?)[ ,-]*(?P<year>(?:19|20)\d\d)"
    r"(?P<tail>[ :–—-]*(?:accepted )?(?:papers|abstracts|proceedings))?:?",
    re.IGNORECASE,
)
_LIST_HEADING = re.compile(
    r"(?:\S+ ){0,2}(?:papers|abstracts|reading list|to read|my library|references|bibliography):?",
    re.IGNORECASE,
)
# Under a heading, this many paragraphs of an abstract's length are a list and not one paper.
_LIST_PARAGRAPHS = 3
_ABSTRACT_WORDS = 60


@dataclass
class _Paper:
    line: int
    level: int = 0
    cells: dict[str, str] = field(default_factory=dict)
    paragraphs: list[Block] = field(default_factory=list)


def read_plain_text(text: str) -> Iterator[Entry]:
    venue = year = ""
    papers = _group(split_blocks(text))
    for paper, following in zip(papers, [*papers[1:], None], strict=False):
        title = paper.cells.get("title", "")
        only_heading = paper.level > 0 and len(paper.cells) == 1
        if only_heading and (heading := _venue_heading(title)):
            venue, year = heading["venue"], heading["year"]
            entries = _untitled(paper.paragraphs)
        elif only_heading and _heads_a_list(paper, following):
            venue = year = ""
            entries = _untitled(paper.paragraphs)
        elif paper.cells:
            abstract = " ".join(block.text for block in paper.paragraphs)
            entries = [
                entry_from_columns({**paper.cells, "abstract": abstract}, f"line {paper.line}")
            ]
        else:
            entries = _untitled(paper.paragraphs)
        for entry in entries:
            yield replace(entry, venue=entry.venue or venue, date=entry.date or year)


def _venue_heading(title: str) -> re.Match[str] | None:
    """Match "ICLR 2024 Papers" and "NeurIPS 2023", but not "Cancer statistics, 2020"."""
    match = _VENUE_HEADING.fullmatch(title)
    if match is None or _LIST_HEADING.fullmatch(match["venue"]):
        return None
    is_acronym = " " not in match["venue"] and sum(map(str.isupper, match["venue"])) > 1
    return match if match["lead"] or match["tail"] or is_acronym else None


def _heads_a_list(paper: _Paper, following: _Paper | None) -> bool:
    long = [
        block
        for block in paper.paragraphs
        if len(block.text.split()) >= _ABSTRACT_WORDS and not SECTION.match(block.text)
    ]
    has_subheadings = following is not None and following.level > paper.level
    return (
        bool(_LIST_HEADING.fullmatch(paper.cells["title"]))
        or len(long) >= _LIST_PARAGRAPHS
        or (has_subheadings and not paper.paragraphs)
    )


def _untitled(paragraphs: list[Block]) -> list[Entry]:
    """One entry a paragraph, but "Methods: ..." and the like continue the one before."""
    entries: list[Entry] = []
    for block in paragraphs:
        section = SECTION.match(block.text)
        if entries and section and not section["opening"]:
            entries[-1] = replace(entries[-1], abstract=f"{entries[-1].abstract} {block.text}")
        else:
            entries.append(Entry(where=f"line {block.line}", abstract=block.text))
    return entries


def _group(blocks: list[Block]) -> list[_Paper]:
    """Start a paper at each heading, and wherever a labelled field comes round again."""
    papers: list[_Paper] = []
    for block in blocks:
        name = column_name(block.label)
        paper = papers[-1] if papers else None
        if (
            paper
            and block.level
            and block.text == paper.cells.get("title")
            and not paper.paragraphs
        ):
            continue
        is_new = paper is not None and (
            name in paper.cells
            or (field_of(name) == "title" and bool(paper.paragraphs) and not block.level)
        )
        if paper is None or block.level or is_new:
            papers.append(paper := _Paper(block.line, block.level))
        if field_of(name) == "abstract":
            paper.cells[name] = ""
        if name and field_of(name) != "abstract":
            paper.cells[name] = block.text
        elif block.text:
            paper.paragraphs.append(block)
    return papers
