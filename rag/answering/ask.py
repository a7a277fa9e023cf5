"""Route a question to the catalogue, a list, a summary or a direct answer."""

import time
from collections.abc import Generator, Sequence
from dataclasses import replace

from rag.answering import catalogue, declining, forms
from rag.answering.direct import answer_directly
from rag.answering.follow_up import resolve
from rag.answering.listing import list_papers
from rag.answering.reply import Reply, stream
from rag.answering.scope import read_scope
from rag.answering.summarize import summary_of
from rag.answering.survey import look_up_topic, survey
from rag.answering.targets import Lookup, look_up
from rag.inference.models import Models
from rag.library.store import Store
from rag.records import NO_FILTERS, Event, Filters, Paper
from rag.retrieval.query import require_question
from rag.retrieval.spelling import respell


def ask(
    store: Store,
    models: Models,
    question: str,
    *,
    history: Sequence[str] = (),
    filters: Filters = NO_FILTERS,
) -> Generator[Event, None, None]:
    started = time.perf_counter()
    text, filters = read_scope(store, require_question(models.embedder, question), filters)
    resolved = resolve(store, models, text, history, filters)
    spelt = respell(store, models.embedder, resolved.text)
    within = replace(filters, papers=tuple(p.id for p in resolved.papers) or filters.papers)
    reply = _route(store, models, spelt, within)
    respelt = spelt != resolved.text and reply.status != "not_found"
    interpreted = resolved.interpreted or (spelt if respelt else None)
    yield from stream(reply, question, interpreted=interpreted, filters=filters, started=started)


def _route(store: Store, models: Models, text: str, filters: Filters) -> Reply:
    if forms.wants_summary(text):
        return summary_of(store, models, forms.topic_of(text), filters)
    if reply := catalogue.describe_library(store, text, filters):
        return reply
    if forms.wants_list(text):
        lookup = look_up_topic(store, models, forms.topic_of(text), filters)
        return list_papers(store, models, lookup, filters, counting=forms.wants_count(text))
    lookup = look_up(store, models, text, filters)
    if fields := catalogue.wanted_fields(text):
        paper = _paper_meant(store, models, lookup, filters)
        if paper is None:
            return declining.not_found(store, lookup, filters)
        return catalogue.describe_paper(paper, fields)
    return answer_directly(store, models, lookup, filters)


def _paper_meant(store: Store, models: Models, lookup: Lookup, filters: Filters) -> Paper | None:
    """The paper that is named, picked, or described as "the paper on X"."""
    papers = [mention.paper for mention in lookup.mentions if mention.own]
    if not papers and len(filters.papers) == 1:
        papers = [found.paper for found in lookup.ranked]
    if not papers and (description := forms.paper_described(lookup.query.text)):
        described = look_up_topic(store, models, description, filters)
        papers = survey(store, models, described, filters).papers
    return next(iter(papers), None)
