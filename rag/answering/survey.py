"""The papers that are about a topic, with an honest count of them."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rag.answering.targets import Lookup, look_up
from rag.inference.models import Models
from rag.library.store import Store
from rag.records import Coverage, Filters, Paper
from rag.retrieval import fitted
from rag.retrieval.fusion import Candidate, rank_papers
from rag.retrieval.matching import Match, coverage, match
from rag.retrieval.naming import Mention
from rag.text.naming import full_text
from rag.text.words import content_words, initials, names, stem

_JUDGED = 16
_COUNTED = 2000
_FEW = 2


@dataclass(frozen=True)
class Survey:
    """`papers` were judged closely. `more` lie beyond them, and only look as good as they do."""

    papers: list[Paper]
    more: list[Paper]

    def coverage(self, shown: Sequence[Paper]) -> Coverage:
        rest = tuple(paper for paper in self.papers + self.more if paper not in shown)
        return Coverage(len(shown), len(shown) + len(rest), not self.more, rest)


def survey(store: Store, models: Models, lookup: Lookup, filters: Filters) -> Survey:
    named = [mention for mention in lookup.mentions if mention.own]
    if named and _names_only(lookup, named):
        return Survey([mention.paper for mention in named], [])
    judged = topic_signals(store, models, lookup)
    scores = {found.paper: fitted.score("on_topic", found.signals) for found in judged}
    # It takes more to show that the topic is here at all than to join the papers that are on it.
    if not any(fitted.score("topic_found", found.signals) > 0 for found in judged):
        return Survey([], [])
    papers = sorted((paper for paper in scores if scores[paper] > 0), key=lambda p: -scores[p])
    if len(papers) < _JUDGED * 2 / 3:
        return Survey(papers, [])
    least = min(found.signals["coverage"] for found in judged if found.paper in papers)
    floor = min(found.signals["cosine"] for found in judged if found.paper in papers)
    total = store.count()

    def looks_as_good(found: Candidate) -> bool:
        enough = coverage(lookup.query, full_text(found.paper), total) >= least
        return enough and (found.cosine >= floor or _phrase_share(lookup, found.paper) == 1)

    ranked = rank_papers(store, lookup.query, k=_COUNTED, filters=filters)
    return Survey(papers, [c.paper for c in ranked if c.paper not in scores and looks_as_good(c)])


def look_up_topic(store: Store, models: Models, topic: str, filters: Filters) -> Lookup:
    """Also searches for the topic's acronym, where papers that spell the topic out use one."""
    spelt = store.keyword_search([topic], k=_JUDGED)
    used = {name for paper in store.get(dict(spelt)) for name in names(paper.text)}
    acronyms = sorted(name for name in used if stem(name.lower()) in initials(topic))
    return look_up(store, models, topic, filters, also=acronyms[:1])


def topic_signals(store: Store, models: Models, lookup: Lookup) -> list[Match]:
    matches = match(store, models, lookup.query, lookup.ranked[:_JUDGED])
    closes = [found.signals["close_cosine"] for found in matches]
    return [
        Match(
            found.paper,
            {
                **found.signals,
                "behind_best": max(closes) - found.signals["close_cosine"],
                "above_usual": found.signals["close_cosine"] - statistics.median(closes),
                "phrase": _phrase_share(lookup, found.paper),
            },
        )
        for found in matches
    ]


def _phrase_share(lookup: Lookup, paper: Paper) -> float:
    """The share of the topic's neighbouring words that are neighbours in the paper too."""
    wanted = [stem(word) for word in content_words(lookup.query.text)]
    present = [stem(word) for word in content_words(full_text(paper))]
    if len(wanted) < 2:
        return float(set(wanted) <= set(present))
    if initials(lookup.query.text) & set(present) & set(map(stem, lookup.query.frequencies)):
        return 1.0
    pairs = set(pairwise(wanted))
    return len(pairs & set(pairwise(present))) / len(pairs)


def _names_only(lookup: Lookup, named: Sequence[Mention]) -> bool:
    """Whether the topic is just the names of papers, and none a term that many papers use."""
    text = lookup.query.text
    spelt = " ".join(text[slice(*mention.span)] for mention in named)
    rare = min(lookup.query.frequencies.values()) <= _FEW
    return rare and set(content_words(text)) <= set(content_words(spelt))
