"""Answer a question about one paper, or the same question about a few."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from rag.answering import declining, forms
from rag.answering.gates import gate_for
from rag.answering.reply import Reply, numbered
from rag.answering.targets import Lookup, Target, find_targets
from rag.answering.verdict import take_stance
from rag.answering.writing import answer_from, describe, quote_in_context
from rag.inference.models import Models
from rag.library.store import Store
from rag.records import Citation, Claim, Coverage, Filters, Paper, Source, Span, YesNo
from rag.retrieval.evidence import aspect_of, find_evidence
from rag.text.voice import background, contribution, method, outline, problem


@dataclass(frozen=True)
class Part:
    """What one paper has to say. Its claims are written only when they are read."""

    spans: list[Span]
    claims: Iterable[Claim]
    verdict: YesNo | None = None


def answer_directly(store: Store, models: Models, lookup: Lookup, filters: Filters) -> Reply:
    targets = find_targets(store, models, lookup, filters)
    sources = {source.paper: source for source in numbered(target.paper for target in targets)}
    parts = {
        target: read(store, models, target, sources[target.paper], one_of_many=len(sources) > 1)
        for target in targets
    }
    found = {target: part for target, part in parts.items() if part}
    silent = [target.paper for target in parts if target not in found]
    if not found:
        named = [target.paper for target in targets if target.matched is None]
        if named:
            return declining.not_stated(named, lookup)
        return declining.not_found(store, lookup, filters, silent)
    verdicts = {part.verdict for part in found.values()}
    left_out = [p for p in store.get(filters.papers) if p not in sources and len(sources) > 1]
    return Reply(
        sources=tuple(sources.values()),
        sentences=tuple(
            Citation(sources[target.paper].n, *span)
            for target, part in found.items()
            for span in part.spans
        ),
        claims=_distinct(chain.from_iterable(part.claims for part in found.values())),
        verdict=verdicts.pop() if len(verdicts) == 1 else "unclear",
        message=declining.silence(silent) or None,
        coverage=Coverage(len(sources), len(sources) + len(left_out), True, tuple(left_out))
        if left_out and not lookup.mentions
        else None,
    )


def read(
    store: Store, models: Models, target: Target, source: Source, *, one_of_many: bool
) -> Part | None:
    """`None` where the paper's abstract does not answer the question."""
    paper, question = target.paper, target.question
    if not paper.text:
        return None
    if target.matched is None and (spans := _usual_parts(question, paper)):
        return Part(spans, describe(models, source, spans))
    findings = find_evidence(models, question, paper)
    stance = take_stance(models.checker, question, paper, findings)
    if not gate_for(store, models, target, findings, stance).is_open:
        return None
    if stance:
        return Part([stance.span], [quote_in_context(source, stance.span)], stance.verdict)
    which = forms.asks_which_paper(question)
    if which and findings[0].span in background(paper):
        spans = outline(paper)[:1]
        return Part(spans, describe(models, source, spans))
    claims = answer_from(models, source, question, findings, name_it=one_of_many or which)
    if one_of_many and forms.is_open_ended(question):
        claims = _introduced(models, source, claims)
    return Part([findings[0].span], claims)


def _usual_parts(question: str, paper: Paper) -> list[Span]:
    """The sentences for a question that every abstract answers in the same place."""
    aspect = aspect_of(question, paper)
    if forms.wants_overview(aspect):
        return outline(paper)[:2]
    if forms.wants_problem(aspect):
        return list(dict.fromkeys(filter(None, (problem(paper), contribution(paper)))))
    return []


def _introduced(models: Models, source: Source, claims: Iterator[Claim]) -> Iterator[Claim]:
    """Papers can be compared only by someone who is told what each one is, and how it works."""
    answer = next(claims)
    cited = [Span(each.start, each.end) for each in answer.citations]
    first, how = contribution(source.paper), method(source.paper)
    if first and first not in cited:
        yield from describe(models, source, [first])
    yield answer
    if how and cited == [first]:
        yield from describe(models, source, [how])


def _distinct(claims: Iterable[Claim]) -> Iterator[Claim]:
    """Two parts of a question may have one answer."""
    seen = set()
    for claim in claims:
        if claim not in seen:
            seen.add(claim)
            yield claim
