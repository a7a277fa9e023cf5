"""Answer "Which papers ...?" with a line for each, in the paper's own words."""

from collections.abc import Sequence

from rag.answering import declining
from rag.answering.reply import Reply, numbered
from rag.answering.survey import Survey, survey
from rag.answering.targets import Lookup
from rag.answering.writing import quote
from rag.inference.models import Models
from rag.library.store import Store
from rag.records import Citation, Claim, Filters, Paper, Source, Span
from rag.text.voice import background, contribution, sentences_of, text_of
from rag.text.words import overlap

_LISTED = 12


def list_papers(
    store: Store, models: Models, lookup: Lookup, filters: Filters, *, counting: bool
) -> Reply:
    found = survey(store, models, lookup, filters)
    if not found.papers:
        return declining.not_found(store, lookup, filters)
    sources = numbered(found.papers[:_LISTED])
    lines = [_line(source, lookup.query.text) for source in sources]
    return Reply(
        sources=sources,
        sentences=tuple(each for line in lines for each in line.citations),
        claims=[_count(found), *lines] if counting else lines,
        coverage=found.coverage(found.papers[:_LISTED]),
    )


def telling_sentence(paper: Paper, topic: str, among: Sequence[Span]) -> Span:
    """The sentence that best shows the paper's own work on the topic."""
    return max(
        among,
        key=lambda span: (
            overlap(topic, text_of(paper, span))
            + 0.4 * (span == contribution(paper))
            - 0.7 * (span in background(paper))
        ),
    )


def _line(source: Source, topic: str) -> Claim:
    paper = source.paper
    if not paper.text:
        return Claim(f"“{paper.label}” has no abstract.", "catalog", (Citation(source.n, 0, 0),))
    return quote(source, telling_sentence(paper, topic, sentences_of(paper)))


def _count(found: Survey) -> Claim:
    total = len(found.papers) + len(found.more)
    counted = "1 paper matches" if total == 1 else f"{total:,} papers match"
    return Claim(f"{'About ' if found.more else ''}{counted}.", "catalog")
