import random
from dataclasses import replace

import pytest
from scripted import made_up, prose, record

from rag.library.importing import add
from rag.records import Filters, Problem

TEXT = "We measure how 3 kinds of moss take up water, and find a 40% gain in shade."
OTHER_TEXT = "Lichens on granite grow slowly, and this survey dates them by their radius."
TITLE = "Water uptake of mosses in deep shade"
CITED = {"title": TITLE, "year": 2020, "authors": ("Ada van Exämple", "B. Sample")}
EDITORIAL = {"title": "Editorial", "year": 2020, "authors": ("Ada Example",)}
PLACEHOLDER = "An abstract is not available for this content, so a preview has been provided."

SAME = {
    "doi in any case": ({"doi": "10.1/AB", "title": TITLE}, {"doi": "10.1/ab", "text": TEXT}),
    "arxiv versions": (
        {"arxiv_id": "2401.00001v1", "text": TEXT},
        {"arxiv_id": "2401.00001v3", "text": OTHER_TEXT},
    ),
    "arxiv id within a doi": (
        {"arxiv_id": "2401.00001", "title": TITLE},
        {"doi": "10.48550/arXiv.2401.00001", "title": TITLE},
    ),
    "abstract's letters": ({"text": TEXT}, {"text": TEXT.upper().replace(" ", " - ")}),
    "surname first": (CITED, {**CITED, "title": TITLE.upper(), "authors": ("van Example, A.",)}),
    "initials last": (CITED, {**CITED, "authors": ("van Example AB",)}),
    "revised abstract": ({**CITED, "text": TEXT}, {**CITED, "text": OTHER_TEXT}),
    "subtitle dropped": (
        {"doi": "10.1/a", "title": f"{TITLE}: a survey of three northern forests"},
        {"doi": "10.1/a", "title": TITLE},
    ),
    "spelling": (
        {"doi": "10.1/a", "title": "Modelling tumour behaviour"},
        {"doi": "10.1/a", "title": "Modeling tumor behavior"},
    ),
}
DIFFERENT = {
    "dois": ({"doi": "10.1/a", "text": TEXT, **CITED}, {"doi": "10.1/b", "text": TEXT, **CITED}),
    "arxiv ids": ({"arxiv_id": "2401.1", "text": TEXT}, {"arxiv_id": "2401.2", "text": TEXT}),
    "titles, one abstract": ({"title": TITLE, "text": TEXT}, {"title": "Lichens", "text": TEXT}),
    "titles, one doi": ({"title": TITLE, "doi": "10.1/a"}, {"title": "Lichens", "doi": "10.1/a"}),
    "parts": ({"title": f"{TITLE} I", "text": TEXT}, {"title": f"{TITLE} II", "text": TEXT}),
    "a digit": ({"text": TEXT}, {"text": TEXT.replace("40", "41")}),
    "years": (CITED, {**CITED, "year": 2021}),
    "first authors": (CITED, {**CITED, "authors": ("B. Sample", "Ada van Exämple")}),
    "no year": ({**CITED, "year": None}, {**CITED, "year": None, "key": "b"}),
    "no author": ({**CITED, "authors": ()}, {**CITED, "authors": (), "key": "b"}),
    "bare editorials": ({"title": "Editorial"}, {"title": "Editorial"}),
    "one editor's editorials": ({**EDITORIAL, "text": TEXT}, {**EDITORIAL, "text": OTHER_TEXT}),
    "placeholder": ({"text": PLACEHOLDER, "year": 2020}, {"text": PLACEHOLDER, "year": 2021}),
    "one key": ({"key": "a", "text": TEXT}, {"key": "a", "text": OTHER_TEXT}),
    "other scripts": ({"title": "苔の吸水", "text": TEXT}, {"title": "地衣類の成長", "text": TEXT}),
}
CASES = [pytest.param(*pair, 1, id=f"same: {name}") for name, pair in SAME.items()] + [
    pytest.param(*pair, 2, id=f"different: {name}") for name, pair in DIFFERENT.items()
]


@pytest.mark.parametrize(("one", "other", "papers"), CASES)
def test_when_two_records_are_one_paper(store, one, other, papers):
    records = [record("line 1", **one), record("line 2", **other)]
    first = add(store, records)
    assert len(first.added) == store.count() == papers
    assert len(add(store, records).duplicates) == 2


def test_a_merged_paper_keeps_its_id_and_gains_what_it_lacked(store):
    (paper_id,) = add(store, [record(key="first", text=TEXT, year=2019, tags=("moss",))]).added
    later = record(key="second", text=TEXT + "!", doi="10.1/a", tags=("Moss", "shade"), **CITED)

    assert add(store, [later]).updated == (paper_id,)

    (paper,) = store.papers(Filters(author="example", tag="shade"))
    assert (paper.id, paper.key, paper.text, paper.year) == (paper_id, "first", TEXT, 2019)
    assert (paper.label, paper.doi, paper.tags) == (TITLE, "10.1/a", ("moss", "shade"))
    assert store.find("first") == store.find("second") == store.find("SECOND") == paper
    assert store.frequency("uptake") == 1
    assert store.embedder.embedded[-1] == f"{TITLE}. {TEXT}"
    assert len(store.vectors([paper_id])[paper_id]) == 1


def test_a_real_abstract_replaces_a_placeholder(store):
    add(store, [record(doi="10.1/a", text=PLACEHOLDER), record(doi="10.1/a", text=TEXT)])
    assert [paper.text for paper in store.papers()] == [TEXT]
    assert store.frequency("preview") == 0


def test_a_title_alone_is_kept_found_and_counted(store):
    receipt = add(store, [record(title=TITLE), record("line 2"), Problem("a.bib", "line 3", "cut")])
    assert receipt.no_abstract == receipt.added
    assert [(p.where, p.reason) for p in receipt.problems] == [
        ("line 2", "no title and no abstract"),
        ("line 3", "cut"),
    ]
    assert store.keyword_search(["mosses"], k=5)[0][0] == receipt.added[0]
    hit = store.vector_search(store.embedder.embed_query(TITLE), k=5)
    assert hit == [(receipt.added[0], pytest.approx(1, abs=1e-4))]


def test_an_id_comes_from_content_not_from_order_or_file(open_library):
    records = made_up(20)
    forwards = add(open_library("a"), records).added
    backwards = add(open_library("b"), [replace(r, file="b.ris") for r in records[::-1]]).added
    assert forwards == backwards[::-1]


def overlapping(rng, count):
    """Records drawn from few values, so that they match and conflict in every way."""
    choices = {
        "key": [None, *"abcdef"],
        "title": [None, None, "Editorial", TITLE, "Lichens", "Ferns of the coast"],
        "text": ["", "", PLACEHOLDER, *(prose(rng, rng.randint(1, 20)) for _ in range(8))],
        "doi": [None] * 8 + [f"10.1/{n}" for n in range(6)],
        "arxiv_id": [None] * 8 + ["2401.1", "2401.2"],
        "year": [None, 2020, 2021],
        "authors": [(), ("A. Example",), ("Sample, B.",)],
        "tags": [(), ("x",), ("X", "y")],
    }
    return [
        record(f"line {n}", **{field: rng.choice(values) for field, values in choices.items()})
        if rng.random() < 0.9
        else Problem("made-up.jsonl", f"line {n}", "broken")
        for n in range(count)
    ]


@pytest.mark.parametrize("seed", range(8))
def test_receipts_add_up_and_import_is_idempotent(store, seed):
    rng = random.Random(seed)
    items = overlapping(rng, 300)

    receipt = add(store, items)

    papers, version = store.papers(), store.version()
    assert receipt.read == len(items)
    assert receipt.added == tuple(paper.id for paper in papers)
    assert receipt.updated and receipt.duplicates
    assert {*receipt.updated, *receipt.duplicates} <= set(receipt.added)
    assert {paper.id for paper in papers if not paper.text} <= set(receipt.no_abstract)
    store.embedder.embedded.clear()
    rng.shuffle(items)

    again = add(store, items)

    assert len(again.duplicates) + len(again.problems) == len(items)
    assert (store.papers(), store.version(), store.embedder.embedded) == (papers, version, [])


@pytest.mark.parametrize("seed", range(4))
def test_offsets_point_at_the_text_that_was_embedded(store, seed):
    rng = random.Random(seed)
    titles = [None, "Short", prose(rng, 10)]
    add(store, [record(title=rng.choice(titles), text=prose(rng, n)) for n in range(1, 30)])

    embedded = store.embedder.embedded
    assert max(store.embedder.count_tokens(embedded)) <= store.embedder.max_tokens
    sql = "SELECT start, end FROM passages JOIN papers ON n = paper WHERE papers.id = ? ORDER BY 1"
    for paper in store.papers():
        pieces = [paper.text[start:end] for start, end in store.database.rows(sql, [paper.id])]
        assert " ".join(pieces) == paper.text
        for piece, vector in zip(pieces, store.vectors([paper.id])[paper.id], strict=True):
            (whole,) = [text for text in embedded if text.endswith(piece)]
            assert whole.startswith((paper.title or piece)[:5])
            assert vector @ store.embedder.embed_query(whole) == pytest.approx(1, abs=1e-5)
