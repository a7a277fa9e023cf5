"""Whether given sentences of a paper support a statement."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rag.answering.guards import Fault, find_fault
from rag.inference.judges import Checker
from rag.records import Paper, Span, Verdict
from rag.retrieval import fitted
from rag.retrieval.naming import absent_names
from rag.text.naming import short_name
from rag.text.voice import PRIOR_WORK, background, sentences_of, third_person
from rag.text.words import find_phrase, overlap, stems

_WORK = r"(?:paper|study|work|article|abstract|authors|analysis)"
# "The X paper shows that ..." says where a statement comes from, and no abstract entails that.
_REPORTING = re.compile(
    rf"^(?:(?:According to|In) [^,]*\b{_WORK}\b[^,]*, |"
    rf"[^,]*?\b(?:{_WORK}|et al\.)[^,]{{0,60}}? (?:show|find|found|report|observe|demonstrate|"
    r"reveal|argue|conclude|note|state)(?:s|d|ed)? that )"
)
_MOTIVE = re.compile(r"\b(?:address|tackl|overcom|solv|motivat|avoid|unlike)", re.IGNORECASE)
_NAMED_WORK = re.compile(r"^The (?:[\w-]+ ){1,5}?(?:paper|study|authors)\b")


@dataclass(frozen=True)
class Support:
    """`faulted` says that a definite fault settled it, and not the fitted score of `signals`."""

    verdict: Verdict
    reason: str | None
    signals: fitted.Signals
    faulted: bool = False


def weigh(checker: Checker, statement: str, paper: Paper, spans: Sequence[Span]) -> Support:
    bare = _REPORTING.sub("", statement)
    hypothesis = _NAMED_WORK.sub("The paper", bare[:1].upper() + bare[1:])
    entailment = checker.entailment(premise(bare, paper, spans), hypothesis)
    signals = {
        "entails": log_odds(entailment.entails),
        "contradicts": log_odds(entailment.contradicts),
    }
    fault = _misattribution(statement, paper, spans) or find_fault(bare, retold(paper, spans))
    if entailment.contradicts > 0.5 and not fault:
        fault = Fault("contradicted", "The source says otherwise.")
    if fault:
        return Support(fault.verdict, fault.reason, signals, faulted=True)
    if fitted.score("supported", signals) > 0:
        return Support("supported", None, signals)
    return Support("not_stated", "The source does not say this.", signals)


def premise(statement: str, paper: Paper, spans: Sequence[Span]) -> str:
    """The sentences, and the name of their method if the statement uses it and they do not."""
    evidence, name = retold(paper, spans), short_name(paper)
    known = not name or find_phrase(name, evidence) or not find_phrase(name, statement)
    return evidence if known else f"The authors' method is {name}. {evidence}"


def retold(paper: Paper, spans: Sequence[Span]) -> str:
    return " ".join(third_person(paper, span) for span in sorted(spans))


def cover(statement: str, paper: Paper, among: Sequence[Span], *, most: int) -> list[Span]:
    """The fewest sentences that hold the statement's words, the most telling first."""
    wanted = stems(_REPORTING.sub("", statement))
    holds = {span: stems(third_person(paper, span)) for span in among}
    chosen: list[Span] = []
    while holds and len(chosen) < most:
        best = max(holds, key=lambda span: len(holds[span] & wanted))
        if chosen and not holds[best] & wanted:
            break
        chosen.append(best)
        wanted -= holds.pop(best)
    return chosen


def _misattribution(statement: str, paper: Paper, spans: Sequence[Span]) -> Fault | None:
    if absent := absent_names(statement, paper):
        return Fault("not_stated", f"The source does not mention {absent[0]}.")
    name = short_name(paper)
    as_motive = PRIOR_WORK.search(statement) or _MOTIVE.search(statement)
    claims_it = name and find_phrase(name, statement) and not as_motive
    (nearest,) = cover(statement, paper, sentences_of(paper), most=1)
    earlier = nearest in spans and nearest in background(paper)
    if claims_it and earlier and overlap(statement, retold(paper, [nearest])) > 0.5:
        return Fault("contradicted", f"The source says this of earlier work, not of {name}.")
    return None


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))
