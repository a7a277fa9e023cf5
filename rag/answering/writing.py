"""Turn source sentences into claims: worded by the model and checked, or else quoted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rag.answering import tasks
from rag.answering.subjects import attribute, plain_subject
from rag.answering.support import cover, retold, weigh
from rag.inference.models import Models
from rag.inference.prompt import Prompt
from rag.records import Citation, Claim, Paper, Source, Span
from rag.retrieval.evidence import Finding
from rag.text.naming import short_name
from rag.text.voice import FIRST_PERSON, sentences_of, text_of, third_person
from rag.text.words import content_words, find_phrase, overlap, stems

ANSWER_WORDS = 80
# A second sentence is read when its log-odds of being the right one are within this of the best's.
_CLOSE = 1.5
# Within this, it is quoted even beside a written answer that did without it.
_TIED = 0.5
# The share of the reader's answer that a sentence needs to count as giving it.
_HOLDS = 0.6
_WHOLE = re.compile(r"[.!?][\"”’')]*$")
_POINTS_BACK = re.compile(r"(?:This|These|That|Such|It|They)\b(?! (?:paper|work|study|article)\b)")


def answer_from(
    models: Models, source: Source, question: str, findings: Sequence[Finding], *, name_it: bool
) -> Iterator[Claim]:
    """A written sentence, then the source's own words for any likely answer that it left out."""
    paper, best = source.paper, findings[0]
    likely = [found for found in findings[:2] if best.score - found.score < _CLOSE]
    spans = sorted(found.span for found in likely)
    prompt = Prompt(tasks.ANSWER, tasks.answer_request(retold(paper, spans), question))
    claim = _checked(models, source, models.llm.write(prompt), spans)
    said = ""
    # Beside other papers' statements there is no room for a sentence and its source as well.
    if claim and name_it and overlap(best.answer, claim.text) < _HOLDS:
        claim = None
    if claim and stems(claim.text) - stems(question):
        claim = _attributed(claim, paper, again=False) if name_it else claim
        said = claim.text
        yield claim
        likely = [found for found in likely if best.score - found.score < _TIED]
    for found in likely:
        longer = f"{said} {text_of(paper, found.span)}"
        adds = len(longer.split()) <= ANSWER_WORDS and overlap(found.answer, said) < _HOLDS
        if not said or adds:
            said = longer
            yield quote(source, found.span)


def restate(models: Models, source: Source, span: Span) -> Claim:
    """One sentence of the paper, in fewer words and in the third person."""
    paper, name = source.paper, short_name(source.paper)
    evidence = third_person(paper, span)
    opening = name if name and not name.islower() and find_phrase(name, evidence) else ""
    if not opening and evidence.startswith("The authors "):
        opening = plain_subject(paper)
    sentence = models.llm.write(Prompt(tasks.RESTATE, evidence, opening))
    return _checked(models, source, sentence, [span]) or quote(source, span)


def describe(models: Models, source: Source, spans: Sequence[Span]) -> Iterator[Claim]:
    """These sentences restated, each saying whose it is."""
    for n, span in enumerate(spans):
        yield _attributed(restate(models, source, span), source.paper, again=n > 0)


def quote(source: Source, span: Span) -> Claim:
    return Claim(text_of(source.paper, span), "quoted", (Citation(source.n, *span),))


def quote_in_context(source: Source, span: Span) -> Claim:
    """A sentence that opens with "This" or "It" comes with the one before it."""
    spans = sentences_of(source.paper)
    position = spans.index(span)
    if position and _POINTS_BACK.match(text_of(source.paper, span)):
        both = Span(spans[position - 1].start, span.end)
        if len(text_of(source.paper, both).split()) <= ANSWER_WORDS:
            return quote(source, both)
    return quote(source, span)


def _checked(
    models: Models, source: Source, sentence: str | None, spans: Sequence[Span]
) -> Claim | None:
    if not sentence or not _WHOLE.search(sentence) or len(content_words(sentence)) < 2:
        return None
    paper = source.paper
    for span in spans:
        if sentence == text_of(paper, span):
            return quote(source, span)
    if FIRST_PERSON.search(sentence):
        return None
    cited = sorted(cover(sentence, paper, spans, most=len(spans)))
    if weigh(models.checker, sentence, paper, cited).verdict != "supported":
        return None
    return Claim(sentence, "generated", tuple(Citation(source.n, *span) for span in cited))


def _attributed(claim: Claim, paper: Paper, *, again: bool) -> Claim:
    """Every front end shows a quotation under its paper's name."""
    if claim.origin == "quoted":
        return claim
    return replace(claim, text=attribute(claim.text, paper, again=again))
