import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scripted import WordEmbedder, made_up, prose, record

from rag.errors import UsageError
from rag.library.importing import add
from rag.library.store import Store
from rag.records import NO_FILTERS, Filters


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """More passages than Chroma takes in one write, some papers having many."""
    store = Store.open(tmp_path_factory.mktemp("large"), WordEmbedder(), create=True)
    rng = random.Random(1)
    long = [record(f"row {n}", text=prose(rng, 60), year=1990) for n in range(60)]
    add(store, made_up(5500) + long)
    yield store
    store.close()


@pytest.fixture
def people(store):
    add(
        store,
        [
            record(title="Moss one", authors=("He, Jingrui",), venue="Écologie", year=2019),
            record(title="Moss two", authors=("Bo Chen", "Zoë Sørensen"), tags=("To Réad",)),
            record(title="Moss three", authors=("Jingrui Li", "Al He"), year=2021),
            record(title="Moss four", authors=("Jingrui He",), venue="ECOLOGIE", year=2022),
        ],
    )
    return store


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(author="Jingrui He"), "one four"),
        (Filters(author="he"), "one three four"),
        (Filters(author="sorensen, ZOE"), "two"),
        (Filters(author="%"), ""),
        (Filters(venue="ecologie"), "one four"),
        (Filters(venue="eco"), ""),
        (Filters(tag="to read"), "two"),
        (Filters(year_from=2021), "three four"),
        (Filters(year_to=2021, author="He"), "one three"),
        (Filters(papers=("' OR 1 --",)), ""),
    ],
)
def test_every_kind_of_reading_obeys_a_filter(people, filters, expected):
    papers = people.papers(filters)
    ids = {paper.id for paper in papers}
    query = people.embedder.embed_query("moss")
    assert [paper.label.split()[1] for paper in papers] == expected.split()
    assert people.count(filters) == len(ids)
    assert set(dict(people.keyword_search(["moss"], k=9, filters=filters))) == ids
    assert set(dict(people.vector_search(query, k=9, filters=filters))) == ids


@pytest.mark.parametrize("filters", [Filters(year_to=10**30), Filters(venue="caf\udce9")])
def test_a_filter_that_sqlite_cannot_hold_is_wrong_usage(store, filters):
    with pytest.raises(UsageError):
        store.papers(filters)


def test_counts_agree_with_filters_across_spellings(people):
    assert people.venues() == {"ECOLOGIE": 2}
    assert people.authors()["He, Jingrui"] == 2
    assert people.tags() == {"To Réad": 1}
    assert people.years() == {2019: 1, 2021: 1, 2022: 1}


def test_keywords_are_stemmed_and_never_syntax(store):
    texts = ["Vaccines against COVID-19 protect adults.", "Adults protect naïve children well."]
    first, second = add(store, [record(text=text) for text in texts]).added
    assert [i for i, _ in store.keyword_search(["vaccine", "adult"], k=5)] == [first, second]
    assert [i for i, _ in store.keyword_search(["adults protect"], k=5)] == [second]
    awkward = ["COVID-19", '"', "?", "", "NEAR(", "title:x", "a\0b", "*", "AND"]
    assert [i for i, _ in store.keyword_search(awkward, k=5)] == [first]
    assert (store.frequency("protecting"), store.frequency("protect adults")) == (2, 1)
    assert {"vaccines", "naive"} <= set(store.words())
    assert [paper.id for paper in store.get([second, "unknown", first])] == [second, first]


@pytest.mark.parametrize(
    "filters",
    [NO_FILTERS, Filters(venue="Common"), Filters(year_to=2003), Filters(venue="Rare")],
    ids=["none", "most", "a fifth", "few"],
)
def test_vector_search_agrees_with_exact_search(large, filters):
    vectors = large.vectors(paper.id for paper in large.papers(filters))
    owners = np.array([paper for paper, rows in vectors.items() for _ in rows])
    rows, rng, agreed = np.concatenate(list(vectors.values())), random.Random(2), 0
    for _ in range(30):
        query = large.embedder.embed_query(prose(rng, 1))
        exact = list(dict.fromkeys(owners[np.argsort(-(rows @ query))[:200]]))[:10]
        found = dict(large.vector_search(query, k=10, filters=filters))
        assert len(found) == 10
        assert found == pytest.approx({p: (vectors[p] @ query).max() for p in found}, abs=1e-4)
        agreed += len(found.keys() & exact)
    assert agreed / 300 >= 0.98


def test_a_search_fills_k_when_the_nearest_papers_are_all_excluded(store):
    rng = random.Random(3)
    near = [record(title=f"moss moss moss {n}", year=1999) for n in range(400)]
    add(store, near + [record(text=prose(rng, 2), year=2020) for _ in range(400)])
    query, recent = store.embedder.embed_query("moss"), Filters(year_from=2020)
    found = store.get(dict(store.vector_search(query, k=5, filters=recent)))
    assert [paper.year for paper in found] == [2020] * 5


def test_threads_search_while_one_imports(store):
    add(store, made_up(50))
    query = store.embedder.embed_query("balk")
    with ThreadPoolExecutor(4) as pool:
        importing = pool.submit(add, store, made_up(800, seed=1))
        found = list(pool.map(lambda _: store.vector_search(query, k=10), range(40)))
    assert len(importing.result().added) == 800
    assert {len(hits) for hits in found} == {10}
