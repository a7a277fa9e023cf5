"""What a question takes over from the conversation. A new topic takes nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rag.answering import forms
from rag.answering.declining import called
from rag.answering.gates import gate_for
from rag.answering.scope import read_scope
from rag.answering.survey import look_up_topic, survey
from rag.answering.targets import find_targets, look_up
from rag.errors import UsageError
from rag.inference.models import Models
from rag.library.store import Store
from rag.records import Filters, Paper
from rag.retrieval.evidence import find_evidence
from rag.retrieval.query import require_question
from rag.text.naming import full_text, short_name
from rag.text.words import content_words, names, overlap

# Only follow-ups are looked behind, and no history reaches the language model.
_FARTHEST_BACK = 30
_REFERENCE = re.compile(
    r"\b(?:(?P<owner>its|their)|it|they|them|(?:these|those|the two|both)(?: papers| methods)?"
    r"(?=\W*$| (?:do|use|have|are|is)\b)|"
    r"(?:this|that|the) (?:paper|study|work|method|approach|model|one)"
    r"(?! (?:that|which|on|about|of|for|by|called|named|with|where)\b)|the authors(?! of))\b",
    re.IGNORECASE,
)
_EMPTY_IT = re.compile(
    r"\bit (?:\w+ )?(?:possible|true|necessary|safe|worth|better to|matter|take to|mean (?:to|for)|"
    r"(?:proved|proven|shown|known)\b)",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"[,;]| (?:if|when|that|because|and (?:what|how|why|which|where)) ")
_AFTER_AUXILIARY = re.compile(rf"\b{forms.AUXILIARY}\b(.*)", re.IGNORECASE)
_WHICH_OF_THEM = re.compile(rf"^which(?: one)? (?:{forms.AUXILIARY}|uses|gets|works)\b", re.I)
_ELLIPSIS = re.compile(
    r"(?:(?:and )?(?:what|how) about|and|same for) (?:(?:on|for|in|with) )?(\S+(?: \S+){0,4})",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Resolved:
    """A question that stands alone, given the `papers` that it refers back to."""

    text: str
    papers: tuple[Paper, ...] = ()
    interpreted: str | None = None


def resolve(
    store: Store, models: Models, question: str, history: Sequence[str], filters: Filters
) -> Resolved:
    ellipsis = _ELLIPSIS.fullmatch(question.rstrip("?. "))
    if ellipsis and forms.starts_question(ellipsis[1]):
        ellipsis = None
    question = re.sub(r"^(?:and|so|ok(?:ay)?|also),? ", "", question, flags=re.IGNORECASE)
    reference = _reference(question)
    if not history or not (ellipsis or reference or _WHICH_OF_THEM.match(question)):
        return Resolved(question)
    try:
        last = require_question(models.embedder, history[-1])
    except UsageError:
        return Resolved(question)
    earlier = resolve(store, models, last, history[-_FARTHEST_BACK:-1], filters)
    papers = earlier.papers or _subjects(store, models, earlier.text, filters)
    if ellipsis and not reference:
        return _complete(store, models, ellipsis[1], replace(earlier, papers=papers), filters)
    if not papers:
        return Resolved(question)
    named = [m for m in look_up(store, models, question, filters).mentions if m.own]
    if named and reference and named[0].span.start < reference.start():
        return Resolved(question)
    if forms.compares(question):
        papers = tuple(dict.fromkeys([*papers, *(mention.paper for mention in named)]))
    return _referring(question, reference, papers)


def _reference(question: str) -> re.Match[str] | None:
    """A pronoun, or "the paper", that nothing earlier in the question accounts for."""
    found = _REFERENCE.search(question)
    if not found or _EMPTY_IT.match(question, found.start()):
        return None
    before = question[: found.start()]
    if _CLAUSE.search(before):
        return None
    subject = _AFTER_AUXILIARY.search(before)
    between = subject[1] if subject else before
    governed = re.search(r"\b(?:of|in|behind|for|to|by|with|about|\w+ed|\w+ing) $", between)
    return found if len(content_words(between)) <= (3 if governed or not subject else 0) else None


def _referring(question: str, reference: re.Match[str] | None, papers: Sequence[Paper]) -> Resolved:
    name = short_name(papers[0])
    if len(papers) > 1 or not reference or not name:
        return Resolved(question, tuple(papers), f"{question} ({'; '.join(map(called, papers))})")
    before, after = question[: reference.start()], question[reference.end() :]
    if reference[0].lower() in ("they", "the authors") and not name.endswith("s"):
        name = f"the authors of {name}"
    text = f"{before}{name}{'’s' if reference['owner'] else ''}{after}"
    return Resolved(text, tuple(papers), text)


def _complete(
    store: Store, models: Models, fragment: str, earlier: Resolved, filters: Filters
) -> Resolved:
    """For "And X?": the last question about X instead, or X as an aspect of the last paper."""
    owned = any(mention.own for mention in look_up(store, models, fragment, filters).mentions)
    known = [paper for paper in earlier.papers if overlap(fragment, full_text(paper)) >= 0.5]
    mentions = look_up(store, models, earlier.text, filters).mentions
    replaced = [mention for mention in mentions if mention.own] or mentions
    if replaced and (owned or (not known and names(f"the {fragment}"))):
        start, end = replaced[0].span.start, replaced[-1].span.end
        text = f"{earlier.text[:start]}{fragment}{earlier.text[end:]}"
        return Resolved(text, interpreted=text)
    if known and not owned:
        return _referring(fragment, None, known)
    if forms.wants_list(earlier.text) or forms.wants_summary(earlier.text):
        text = earlier.text.replace(forms.topic_of(earlier.text), fragment)
        if text != earlier.text:
            return Resolved(text, interpreted=text)
    return Resolved(fragment)


def _subjects(store: Store, models: Models, question: str, filters: Filters) -> tuple[Paper, ...]:
    """The papers that an earlier question was about, under the filters that hold now."""
    text, filters = read_scope(store, question, filters)
    if forms.wants_list(text) or forms.wants_summary(text):
        topic = forms.topic_of(text)
        lookup = look_up_topic(store, models, topic, filters) if topic else None
        return tuple(survey(store, models, lookup, filters).papers) if lookup else ()
    targets = find_targets(store, models, look_up(store, models, text, filters), filters)
    return tuple(
        dict.fromkeys(
            target.paper
            for target in targets
            if target.matched is None
            or (
                (findings := find_evidence(models, target.question, target.paper))
                and gate_for(store, models, target, findings).is_open
            )
        )
    )
