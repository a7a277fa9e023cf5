"""Whether the library has an answer: a true sentence that does not answer the question is none."""

import math
import re
from dataclasses import dataclass

from rag.answering import forms
from rag.answering.targets import Target
from rag.answering.verdict import Stance
from rag.inference.models import Models
from rag.library.store import Store
from rag.retrieval import fitted
from rag.retrieval.evidence import Finding, aspect_of, gives_amount, is_keywords, wants_number
from rag.retrieval.naming import absent_names
from rag.retrieval.spelling import is_ordinary
from rag.text.naming import full_text
from rag.text.voice import text_of
from rag.text.words import content_words, names, overlap, stems, words

_DETAILED_WORDS = 20
# The thing asked for: "learning rate" in "What learning rate does X use?".
_SOUGHT = re.compile(
    r"\b(?:what|which|how many|how much) (?!is|are|was|were|does|do|did)"
    r"(?:(?:kinds?|types?|sorts?) of )?"
    r"((?:[\w-]+ ){1,4}?)(?:is|are|was|were|does|do|did|has|have|can)\b",
    re.IGNORECASE,
)

# Words with which an abstract speaks of things without saying which they are.
_UNSPECIFIC = stems(
    "several various multiple numerous different diverse wide broad range variety number set suite "
    "two three four five six seven eight nine ten real world synthetic simulated public standard "
    "common popular widely used benchmark challenging extensive large scale existing previous "
    "prior current recent strong competing state art SOTA baseline pre trained downstream"
)


@dataclass(frozen=True)
class Gate:
    """The fitted decision that applies to a target, and its signals."""

    decision: str
    signals: fitted.Signals

    @property
    def is_open(self) -> bool:
        return fitted.score(self.decision, self.signals) > 0


def unknown_names(store: Store, question: str) -> list[str]:
    """Names in the question that no paper uses."""
    return [name for name in names(question) if not store.frequency(name)]


def gate_for(
    store: Store,
    models: Models,
    target: Target,
    findings: list[Finding],
    stance: Stance | None = None,
) -> Gate:
    """With a `stance`, a named paper must take a side on a yes/no question."""
    question, paper, best = target.question, target.paper, findings[0]
    keywords, yes_no = is_keywords(question), forms.yes_no_statement(question) is not None
    margin = max(finding.signals["margin"] for finding in findings[:3])
    signals = {
        # The reader was trained on full wh-questions, and says little about other kinds.
        "margin": 0.0 if keywords or yes_no else margin,
        "keywords": float(keywords),
        "sentence_relevance": max(finding.signals["relevance"] for finding in findings),
        "sentence_cosine": best.signals["cosine"],
        "absent_names": float(bool(absent_names(question, paper))),
    }
    if target.matched is not None:
        jargon = [
            word
            for word in content_words(question)
            if not store.frequency(word) and not is_ordinary(models.embedder, word)
        ]
        signals |= {
            **target.matched,
            "yes_no": float(yes_no),
            "unknown_names": float(bool(unknown_names(store, question))),
            "unknown_jargon": float(bool(jargon)),
            # A short, general question comes close to some paper by chance; a detailed one seldom.
            "detail": math.log(min(len(words(question)), _DETAILED_WORDS)),
        }
        return Gate("found", signals)
    if stance:
        bearing = ("sentence_relevance", "sentence_cosine", "absent_names")
        signals = {name: signals[name] for name in bearing} | {
            "aspect_present": overlap(aspect_of(question, paper), full_text(paper)),
            "takes_side": max(stance.signals["most_entails"], stance.signals["most_contradicts"]),
        }
        return Gate("addressed", signals)
    return Gate("stated", signals | _fit_of_answer(target, best))


def _fit_of_answer(target: Target, best: Finding) -> dict[str, float]:
    """Whether the reader's answer is of the kind that the question asks for."""
    question, sentence = target.question, text_of(target.paper, best.span)
    open_ended, numeric = forms.is_open_ended(question), wants_number(question)
    sought = None if open_ended else _SOUGHT.search(aspect_of(question, target.paper))
    present = overlap(sought[1], sentence) if sought else 1.0
    amount = numeric and gives_amount(best.answer)
    adds = stems(best.answer) - stems(question) - _UNSPECIFIC
    return {
        "aspect_in_sentence": best.signals["overlap"],
        "sought_absent": 1 - present,
        "number_missing": float(numeric and not amount),
        "number_of_sought": float(bool(amount and sought and present == 1)),
        "names_answer": float(any(stems(name) & adds for name in names(f"the {best.answer}"))),
        # "Several real-world datasets" does not say which datasets.
        "vague": float(bool(sought) and not numeric and not adds),
        "open_ended": float(open_ended),
    }
