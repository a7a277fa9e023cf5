"""The two ways of having no answer, in words."""

from collections.abc import Sequence

from rag.answering.gates import unknown_names
from rag.answering.reply import Reply, decline
from rag.answering.targets import Lookup
from rag.library.store import Store
from rag.records import NO_FILTERS, Filters, Paper
from rag.text.naming import short_name


def not_found(store: Store, lookup: Lookup, filters: Filters, best: Sequence[Paper] = ()) -> Reply:
    """`best` are papers that came nearer, on a closer reading, than the search's first."""
    count = store.count(filters)
    if not count:
        return no_papers(filters)
    unknown = unknown_names(store, lookup.query.text)
    subject = unknown[0] if len(unknown) == 1 else "that"
    searched = f"these {count:,} abstracts" if count > 1 else "this abstract"
    nearest = [*best, *(found.paper for found in lookup.ranked)]
    return decline("not_found", f"Found nothing on {subject} in {searched}.", nearest)


def no_papers(filters: Filters) -> Reply:
    reason = "The library is empty." if filters == NO_FILTERS else "No paper passes the filters."
    return decline("not_found", reason, [])


def not_stated(papers: Sequence[Paper], lookup: Lookup) -> Reply:
    return decline("not_stated", silence(papers), [*papers, *(c.paper for c in lookup.ranked)])


def silence(papers: Sequence[Paper]) -> str:
    return " ".join(
        f"The abstract of {called(paper)} does not say."
        if paper.text
        else f"The record of {called(paper)} has no abstract."
        for paper in dict.fromkeys(papers)
    )


def called(paper: Paper) -> str:
    return short_name(paper) or f"“{paper.label}”"
