"""The words for a result's parts, shared by every export and front end."""

from collections.abc import Iterable

from rag.records import Citation, Claim, Coverage, Filters, Paper, Source


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 paper" or "4,908 papers"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def describe_label(paper: Paper) -> str:
    """The title, or the derived label marked as such."""
    return paper.label if paper.title else f"{paper.label} (derived label)"


def describe_origin(paper: Paper) -> str:
    """Who wrote a paper, where and when, as far as is known."""
    authors = f"{paper.authors[0]} et al." if len(paper.authors) > 3 else "; ".join(paper.authors)
    published = " ".join(str(part) for part in (paper.venue, paper.year) if part)
    return ", ".join(part for part in (authors, published) if part)


def describe_reference(paper: Paper) -> str:
    return " · ".join(filter(None, (describe_label(paper), describe_origin(paper))))


def describe_filters(filters: Filters) -> str:
    """The filters as a phrase, empty if there are none."""
    parts = [
        _years(filters.year_from, filters.year_to),
        filters.venue and f"venue {filters.venue}",
        filters.author and f"author {filters.author}",
        filters.tag and f"tag {filters.tag}",
        counted(len(filters.papers), "chosen paper") if filters.papers else None,
    ]
    return ", ".join(part for part in parts if part)


def describe_coverage(coverage: Coverage) -> str:
    total = counted(coverage.total, "matching paper")
    return f"Covers {coverage.shown:,} of {'' if coverage.exact else 'about '}{total}."


def describe_cell(cell: Claim | None) -> str:
    """A cell of a comparison. Its row already names the paper."""
    if cell is None:
        return "not stated"
    return f"“{cell.text}”" if cell.origin == "quoted" else cell.text


def cited_sources(citations: Iterable[Citation], sources: Iterable[Source]) -> list[Source]:
    """The sources that the citations point to, each once, in the order cited."""
    by_number = {source.n: source for source in sources}
    return [by_number[n] for n in dict.fromkeys(citation.source for citation in citations)]


def cited_sentences(source: Source, citations: Iterable[Citation]) -> list[str]:
    """The sentences of one source that the citations point to, each once, in its order."""
    spans = sorted({(each.start, each.end) for each in citations if each.source == source.n})
    return [source.paper.text[start:end] for start, end in spans if end > start]


def markers(citations: Iterable[Citation]) -> str:
    """Source numbers as they follow a sentence, such as "[1][3]"."""
    return "".join(f"[{n}]" for n in dict.fromkeys(citation.source for citation in citations))


def attributed(claim: Claim, sources: Iterable[Source]) -> str:
    """A claim's text; a quotation gets its marks and its paper's name, as "we" needs."""
    if claim.origin != "quoted":
        return claim.text
    names = "; ".join(source.paper.label for source in cited_sources(claim.citations, sources))
    return f"From {names}: “{claim.text}”"


def _years(first: int | None, last: int | None) -> str | None:
    if first is None:
        return None if last is None else f"up to {last}"
    if last is None:
        return f"since {first}"
    return f"in {first}" if first == last else f"{first} to {last}"
