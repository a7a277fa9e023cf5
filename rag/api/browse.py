"""What only the app needs: whole-library views, kept until the library changes."""

from dataclasses import dataclass
from functools import lru_cache

from rag.api.workspace import Workspace
from rag.library.locations import DEFAULT, SAMPLE
from rag.library.store import Store
from rag.records import Filters
from rag.retrieval.topics import Dot, TopicMap, map_topics

__all__ = [
    "DEFAULT",
    "SAMPLE",
    "Dot",
    "Overview",
    "TopicMap",
    "matching_ids",
    "overview",
    "topic_map",
]


@dataclass(frozen=True)
class Overview:
    """A library's size, the values that its filters can take, and questions that suit it."""

    papers: int
    years: dict[int, int]
    venues: tuple[str, ...]
    tags: tuple[str, ...]
    examples: tuple[str, ...]


def overview(workspace: Workspace) -> Overview:
    return _overview(workspace, workspace.version())


def matching_ids(workspace: Workspace, filters: Filters) -> tuple[str, ...]:
    """The latest addition first."""
    return _matching_ids(workspace.store, filters, workspace.version())


def topic_map(workspace: Workspace) -> TopicMap:
    return _topic_map(workspace.store, workspace.version())


# Each takes the library's version only so that a change misses the cache.


@lru_cache(maxsize=4)
def _overview(workspace: Workspace, version: int) -> Overview:
    return Overview(
        workspace.count(),
        workspace.years(),
        tuple(workspace.venues()),
        tuple(workspace.tags()),
        tuple(workspace.example_questions()),
    )


@lru_cache(maxsize=16)
def _matching_ids(store: Store, filters: Filters, version: int) -> tuple[str, ...]:
    return tuple(paper.id for paper in reversed(store.papers(filters)))


@lru_cache(maxsize=2)
def _topic_map(store: Store, version: int) -> TopicMap:
    return map_topics(store)
