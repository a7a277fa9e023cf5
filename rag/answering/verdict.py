"""Yes, no or unclear, from whether the paper's own sentences entail the question's statement."""

from dataclasses import dataclass

from rag.answering.forms import yes_no_statement
from rag.answering.guards import denies
from rag.answering.support import log_odds, premise
from rag.inference.judges import Checker
from rag.records import Paper, Span, YesNo
from rag.retrieval import fitted
from rag.retrieval.evidence import Finding
from rag.text.naming import own_names
from rag.text.voice import background, conclusion, result, sentences_of, states_aim, text_of
from rag.text.words import overlap

# Log-odds this close to even, with no sentence that takes a side, leave the question open.
_TOO_CLOSE = 0.25


@dataclass(frozen=True)
class Stance:
    """`span` is the sentence that takes the clearest side."""

    signals: fitted.Signals
    leanings: dict[Span, float]

    @property
    def verdict(self) -> YesNo:
        score = fitted.score("yes", self.signals)
        if abs(score) < _TOO_CLOSE and max(map(abs, self.leanings.values())) < 2:
            return "unclear"
        return "yes" if score > 0 else "no"

    @property
    def span(self) -> Span:
        """The most relevant sentence, unless another takes the verdict's side far more clearly."""
        sign = {"yes": 1, "no": -1, "unclear": 0}[self.verdict]
        spans = list(self.leanings)
        return max(spans, key=lambda span: sign * self.leanings[span] - 2 * spans.index(span))


def take_stance(
    checker: Checker, question: str, paper: Paper, findings: list[Finding]
) -> Stance | None:
    """`None` unless it is a yes/no question.

    Abstracts open with the belief that they go on to test, so openings are not consulted.
    """
    if not (statement := yes_no_statement(question, own_names(paper))):
        return None
    results = [
        finding.span
        for finding in findings
        if finding.span not in background(paper) and not states_aim(paper, finding.span)
    ] or [findings[0].span]
    spans = list(dict.fromkeys(filter(None, [*results[:2], result(paper), conclusion(paper)])))
    each = [checker.entailment(premise(statement, paper, [span]), statement) for span in spans]
    together = checker.entailment(premise(statement, paper, spans), statement)
    leanings = [log_odds(one.entails) - log_odds(one.contradicts) for one in each]
    ending = [text_of(paper, span) for span in sentences_of(paper)[-3:]]
    closing = max(ending, key=lambda text: overlap(question, text))
    signals = {
        "entails": log_odds(together.entails),
        "contradicts": log_odds(together.contradicts),
        "most_entails": log_odds(max(one.entails for one in each)),
        "most_contradicts": log_odds(max(one.contradicts for one in each)),
        "nearest_leans": leanings[0],
        "nearest_denies": float(denies(text_of(paper, spans[0])) != denies(statement)),
        "closing_denies": float(denies(closing) != denies(statement)),
    }
    return Stance(signals, dict(zip(spans, leanings, strict=True)))
