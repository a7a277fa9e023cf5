"""A library's papers as islands of dots: an island for each topic, like topics close together."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rag.library.store import Store
from rag.records import Paper
from rag.text.words import STOP_WORDS, WORD, is_coined, stems

Matrix = NDArray[np.floating]

_WIDTH, _HEIGHT = 1000, 580
# As many names as the map has room for.
_MOST_TOPICS = 18
# The share of the map that islands cover, and the room that a name takes below each.
_COVER = 0.2
_NAME_WIDTH, _NAME_HEIGHT = 160, 48
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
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


class Dot(NamedTuple):
    id: str
    label: str
    x: float
    y: float


@dataclass(frozen=True)
class Topic:
    """`dots` has the most typical paper first. The name belongs below (`x`, `bottom`)."""

    name: str
    x: float
    bottom: float
    dots: tuple[Dot, ...]


@dataclass(frozen=True)
class TopicMap:
    topics: tuple[Topic, ...]
    dot_size: float
    width: int = _WIDTH
    height: int = _HEIGHT

    @property
    def dots(self) -> tuple[Dot, ...]:
        return tuple(dot for topic in self.topics for dot in topic.dots)

    def within(self, left: float, top: float, right: float, bottom: float) -> tuple[Dot, ...]:
        return tuple(dot for dot in self.dots if left <= dot.x <= right and top <= dot.y <= bottom)


def map_topics(store: Store) -> TopicMap:
    papers = store.papers()
    passages = store.vectors(paper.id for paper in papers)
    papers = [paper for paper in papers if paper.id in passages]
    return lay_out(papers, np.array([passages[paper.id].mean(axis=0) for paper in papers]))


def lay_out(papers: Sequence[Paper], vectors: Matrix) -> TopicMap:
    """The map of these papers, each with its row of `vectors`. The same input, the same map."""
    if not papers:
        return TopicMap((), 0)
    # What all the papers share says nothing about their topics.
    vectors = _unit(vectors - vectors.mean(axis=0))
    groups = _cluster(vectors, min(_MOST_TOPICS, math.ceil(math.sqrt(len(papers) / 1.5))))
    spacing = min(14, math.sqrt(_COVER * _WIDTH * _HEIGHT / math.pi / len(papers)))
    radii = spacing * np.sqrt([len(group) + 1 for group in groups])
    centres = _place_islands(np.array([vectors[group].mean(axis=0) for group in groups]), radii)
    names = _name([[papers[member] for member in group] for group in groups])
    topics = []
    for group, name, centre, radius in zip(groups, names, centres, radii, strict=True):
        places = (centre + spacing * _place_dots(vectors[group])).round(1).tolist()
        dots = (
            Dot(papers[i].id, papers[i].label, *xy) for i, xy in zip(group, places, strict=True)
        )
        topics.append(Topic(name, float(centre[0]), float(centre[1] + radius + 2), tuple(dots)))
    return TopicMap(tuple(topics), round(1.2 * spacing, 1))


def _unit(rows: Matrix) -> Matrix:
    unit: Matrix = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return unit


def _cluster(vectors: Matrix, count: int) -> list[NDArray[np.intp]]:
    """Spherical k-means, merged down from twice the centres, so that one start will do.

    Gives the row numbers of each group, largest group first and most typical row first.
    """
    starts = np.random.default_rng(0).permutation(len(vectors))[: 2 * count]
    sums = _settle(vectors, vectors[starts])
    while len(sums) > count:
        # A sum's length is its group's total cosine to its centre: merge where least is lost.
        lengths = np.linalg.norm(sums, axis=1)
        loss = lengths[:, None] + lengths - np.linalg.norm(sums[:, None] + sums, axis=2)
        np.fill_diagonal(loss, np.inf)
        kept, merged = np.unravel_index(loss.argmin(), loss.shape)
        sums[kept] += sums[merged]
        sums = np.delete(sums, merged, axis=0)
    cosines = vectors @ _unit(_settle(vectors, sums)).T
    order = np.argsort(-cosines.max(axis=1), kind="stable")
    nearest = cosines.argmax(axis=1)[order]
    return sorted((order[nearest == group] for group in np.unique(nearest)), key=len, reverse=True)


def _settle(vectors: Matrix, sums: Matrix) -> Matrix:
    for _ in range(15):
        nearest = (vectors @ _unit(sums).T).argmax(axis=1)
        sums = np.array([vectors[nearest == group].sum(axis=0) for group in np.unique(nearest)])
    return sums


def _flatten(rows: Matrix) -> Matrix:
    """The rows' first two principal components, by subspace iteration."""
    rows = rows - rows.mean(axis=0)
    axes = np.random.default_rng(0).normal(size=(rows.shape[1], 2))
    for _ in range(10):
        axes = np.linalg.qr(rows.T @ (rows @ axes)).Q
    flat: Matrix = rows @ axes
    return flat


def _place_islands(means: Matrix, radii: Matrix) -> Matrix:
    """Start from the topics' likeness, then push apart the islands and names that overlap."""
    halves = np.column_stack([np.maximum(radii + 4, _NAME_WIDTH / 2), radii + _NAME_HEIGHT / 2])
    low, high = halves + 8, np.array([_WIDTH, _HEIGHT]) - halves - 8
    ranks = _flatten(_unit(means)).argsort(axis=0).argsort(axis=0)
    centres = low + (high - low) * (ranks + 0.5) / len(means)
    for _ in range(400):
        apart = centres[:, None] - centres
        overlap = halves[:, None] + halves - np.abs(apart)
        depth = np.maximum(overlap.min(axis=2, keepdims=True), 0)
        heading = apart / np.maximum(np.linalg.norm(apart, axis=2, keepdims=True), 1e-9)
        centres = np.clip(centres + (depth * heading).sum(axis=1) / 2, low, high)
    placed: Matrix = centres - [0, _NAME_HEIGHT / 2 - 4]
    return placed


def _place_dots(vectors: Matrix) -> Matrix:
    """Evenly over a disc, as a sunflower's seeds are, with like papers in nearby places."""
    steps = np.arange(len(vectors))
    turns = steps * _GOLDEN_ANGLE
    seeds = np.sqrt(steps + 0.5)[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
    places = np.empty_like(seeds)
    places[_by_columns(_flatten(vectors))] = seeds[_by_columns(seeds)]
    return places


def _by_columns(points: Matrix) -> NDArray[np.intp]:
    column = points[:, 0].argsort().argsort() // math.isqrt(len(points))
    order: NDArray[np.intp] = np.lexsort((points[:, 1], column))
    return order


def _name(groups: Sequence[Sequence[Paper]]) -> list[str]:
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
    """Runs of up to three telling words of the title, or of the abstract if there is no title."""
    terms: set[str] = set()
    run: list[str] = []
    for token in _TOKEN.findall(paper.title or paper.text):
        word = _spelling(token)
        run = [*run[-2:], word] if word else []
        terms.update(" ".join(run[start:]) for start in range(len(run)))
    return terms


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
