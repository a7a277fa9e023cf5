"""Prose about several papers: grouped by theme, with what each contributes and finds."""

import time
from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np

from rag.answering import declining, forms
from rag.answering.reply import Reply, decline, numbered, stream
from rag.answering.scope import read_scope
from rag.answering.survey import Survey, look_up_topic, survey
from rag.answering.writing import ANSWER_WORDS, describe
from rag.errors import UsageError
from rag.inference.models import Models
from rag.library.store import Store
from rag.records import Citation, Event, Filters, Paper, Span
from rag.retrieval.clustering import cluster, unit
from rag.retrieval.fusion import paper_vector
from rag.retrieval.query import require_question
from rag.retrieval.topic_names import name_theme
from rag.text.voice import outline, text_of

DEFAULT_PAPERS = 10
_PAPERS_A_THEME = 3


def summarize(
    store: Store, models: Models, topic: str, *, filters: Filters, limit: int = DEFAULT_PAPERS
) -> Generator[Event, None, None]:
    started = time.perf_counter()
    if limit < 1:
        raise UsageError("A summary needs room for at least one paper.")
    text = "" if filters.papers and not topic.strip() else topic
    if text or not filters.papers:
        text = require_question(models.embedder, topic, what="topic")
        text, filters = read_scope(store, text, filters)
    if forms.wants_list(text) or forms.wants_summary(text):
        text = forms.topic_of(text)
    reply = summary_of(store, models, text, filters, limit)
    title = topic.strip() or "Summary of the chosen papers"
    yield from stream(reply, title, interpreted=None, filters=filters, started=started)


def summary_of(
    store: Store, models: Models, topic: str, filters: Filters, limit: int = DEFAULT_PAPERS
) -> Reply:
    """Without a topic, of the papers that pass the filters."""
    if topic:
        lookup = look_up_topic(store, models, topic, filters)
        found = survey(store, models, lookup, filters)
        if not found.papers:
            return declining.not_found(store, lookup, filters)
    elif papers := store.papers(filters):
        place = {paper_id: n for n, paper_id in enumerate(filters.papers)}
        found = Survey(sorted(papers, key=lambda paper: place.get(paper.id, 0)), [])
    else:
        return declining.no_papers(filters)
    readable = [paper for paper in found.papers + found.more if paper.text][:limit]
    if not readable:
        return decline("not_stated", declining.silence(found.papers[:3]), found.papers)
    themes = _themes(store, readable)
    sources = numbered(themes)
    spans = {source: _told(source.paper, alone=len(sources) == 1) for source in sources}
    return Reply(
        sources=sources,
        sentences=tuple(Citation(s.n, *span) for s in sources for span in spans[s]),
        claims=(
            replace(claim, theme=themes[source.paper])
            for source in sources
            for claim in describe(models, source, spans[source])
        ),
        coverage=found.coverage(readable),
    )


def _told(paper: Paper, *, alone: bool) -> list[Span]:
    """Two sentences, or three of a paper that stands alone, if they are short."""
    spans = outline(paper)
    short = sum(len(text_of(paper, span).split()) for span in spans) <= ANSWER_WORDS
    return sorted(spans if alone and short else spans[:2])


def _themes(store: Store, papers: Sequence[Paper]) -> dict[Paper, str | None]:
    """Each paper's theme, in the order of telling. A few papers need none."""
    if len(papers) <= _PAPERS_A_THEME:
        return dict.fromkeys(papers)
    passages = store.vectors(paper.id for paper in papers)
    vectors = np.array([paper_vector(passages[paper.id]) for paper in papers])
    count = max(2, round(len(papers) / _PAPERS_A_THEME))
    rows = sorted(sorted(group) for group in cluster(unit(vectors - vectors.mean(axis=0)), count))
    groups = [[papers[row] for row in group] for group in rows]
    names = [name_theme(group, [p for p in papers if p not in group]) for group in groups]
    return {
        paper: name[0].upper() + name[1:]
        for group, name in zip(groups, names, strict=True)
        for paper in group
    }
