"""The title and abstract of a PDF, told from the type and layout of its first pages."""

import re
from collections import Counter
from itertools import pairwise

from rag.readers.authors import split_authors
from rag.readers.entries import Entry, Unreadable
from rag.readers.identifiers import find_doi
from rag.readers.pdf_lines import HYPHEN, Line, read_front_pages

_HEADING = re.compile(
    r"(?:A ?b ?s ?t ?r ?a ?c ?t|A ?B ?S ?T ?R ?A ?C ?T|a b s t r a c t|abstract$|"
    r"Summary|S ?U ?M ?M ?A ?R ?Y)"
    r"(?:\s*$|\s*[:.|—–-]+\s*|\s+(?=[A-Z]))"
)
_AFTER_ABSTRACT = re.compile(
    r"(?:(?:1|I)\.?\s+)?(?:Introduction|I ?NTRODUCTION)$|"
    r"(?:1|I)\.?\s+(?:Introduction|INTRODUCTION)|"
    r"Key ?[Ww]ords?\b|KEY ?WORDS|Index Terms|CCS (?:Concepts|CONCEPTS)|ACM Reference|PACS\b|"
    r"Categories and Subject|JEL\b|MSC\b|(?:\d{4} )?Mathematics Subject|©|Copyright\b|DOI\b"
)
_ARXIV_STAMP = re.compile(r"arXiv:\S+\s+\[[\w.-]+\]\s+\d+ \w{3} \d{4}")
_NOT_A_TITLE = re.compile(
    r"(?:(?:original|research|review) ?(?:article|paper|research)?|article|"
    r"letters?|open access|\s)+$|arXiv:|[12]\.? [A-Z]",
    re.IGNORECASE,
)
_MIN_ABSTRACT_WORDS = 40
_MAX_ABSTRACT_WORDS = 700


def read_pdf(data: bytes) -> Entry:
    pages, metadata = read_front_pages(data)
    if not any(pages):
        raise Unreadable("the PDF holds no text; if it is a scan, run OCR on it first")
    # A publisher's or a repository's cover sheet may come before the paper's own first page.
    number, start = next(
        (
            (number, at)
            for number, lines in enumerate(pages)
            for at, line in enumerate(lines)
            if _HEADING.match(line.text)
        ),
        (next(number for number, lines in enumerate(pages) if lines), None),
    )
    lines = pages[number]
    page_text = " ".join(line.text for line in lines)
    abstract = _unheaded_abstract(lines) if start is None else _headed_abstract(lines[start:])
    title = _title(lines[:start] or pages[0], metadata.get("Title", ""))
    stamp = _ARXIV_STAMP.search(page_text)
    # Several DOIs on a page mean that some are other works'.
    dois = {find_doi(line.text) for line in lines if line not in abstract} - {None}
    authors = split_authors(metadata.get("Author", ""))
    return Entry(
        where=f"page {number + 1}",
        title=title,
        abstract=_HEADING.sub("", _join(abstract, page_text), count=1)
        if start is not None
        else _join(abstract, page_text),
        # A lone name in the metadata is often only the first author, or the typesetter.
        authors=authors if len(authors) > 1 and all(name in page_text for name in authors) else (),
        date=stamp[0][-4:] if stamp else "",
        doi=(dois.pop() or "") if len(dois) == 1 else "",
        arxiv=stamp[0] if stamp else "",
    )


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _title(lines: list[Line], declared: str) -> str:
    """The title that the file declares if the page bears it out, else the largest type."""
    text = " ".join(line.text for line in lines)
    runs: list[list[Line]] = []
    for line in lines:
        if not line.upright or _NOT_A_TITLE.match(line.text):
            continue
        if runs and line.is_sized_like(runs[-1][-1]) and 0 < line.below(runs[-1][-1]) < 2.2:
            runs[-1].append(line)
        else:
            runs.append([line])
    # A journal's name is often larger than the title, but seldom as long.
    long = [run for run in runs if len(_join(run, text).split()) > 3 and len(run) <= 6]
    largest = max(runs, key=lambda run: run[0].size, default=[])
    best = max(long, key=lambda run: run[0].size, default=largest)
    if largest and best[0].size < 0.72 * largest[0].size and best[0].size < 13:
        best = largest
    printed = _join(best, text).rstrip("*∗†‡ ")
    is_borne_out = _letters(declared) in _letters(text) and len(declared) >= 0.8 * len(printed)
    return declared if declared and is_borne_out else printed


def _headed_abstract(lines: list[Line]) -> list[Line]:
    heading_only = bool(_HEADING.fullmatch(lines[0].text))
    return lines[:heading_only] + _paragraphs(lines[heading_only:], max_gap=2.6)


def _unheaded_abstract(lines: list[Line]) -> list[Line]:
    """The first block of prose, as journals print it that give it no heading."""
    for at, line in enumerate(lines):
        if _AFTER_ABSTRACT.match(line.text) and "ntroduction" in line.text.lower():
            break
        if not (line.text[0].isupper() and _is_prose(line.text)):
            continue
        block = _paragraphs(lines[at:], max_gap=1.7)
        text = " ".join(line.text for line in block)
        if _MIN_ABSTRACT_WORDS <= len(text.split()) <= _MAX_ABSTRACT_WORDS and _is_prose(text):
            return block
    return []


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) > 4 and sum(word[0].islower() for word in words) > 0.55 * len(words)


def _paragraphs(lines: list[Line], *, max_gap: float) -> list[Line]:
    """The lines up to a closing heading, a wide gap or a change of type."""
    block = lines[:1]
    sizes = Counter(line.size for line in lines[:4])
    for previous, line in pairwise(lines):
        if _AFTER_ABSTRACT.match(line.text) or not line.upright:
            break
        gap = line.below(previous)
        same_type = abs(line.size - sizes.most_common(1)[0][0]) < 0.06 * line.size
        ended = previous.text.endswith((".", "?", "!")) or bool(
            re.search(r"[.?!]\S$|://", previous.text)
        )
        if gap > 2 * max_gap or (ended and (gap > max_gap or gap < -1 or not same_type)):
            break
        if gap > max_gap and not same_type:
            break
        block.append(line)
    return block


def _join(lines: list[Line], page_text: str) -> str:
    """Join lines. A word broken at a hyphen keeps it only if the page spells it so elsewhere."""

    def mend(broken: re.Match[str]) -> str:
        left, right = broken[1], broken[2]
        keeps = f"{left}-{right}" in page_text or "-" in left + right or not right[0].islower()
        return f"{left}-{right}" if keeps else left + right

    text = " ".join(line.text for line in lines)
    return re.sub(rf"(?<![\w-])([\w-]+)(?:{HYPHEN} ?)([\w-]+)", mend, text).replace(HYPHEN, "-")
