"""Faults that an entailment model overlooks, found by comparing a statement with its evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rag.records import Verdict
from rag.text.quantities import Quantity, quantities
from rag.text.words import content_words, find_phrase, names, overlap, stem, stems

_NEGATION = re.compile(
    r"\b(?:not(?! only| just| merely)|no|never|cannot|without|neither|nor|fail(?:s|ed)? to|"
    r"unable to|rather than|instead of)\b|n['’]t\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;:(]|\.(?: |$)| (?:and|but|while|whereas|which|that|because) ")
_UP = "higher|larger|greater|more|increas\\w+|rais\\w+|enlarg\\w+|longer|amplif\\w+"
_DOWN = "lower|smaller|less|fewer|decreas\\w+|reduc\\w+|shorter|cuts?|suppress\\w+"
_OPPOSITES = (
    (_UP, _DOWN),
    ("faster", "slower"),
    ("better|outperform\\w*|superior|improv\\w+", "worse\\w*|underperform\\w*|inferior|degrad\\w+"),
)
_COMPARES = re.compile(r"\b(?:outperform(?:s|ed|ing)?|surpass\w*|beats?|exceeds?|than)\b(?! by)")
_UNIVERSAL = re.compile(
    r"\b(?:all|every|any|always|never|completely|entirely|whatsoever|regardless|guarantee[sd]?)\b"
)
_UNIVERSAL_SOURCE = re.compile(
    rf"{_UNIVERSAL.pattern}|\b(?:each|no|not|without|arbitrar\w+|universal\w*|fully|consistently|"
    r"independent\w*|agnostic|free|provabl\w+|only|both)\b",
    re.IGNORECASE,
)
_SOMETIMES = re.compile(r"\b(?:often|sometimes|usually|mostly|in (?:some|most|many) cases)\b")
_BELIEF = re.compile(
    r"\b(?:(?:believed|thought|assumed|supposed) (?:to|that)|(?:belief|assumption) (?:is )?that|"
    r"(?:wisdom|intuition) \w+s that|(?:hypothesi[sz]|conjectur)e[sd]? that)\b"
)
_BELIEF_KEPT = re.compile(r"\b(?:belie|thought|assum|suppos|wisdom|intuition|hypothes|conjectur)")
_HEDGE = re.compile(r"\b(?:may|might|could|possibly|potentially)\b")
_HEDGE_KEPT = re.compile(
    rf"{_HEDGE.pattern}|\b(?:can|suggest\w*|possibl\w+|potential|likely|seems?)\b"
)


@dataclass(frozen=True)
class Fault:
    verdict: Verdict
    reason: str


def find_fault(statement: str, evidence: str) -> Fault | None:
    guards = (_numbers, _negation, _direction, _sides, _certainty)
    return next((fault for guard in guards for fault in guard(statement, evidence)), None)


def denies(text: str) -> bool:
    return _NEGATION.search(text) is not None


def _numbers(statement: str, evidence: str) -> Iterator[Fault]:
    given, claimed = quantities(evidence), quantities(statement)
    for quantity in claimed:
        shown = statement[quantity.start : quantity.end]
        same = [
            other
            for other in given
            if other.value == quantity.value and quantity.unit in (other.unit, None)
        ]
        if not same:
            # "One" is often no count at all, and "two" may count things that the source lists.
            if shown.lower() not in ("one", "two", "zero") and not find_phrase(shown, evidence):
                rival = any(other.unit == quantity.unit for other in given)
                yield Fault(
                    "contradicted" if rival else "not_stated", f"The source does not give {shown}."
                )
            continue
        if _is_moved(quantity, claimed, statement, given, evidence):
            yield Fault("contradicted", f"The source gives {shown} for something else.")
        if all(other.bound and other.bound != quantity.bound for other in same) and (
            quantity.unit or same[0].bound == "at most"
        ):
            yield Fault("contradicted", f"The source gives {shown} only as a limit.")


def _is_moved(
    quantity: Quantity,
    claimed: list[Quantity],
    statement: str,
    given: list[Quantity],
    evidence: str,
) -> bool:
    """Whether the words beside a number belong, in the source, to another number of its kind."""
    beside = _neighbours(quantity, claimed, statement)
    own: set[str] = set()
    rivals: list[set[str]] = []
    for other in given:
        if other.value == quantity.value:
            own |= _neighbours(other, given, evidence)
        elif other.unit == quantity.unit:
            rivals.append(_neighbours(other, given, evidence))
    return any(len(beside & (rival - own)) > len(beside & (own - rival)) for rival in rivals)


def _neighbours(quantity: Quantity, every: list[Quantity], text: str) -> set[str]:
    """The stems that are nearer to this number than to the next, clause breaks permitting."""
    position = every.index(quantity)
    before = text[every[position - 1].end if position else 0 : quantity.start]
    last = position == len(every) - 1
    after = text[quantity.end : None if last else every[position + 1].start]
    leading, trailing = _CLAUSE_END.split(before), _CLAUSE_END.split(after)[0]
    near = content_words(trailing)[:5]
    if len(leading) > 1 or not position:
        near += content_words(leading[-1])[-4:]
    return set(map(stem, near))


def _negation(statement: str, evidence: str) -> Iterator[Fault]:
    """The same two words in a row, denied on one side while the other denies nothing."""
    for denier, other in ((statement, evidence), (evidence, statement)):
        if denies(other):
            continue
        for match in _NEGATION.finditer(denier):
            denied = _stem_list(_CLAUSE_END.split(denier[match.end() :])[0])[:2]
            once = len(denied) == 2 and _count(denied, _stem_list(denier)) == 1
            if once and _count(denied, _stem_list(other)):
                yield Fault("contradicted", "One denies what the other asserts.")


def _direction(statement: str, evidence: str) -> Iterator[Fault]:
    for pair in _OPPOSITES:
        for said, opposite in (pair, pair[::-1]):
            reversed_ = _objects(said, statement) & _objects(opposite, evidence)
            if reversed_ - _objects(said, evidence) - _objects(opposite, statement):
                yield Fault("contradicted", "The source reports the opposite direction.")


def _objects(direction: str, text: str) -> set[str]:
    """The first meaningful word after each word of a direction."""
    return {
        word
        for match in re.finditer(rf"\b(?:{direction})\b", text, re.IGNORECASE)
        for word in _stem_list(re.split(r"[,;.]| than ", text[match.end() :])[0])[:1]
    }


def _sides(statement: str, evidence: str) -> Iterator[Fault]:
    """Two names that have changed places around the same word of comparison."""
    for claimed in _COMPARES.finditer(statement):
        left, right = statement[: claimed.start()], statement[claimed.end() :]
        for given in _COMPARES.finditer(evidence):
            start = evidence.rfind(". ", 0, given.start()) + 1
            before, after = evidence[start : given.start()], evidence[given.end() :].split(". ")[0]
            if (
                stems(left[-30:] + claimed[0]) & stems(before[-30:] + given[0])
                and _crossed(left, to=after, away=before)
                and _crossed(right, to=before, away=after)
            ):
                yield Fault("contradicted", "The source compares them the other way round.")


def _crossed(side: str, *, to: str, away: str) -> bool:
    return any(find_phrase(name, to) and not find_phrase(name, away) for name in names(side))


def _certainty(statement: str, evidence: str) -> Iterator[Fault]:
    sweeping = _UNIVERSAL.search(statement)
    limited = _SOMETIMES.search(evidence) and not _SOMETIMES.search(statement)
    if sweeping and (limited or not _UNIVERSAL_SOURCE.search(evidence)):
        yield Fault("not_stated", f"The source does not go as far as “{sweeping[0]}”.")
    if (belief := _BELIEF.search(evidence)) and not _BELIEF_KEPT.search(statement):
        believed, _, later = evidence[belief.end() :].partition(". ")
        if overlap(statement, believed) >= overlap(statement, evidence[: belief.start()] + later):
            yield Fault("not_stated", "The source gives this only as a belief or a hypothesis.")
    if not _HEDGE_KEPT.search(statement):
        for hedge in _HEDGE.finditer(evidence):
            hedged = _stem_list(evidence[hedge.end() :])[:2]
            if len(hedged) == 2 and _count(hedged, _stem_list(statement)):
                yield Fault("not_stated", f"The source says only that it {hedge[0]} be so.")


def _stem_list(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]


def _count(run: list[str], within: list[str]) -> int:
    return sum(within[n : n + len(run)] == run for n in range(len(within)))
