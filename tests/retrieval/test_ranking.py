import pytest

from rag.records import Filters
from rag.retrieval.search import search, similar
from rag.retrieval.spelling import respell
from rag.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("query", "label"),
    [
        ("yoqo", "YOQO"),
        ("equiformerv2 forces", "EquiformerV2"),
        ("jailbreak promts genetic algoritm", "AutoDAN"),
        ('DPZero AND "privacy* NEAR(', "DPZero"),
    ],
)
def test_a_paper_is_found_however_it_is_typed(sample_store, models, query, label):
    best = search(sample_store, models, query, k=1)[0]
    assert best.paper.label == label and best.sentence in split_sentences(best.paper.text)


def test_filters_exclude_even_the_best_match(sample_store, models):
    hits = search(sample_store, models, "EquiformerV2", k=57, filters=Filters(venue="ICML"))
    assert [hit.paper.venue for hit in hits] == ["ICML"] * 19


@pytest.mark.parametrize("text", ["roast chicken in Australia", "AutoGAN", "FlashAttention"])
def test_words_and_names_that_the_library_lacks_are_left_alone(sample_store, models, text):
    assert respell(sample_store, models.embedder, text) == text


def test_a_paper_is_not_similar_to_itself(sample_store):
    paper = sample_store.papers()[0]
    hits = similar(sample_store, paper, k=5)
    assert len(hits) == 5 and paper not in [hit.paper for hit in hits]
