"""What can be exported, and the parts of it that every format needs."""

from collections.abc import Sequence
from itertools import groupby

from rag.export.wording import cited_sources, describe_coverage, describe_filters
from rag.records import Answer, Citation, Claim, Paper, Source, Table

Exportable = Answer | Table | Sequence[Paper]


def citations_of(item: Exportable) -> list[Citation]:
    claims: Sequence[Claim | None] = ()
    if isinstance(item, Answer):
        claims = item.claims
    elif isinstance(item, Table):
        claims = [cell for row in item.rows for cell in row.cells]
    return [citation for claim in claims if claim for citation in claim.citations]


def references(item: Exportable) -> list[Source]:
    """The papers that an export lists. A declined answer's nearest papers are not among them."""
    if isinstance(item, Table):
        return [row.source for row in item.rows]
    if not isinstance(item, Answer):
        return [Source(n, paper) for n, paper in enumerate(item, start=1)]
    cited = sorted(cited_sources(citations_of(item), item.sources), key=lambda source: source.n)
    # An answer from the catalogue lists papers without citing sentences of them.
    return cited or (list(item.sources) if item.status == "answered" else [])


def heading(answer: Answer) -> str:
    """A summary of chosen papers has no topic to head it."""
    return answer.question or "Summary"


def paragraphs(answer: Answer) -> list[tuple[str | None, list[Claim]]]:
    """Runs of claims that share a theme."""
    return [(theme, list(run)) for theme, run in groupby(answer.claims, lambda each: each.theme)]


def remarks(answer: Answer) -> list[str]:
    """What a reader must know beside the claims."""
    filters = describe_filters(answer.filters)
    found = [
        answer.verdict and f"Verdict: {answer.verdict}.",
        answer.message,
        answer.interpreted and f"Taken to mean: {answer.interpreted}",
        filters and f"Filters: {filters}.",
        describe_coverage(answer.coverage) if answer.coverage else None,
    ]
    return [remark for remark in found if remark]
