"""Which papers a question is about, and what it asks of each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rag.answering import forms
from rag.inference.models import Models
from rag.library.store import Store
from rag.records import Filters, Paper
from rag.retrieval import fitted
from rag.retrieval.fusion import Candidate, rank_papers
from rag.retrieval.matching import Match, match, shortlist
from rag.retrieval.naming import Mention, find_mentions
from rag.retrieval.query import Query, prepare
from rag.text.naming import short_name
from rag.text.words import content_words

_CANDIDATES = 60
_NAMED_CANDIDATES = 10
_MOST_TARGETS = 4
_MOST_PICKED = 12
_JOINER = r"(?:,| and| or| with| versus| vs\.?| from| to)+ (?:(?:in|of|the) )*"


@dataclass(frozen=True)
class Lookup:
    """A question's search results, and the papers that it calls by name."""

    query: Query
    ranked: list[Candidate]
    mentions: list[Mention]


@dataclass(frozen=True, eq=False)
class Target:
    """A paper and the question put to it. `matched` is `None` where the user named the paper."""

    paper: Paper
    question: str
    matched: fitted.Signals | None = None


def look_up(
    store: Store, models: Models, text: str, filters: Filters, *, also: Sequence[str] = ()
) -> Lookup:
    """`also` holds further keywords."""
    query = prepare(store, models.embedder, text)
    further = {term.lower(): store.frequency(term) for term in also}
    query = replace(query, frequencies=query.frequencies | further)
    ranked = rank_papers(store, query, k=_CANDIDATES, filters=filters)
    mentions = find_mentions(store, models.embedder, query, ranked[:_NAMED_CANDIDATES], filters)
    return Lookup(query, ranked, mentions)


def best_matches(store: Store, models: Models, lookup: Lookup) -> list[Match]:
    matches = match(store, models, lookup.query, shortlist(store, lookup.query, lookup.ranked))
    return sorted(matches, key=lambda found: -fitted.score("paper", found.signals))


def best_target(store: Store, models: Models, lookup: Lookup) -> Target | None:
    """The best match, with how far it stands out: a question that none answers suits many alike."""
    if not (matches := best_matches(store, models, lookup)):
        return None
    best, *others = matches
    rivals = [other.signals["close_cosine"] for other in others]
    field = sorted(found.cosine for found in lookup.ranked if found.paper != best.paper)[-10:]
    standing = {
        "unrivalled": float(not rivals),
        "close_lead": best.signals["close_cosine"] - max(rivals) if rivals else 0.0,
        "lead": best.signals["cosine"] - sum(field) / len(field) if field else 0.0,
    }
    return Target(best.paper, lookup.query.text, {**best.signals, **standing})


def find_targets(store: Store, models: Models, lookup: Lookup, filters: Filters) -> list[Target]:
    """One target for a plain question, and one a paper for a comparison."""
    text, mentions = lookup.query.text, lookup.mentions
    parts = forms.split_questions(text)
    if 1 < len(parts) <= _MOST_TARGETS:
        return _for_each_part(store, models, lookup, parts, filters)
    joined = [m for m in mentions if any(_are_joined(text, m, other) for other in mentions)]
    owners = [mention for mention in mentions if mention.own]
    if compared := joined or (owners if forms.compares(text) and len(owners) > 1 else []):
        return [Target(m.paper, _about_one(text, m, compared)) for m in compared[:_MOST_TARGETS]]
    if mentions:
        subject = _subject(lookup)
        if other := _described_beside(store, models, text, subject, filters):
            return [Target(subject.paper, forms.without_comparing(text)), other]
        return [Target(subject.paper, text)]
    if picked := _picked(store, models, lookup, filters):
        return picked
    if forms.asks_of_two_papers(text):
        question = forms.without_comparing(text)
        ranked = look_up(store, models, question, filters).ranked
        return [Target(found.paper, question) for found in ranked[:2] if found.score > 0.5]
    best = best_target(store, models, lookup)
    return [best] if best else []


def _picked(store: Store, models: Models, lookup: Lookup, filters: Filters) -> list[Target]:
    """Papers that the user picked, or referred back to, are as good as named."""
    text = lookup.query.text
    papers = [found.paper for found in lookup.ranked]
    if not filters.papers or not papers:
        return []
    if len(papers) == 1:
        return [Target(papers[0], text)]
    if forms.asks_of_each(text):
        return [Target(paper, forms.without_comparing(text)) for paper in papers[:_MOST_PICKED]]
    if len(papers) <= _MOST_TARGETS:
        return [Target(best_matches(store, models, lookup)[0].paper, text)]
    return []


def _for_each_part(
    store: Store, models: Models, whole: Lookup, parts: list[str], filters: Filters
) -> list[Target]:
    """A later part that is not plainly about another paper stays with the first part's."""
    lookups = [look_up(store, models, part, filters) for part in parts]
    if not lookups[0].mentions:
        lookups[0] = replace(whole, query=replace(whole.query, text=parts[0]), mentions=[])
    targets = find_targets(store, models, lookups[0], filters)
    for part, lookup in zip(parts[1:], lookups[1:], strict=True):
        describes = re.search(r"\b(?:does|do|did|is|are) the (?:\S+ ){4}", part) and not re.search(
            r"\b(?:it|its|they|their)\b", part
        )
        if lookup.mentions or describes:
            targets += find_targets(store, models, lookup, filters)
        else:
            targets += [replace(target, question=part) for target in targets[:1]]
    return targets[:_MOST_TARGETS]


def _are_joined(text: str, one: Mention, other: Mention) -> bool:
    """Whether two names stand side by side, as in "X and the Y framework"."""
    first, second = sorted((one.span, other.span))
    between = text[first.end : second.start]
    return one != other and bool(re.fullmatch(rf"\)?(?: \([^)]*\)| \w+)?{_JOINER}", between))


def _about_one(text: str, kept: Mention, mentions: list[Mention]) -> str:
    """The comparison as a question about one of its papers."""
    for mention in reversed(mentions):
        if mention != kept:
            before, after = text[: mention.span.start], text[mention.span.end :]
            if mention.span > kept.span:
                text = re.sub(rf"{_JOINER}$", "", before) + after
            else:
                text = before + re.sub(rf"^{_JOINER}", "", after)
    return forms.without_comparing(text)


def _subject(lookup: Lookup) -> Mention:
    """Of "What X score does Y get?", Y: the name after the verb, else the best-ranked owner."""
    order = [found.paper for found in lookup.ranked]

    def precedence(mention: Mention) -> tuple[bool, bool, int]:
        before = lookup.query.text[: mention.span.start]
        follows_verb = re.search(r"\b(?:does|do|did|is|are|was|were|can) (?:the )?$", before, re.I)
        rank = order.index(mention.paper) if mention.paper in order else len(order)
        return not mention.own, not follows_verb, rank

    return min(lookup.mentions, key=precedence)


def _described_beside(
    store: Store, models: Models, text: str, named: Mention, filters: Filters
) -> Target | None:
    """The second paper of "X and the method that ...", which is described and not named."""
    found = re.match(r"(?: \w+)?,? and (?:in )?the (.+)", text[named.span.end :])
    if not found or not (forms.compares(text) or re.search(rf"\b{forms.PAPERS}\b", found[1])):
        return None
    description = forms.without_comparing(found[1])
    if len(content_words(description)) < 3:
        return None
    lookup = look_up(store, models, description, filters)
    others = [found for found in lookup.ranked if found.paper != named.paper]
    if best := best_target(store, models, replace(lookup, ranked=others)):
        subject = short_name(best.paper) or "the paper"
        question = f"{text[: named.span.start]}{subject} {found[1]}"
        return replace(best, question=forms.without_comparing(question))
    return None
