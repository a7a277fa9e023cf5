"""A library's papers as islands of dots: an island for each topic, like topics close together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rag.library.store import Store
from rag.records import Paper
from rag.retrieval.clustering import Matrix, cluster, unit
from rag.retrieval.topic_names import name_groups

_WIDTH, _HEIGHT = 1000, 580
# As many names as the map has room for.
_MOST_TOPICS = 18
# The share of the map that islands cover, and the room that a name takes below each.
_COVER = 0.2
_NAME_WIDTH, _NAME_HEIGHT = 160, 48
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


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
    vectors = unit(vectors - vectors.mean(axis=0))
    groups = cluster(vectors, min(_MOST_TOPICS, math.ceil(math.sqrt(len(papers) / 1.5))))
    spacing = min(14, math.sqrt(_COVER * _WIDTH * _HEIGHT / math.pi / len(papers)))
    radii = spacing * np.sqrt([len(group) + 1 for group in groups])
    centres = _place_islands(np.array([vectors[group].mean(axis=0) for group in groups]), radii)
    names = name_groups([[papers[member] for member in group] for group in groups])
    topics = []
    for group, name, centre, radius in zip(groups, names, centres, radii, strict=True):
        places = (centre + spacing * _place_dots(vectors[group])).round(1).tolist()
        dots = (
            Dot(papers[i].id, papers[i].label, *xy) for i, xy in zip(group, places, strict=True)
        )
        topics.append(Topic(name, float(centre[0]), float(centre[1] + radius + 2), tuple(dots)))
    return TopicMap(tuple(topics), round(1.2 * spacing, 1))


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
    ranks = _flatten(unit(means)).argsort(axis=0).argsort(axis=0)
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
    places: Matrix = np.empty_like(seeds)
    places[_by_columns(_flatten(vectors))] = seeds[_by_columns(seeds)]
    return places


def _by_columns(points: Matrix) -> NDArray[np.intp]:
    column = points[:, 0].argsort().argsort() // math.isqrt(len(points))
    order: NDArray[np.intp] = np.lexsort((points[:, 1], column))
    return order
