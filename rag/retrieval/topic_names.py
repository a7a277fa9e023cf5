"""Names for groups of papers, from the words that set each apart."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rag.records import Paper
from rag.text.naming import full_text, short_name
from rag.text.words import STOP_WORDS, WORD, is_coined, stems

# A word, or a mark that ends a run of words.
_TOKEN = re.compile(rf"{WORD.pattern}|\S")
# A phrase is rarer than its words but makes the better name.
_PHRASE_BONUS = 0.5
# Words of any abstract, which in a small library gather in one topic by chance.
_FILLERS = frozenset(
    re.findall(
        r"\w+",
        """additionally approach based demonstrate existing finally first further furthermore
        however introduce method methods moreover new novel often paper present propose proposed
        recent results show specifically study towards two use used using various well work""",
    )
)


def name_groups(groups: Sequence[Sequence[Paper]]) -> list[str]:
    """For each group, the two terms that are both common in it and rare outside it."""
    counts = [Counter(term for paper in group for term in _terms(paper)) for group in groups]
    overall: Counter[str] = sum(counts, Counter())
    total = sum(map(len, groups))
    names = []
    for group, count in zip(groups, counts, strict=True):
        scores = {
            term: (here - 0.9)
            * math.log(1.01 * here * total / len(group) / overall[term])
            * (1 + _PHRASE_BONUS * term.count(" "))
            for term, here in count.items()
        }
        ranked = sorted(scores, key=lambda term: (-scores[term], term))
        terms: list[str] = []
        for term in ranked:
            if _roots(term).isdisjoint(_roots(" ".join(terms))):
                terms.append(_usual_phrase(term, count))
            if len(terms) == 2:
                break
        names.append(", ".join(terms) or group[0].label)
    return names


def _usual_phrase(term: str, count: Counter[str]) -> str:
    """The longest phrase that the term is mostly part of: "diffusion models" for "diffusion"."""
    usual = (
        phrase
        for phrase, papers in count.items()
        if 2 * papers > count[term] and f" {term} " in f" {phrase} "
    )
    return max(usual, key=lambda phrase: (phrase.count(" "), count[phrase], phrase))


def _terms(paper: Paper) -> set[str]:
    """The runs in the title, or in the abstract if there is no title."""
    return set(_runs(paper.title or paper.text))


def _runs(text: str) -> Iterator[str]:
    """Runs of up to three telling words."""
    run: list[str] = []
    for token in _TOKEN.findall(text):
        word = _spelling(token)
        run = [*run[-2:], word] if word else []
        yield from (" ".join(run[start:]) for start in range(len(run)))


@lru_cache(maxsize=50_000)
def _spelling(token: str) -> str | None:
    """In lower case unless it is a name such as "GNN"; `None` if it could not name a topic."""
    word = token.lower()
    if len(word) < 2 or word.isdigit() or word in STOP_WORDS or word in _FILLERS:
        return None
    return token if is_coined(token) else word


def _roots(term: str) -> set[str]:
    """Loose enough that "optimal" and "optimization" count as one word."""
    return {word[:5] for word in stems(term)}


def commonest_phrase(papers: Sequence[Paper]) -> str | None:
    """The phrase of two or three words that most of the papers use, if two do."""
    counts = Counter(term for paper in papers for term in sorted(_terms(paper)) if " " in term)
    return next((_usual_phrase(term, counts) for term, n in counts.most_common(1) if n > 1), None)


def key_phrase(paper: Paper) -> str | None:
    """The phrase that an abstract repeats most."""
    counts = _phrases(paper)
    return next((_usual_phrase(run, counts) for run, n in counts.most_common(1) if n > 1), None)


def name_theme(group: Sequence[Paper], others: Sequence[Paper]) -> str:
    """A phrase that most of a few papers share and the others do not, or else each one's own."""
    each = [_phrases(paper) for paper in group]
    uses: Counter[str] = sum(each, Counter())
    here = Counter(phrase for counts in each for phrase in counts)
    elsewhere = Counter(phrase for paper in others for phrase in _phrases(paper))
    shared = [
        phrase
        for phrase, papers in here.items()
        if 2 * papers > len(group) and uses[phrase] > papers + 1 > 2 * elsewhere[phrase] + 1
    ]
    if shared:
        return _usual_phrase(max(shared, key=uses.__getitem__), uses)
    own = [key_phrase(paper) or short_name(paper) for paper in group]
    return ", ".join(list(dict.fromkeys(filter(None, own)))[:3]) or group[0].label


def _phrases(paper: Paper) -> Counter[str]:
    return Counter(run for run in _runs(full_text(paper)) if " " in run)
