"""Check a user's own sentences against the library."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rag.answering.support import Support, cover, weigh
from rag.answering.targets import look_up
from rag.errors import UsageError
from rag.inference.models import Models
from rag.library.store import Store
from rag.records import NO_FILTERS, Check, Citation, Paper, Source, Span
from rag.retrieval.query import require_question
from rag.text.clean import clean
from rag.text.sentences import split_sentences
from rag.text.voice import background, contribution, sentences_of, text_of
from rag.text.words import overlap, words

MAX_DRAFT_CHARACTERS = 100_000
_CITATION = re.compile(
    r"[ ~]*(?:\\[a-zA-Z]*[cC]ite[a-zA-Z]*\*?(?:\[[^\]]*\]){0,2}\{(?P<latex>[^}]*)\}|"
    r"\[(?P<pandoc>(?:[^\[\]]*[\s;-])?@[^\[\]]+)\])"
)
_PANDOC_KEY = re.compile(r"@([\w][\w:./+-]*\w|\w)")
# A runner-up is read too when its search score is at least this share of the leader's.
_CLOSE_SECOND = 0.8
_ORDER = ("supported", "contradicted", "not_stated")


def check_draft(store: Store, models: Models, text: str) -> Iterator[Check]:
    if len(text) > MAX_DRAFT_CHARACTERS:
        raise UsageError(
            f"The draft is longer than the limit of {MAX_DRAFT_CHARACTERS:,} characters. "
            "Check a section at a time."
        )
    sentences = _draft_sentences(text)
    if not sentences:
        raise UsageError("The draft is empty. Give at least one sentence.")
    for sentence in sentences:
        try:
            yield check_claim(store, models, sentence)
        except UsageError as error:
            yield Check(sentence, "not_stated", reason=f"Not checked. {error}")


def check_claim(store: Store, models: Models, claim: str) -> Check:
    """With citation keys, only the cited papers count; without, the library's nearest do."""
    bare = clean(_CITATION.sub("", claim[:MAX_DRAFT_CHARACTERS]))
    statement = require_question(models.embedder, bare, what="sentence")
    cited = {key: store.find(key) for key in _keys(claim)}
    unknown = tuple(key for key, paper in cited.items() if paper is None)
    papers = (
        [paper for paper in cited.values() if paper]
        if cited
        else _nearest(store, models, statement)
    )
    if readable := [paper for paper in papers if paper.text]:
        check = _check_against(models, statement, readable)
    else:
        reason = "No abstract to check it against."
        check = Check(claim, "not_stated", reason=reason)
    if unknown:
        missing = f"No paper has the key {', '.join(unknown)}."
        check = replace(check, reason=" ".join(filter(None, (missing, check.reason))))
    return replace(check, claim=claim, unknown_keys=unknown)


def readings(models: Models, statement: str, paper: Paper) -> Iterator[tuple[Support, list[Span]]]:
    """The statement weighed against its nearest sentence, then against more of them."""
    spans = sentences_of(paper)
    relevance = models.ranker.relevance(statement, [text_of(paper, span) for span in spans])
    nearest = [span for _, span in sorted(zip(relevance, spans, strict=True), reverse=True)]
    # Where a finding and an opening belief have the same words, the finding counts.
    covering = cover(statement, paper, sorted(nearest, key=background(paper).__contains__), most=3)
    context = [span for span in [nearest[0], contribution(paper)] if span]
    for window in dict.fromkeys(map(frozenset, (covering[:1], covering, covering + context))):
        yield weigh(models.checker, statement, paper, list(window)), sorted(window)


def _check_against(models: Models, statement: str, papers: list[Paper]) -> Check:
    checks = []
    for paper in papers:
        support, spans = _settle(list(readings(models, statement, paper)))
        cited = tuple(Citation(1, *span) for span in spans)
        evidence = " ".join(text_of(paper, span) for span in spans)
        if support.verdict == "contradicted" and overlap(statement, evidence) < 0.4:
            # Entailment models call unrelated sentences contradictions.
            support = replace(support, verdict="not_stated", reason="The source does not say this.")
        checks.append(Check(statement, support.verdict, cited, (Source(1, paper),), support.reason))
        if support.verdict == "supported":
            break
    return min(checks, key=lambda check: _ORDER.index(check.verdict))


def _settle(results: list[tuple[Support, list[Span]]]) -> tuple[Support, list[Span]]:
    """The fewest sentences that support it or, if the fullest reading does, that contradict it."""
    fullest = results[-1]
    wanted = "contradicted" if fullest[0].verdict == "contradicted" else "supported"
    return next((result for result in results if result[0].verdict == wanted), fullest)


def _nearest(store: Store, models: Models, statement: str) -> list[Paper]:
    lookup = look_up(store, models, statement, NO_FILTERS)
    named = [mention.paper for mention in lookup.mentions if mention.own]
    close = [
        c.paper for c in lookup.ranked[:3] if c.score >= _CLOSE_SECOND * lookup.ranked[0].score
    ]
    return list(dict.fromkeys(named + close))[:3]


def _keys(sentence: str) -> list[str]:
    keys: list[str] = []
    for found in _CITATION.finditer(sentence):
        keys += (
            _PANDOC_KEY.findall(found["pandoc"]) if found["pandoc"] else found["latex"].split(",")
        )
    return [key.strip() for key in keys if key.strip()]


def _draft_sentences(text: str) -> list[str]:
    """A citation placed after the full stop belongs to the sentence before it."""
    text = re.sub(r"(?m)^\s*(?:%|#+ |\\(?:(?:sub)*section|begin|end|label)\b).*$", "", text)
    sentences = []
    for block in re.split(r"\n\s*\n|\n\s*(?:[-*]|\\item) ", text):
        paragraph = re.sub(
            rf"([.?!])((?:{_CITATION.pattern})+)(?= |$)",
            lambda found: found[2] + found[1],
            " ".join(block.split()),
        )
        sentences += [paragraph[start:end] for start, end in split_sentences(paragraph)]
    return [sentence for sentence in sentences if words(sentence)]
