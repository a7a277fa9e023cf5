"""The map of a library's topics."""

import numpy as np
import pytest

from rag.records import Paper
from rag.retrieval.topics import lay_out, map_topics

SUBJECTS = ("coral reefs", "GNN training", "medieval trade", "sleep apnoea")


def library(size, seed=0):
    """Papers scattered around one vector for each subject."""
    random = np.random.default_rng(seed)
    subjects = random.integers(len(SUBJECTS), size=size)
    vectors = random.normal(size=(len(SUBJECTS), 32))[subjects] + random.normal(size=(size, 32)) / 5
    titles = [f"A study of {SUBJECTS[subject]} ({n})" for n, subject in enumerate(subjects)]
    return [Paper(id=str(n), label=t, title=t, text="") for n, t in enumerate(titles)], vectors


@pytest.mark.parametrize("size", [0, 1, 2, 3, 10, 57, 700, 3000])
def test_every_paper_has_a_place_of_its_own_on_the_map(size):
    papers, vectors = library(size, seed=size)
    atlas = lay_out(papers, vectors)
    on_map = atlas.within(0, 0, atlas.width, atlas.height)
    assert sorted(dot.id for dot in on_map) == sorted(paper.id for paper in papers)
    places = np.array([complex(dot.x, dot.y) for dot in on_map])
    assert (abs(places[:, None] - places) < atlas.dot_size).sum() == size
    assert atlas == lay_out(papers, vectors)


def test_a_topic_holds_one_subject_and_is_named_after_it():
    atlas = lay_out(*library(20))
    assert sorted(topic.name for topic in atlas.topics) == sorted(SUBJECTS)
    assert all(topic.name in dot.label for topic in atlas.topics for dot in topic.dots)


def test_identical_papers_with_no_telling_word_still_make_a_map():
    papers = [Paper(id=str(n), label="On it", title="On it", text="") for n in range(9)]
    atlas = lay_out(papers, np.ones((9, 8)))
    assert [(topic.name, len(topic.dots)) for topic in atlas.topics] == [("On it", 9)]


def test_the_two_pruning_papers_of_the_sample_share_a_topic(sample_store):
    topics = [{dot.label for dot in topic.dots} for topic in map_topics(sample_store).topics]
    assert len(topics) > 3 and any({"DIMAP", "FMP"} <= labels for labels in topics)
