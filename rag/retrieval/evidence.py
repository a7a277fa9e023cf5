"""Select the few sentences of a paper that bear on a question."""

import re
from dataclasses import dataclass

from rag.inference.models import Models
from rag.records import Paper, Span
from rag.retrieval import fitted
from rag.text.naming import own_names
from rag.text.quantities import quantities
from rag.text.voice import background, contribution, gives_link, sentences_of, text_of
from rag.text.words import find_phrase, names, overlap, stems

# The reader takes 512 tokens, so of a long text it sees only the best sentences.
_MOST_SENTENCES = 14
_WANTS_NUMBER = re.compile(
    r"\bhow (?:many|much|large|big|long|often|fast|small|cheap\w*)\b|"
    r"\b(?:what|which) (?:\w+ ){0,2}(?:accuracy|score|rate|ratio|factor|fraction|percentage|size|"
    r"error|gain|speed-?up|number)\b|"
    r"\bnumber of\b|\b(?:size|accuracy|score|rate|runtime)\W*$",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    r"[OΩΘ]\(|\b(?i:once|twice|half|double[sd]?|single|(?:dozen|hundred|thousand|million|billion)s|"
    r"orders? of magnitude)\b"
)
_GRAMMAR = re.compile(
    r"\b(?:is|are|was|were|do|does|did|has|have|can|could|should|will|would|the)\b|"
    r"^(?:what|which|who|where|when|why|how)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Finding:
    """A sentence, the words in it that best answer the question, and how likely it is the one."""

    span: Span
    answer: str
    signals: fitted.Signals

    @property
    def score(self) -> float:
        return fitted.score("sentence", self.signals)


def wants_number(question: str) -> bool:
    return _WANTS_NUMBER.search(question) is not None


def gives_amount(text: str) -> bool:
    return bool(quantities(text) or _AMOUNT.search(text))


def is_keywords(question: str) -> bool:
    """Whether it is typed as for a search box, without the grammar that the reader expects."""
    return _GRAMMAR.search(question) is None


def aspect_of(question: str, paper: Paper) -> str:
    """The question without the paper's name: what it asks of that paper."""
    for name in own_names(paper):
        if found := find_phrase(name, question):
            question = question[: found.start()] + question[found.end() :]
    return question


def find_evidence(models: Models, question: str, paper: Paper) -> list[Finding]:
    """The paper's sentences, best first."""
    spans = sentences_of(paper)
    if not spans:
        return []
    texts = [text_of(paper, span) for span in spans]
    relevance = dict(zip(spans, models.ranker.relevance(question, texts), strict=True))
    spans = sorted(sorted(spans, key=lambda span: -relevance[span])[:_MOST_SENTENCES])
    passage, parts = _joined([text_of(paper, span) for span in spans])
    aspect = aspect_of(question, paper)
    cosines = models.embedder.embed_passages(
        [text_of(paper, span) for span in spans]
    ) @ models.embedder.embed_query(aspect)
    asked = f"What is the {question.rstrip('?')}?" if is_keywords(question) else question
    readings = models.reader.read(asked, passage, parts)
    findings = []
    for span, reading, cosine in zip(spans, readings, cosines.tolist(), strict=False):
        text = text_of(paper, span)
        signals = {
            "margin": reading.margin,
            "relevance": relevance[span],
            "cosine": cosine,
            "overlap": overlap(aspect, text),
            "gives_number": float(wants_number(question) and gives_amount(text)),
            "new_names": float(any(not stems(name) <= stems(question) for name in names(text))),
            "background": float(span in background(paper)),
            "link": float(gives_link(paper, span) and not overlap(aspect, text)),
            "contribution": float(span == contribution(paper)),
        }
        findings.append(Finding(span, passage[slice(*reading.span)].strip(), signals))
    return sorted(findings, key=lambda finding: -finding.score)


def _joined(texts: list[str]) -> tuple[str, list[Span]]:
    parts, start = [], 0
    for text in texts:
        parts.append(Span(start, start + len(text)))
        start += len(text) + 1
    return " ".join(texts), parts
