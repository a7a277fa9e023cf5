import pytest

from rag.answering.compare import compare
from rag.answering.subjects import attribute
from rag.answering.summarize import summarize
from rag.api import final_answer
from rag.errors import UsageError
from rag.records import DEFAULT_COLUMNS, NO_FILTERS, Filters


def test_a_summary_leaves_out_other_topics_and_names_each_paper(store, models):
    answer = final_answer(summarize(store, models, "bees", filters=NO_FILTERS))
    papers = {source.n: source.paper for source in answer.sources}
    assert {paper.key for paper in papers.values()} == {"bee", "pollen"}
    assert {claim.citations[0].source for claim in answer.claims} == set(papers)
    last = None
    for claim in answer.claims:
        label = papers[claim.citations[0].source].label.partition(":")[0]
        goes_on = label == last and "same paper" in claim.text
        assert claim.origin == "quoted" or label in claim.text or goes_on
        last = label


def test_picked_papers_are_grouped_by_theme_with_the_rest_offered(store, models, script):
    script("Everything is wonderful, says the paper.")
    picked = Filters(papers=tuple(paper.id for paper in store.papers()))
    answer = final_answer(summarize(store, models, "", filters=picked, limit=4))
    assert (answer.coverage.shown, answer.coverage.total, len(answer.coverage.rest)) == (4, 6, 2)
    assert {claim.origin for claim in answer.claims} == {"quoted"}
    themes = {answer.sources[c.citations[0].source - 1].paper.key: c.theme for c in answer.claims}
    assert themes["bee"] == themes["pollen"] and len(set(themes.values())) == 2


def test_a_summary_needs_a_topic_or_papers(store, models):
    with pytest.raises(UsageError, match="topic is empty"):
        final_answer(summarize(store, models, " ", filters=NO_FILTERS))


def test_each_cell_cites_its_own_row_or_is_not_stated(store, models):
    papers = [store.find("moss"), store.find("bare")]
    full, bare = compare(store, models, papers, [*DEFAULT_COLUMNS, "How many GPUs does it use?"])
    *cells, gpus = full.cells
    evidence = [papers[0].text[cell.citations[0].start : cell.citations[0].end] for cell in cells]
    assert [text.split()[0] for text in evidence] == ["Existing", "We", "MossNet"]
    assert gpus is None and bare.cells == (None,) * 4


@pytest.mark.parametrize(
    ("key", "sentence", "expected"),
    [
        ("moss", "MossNet is a network.", "MossNet is a network."),
        ("moss", "The error falls.", "In the MossNet paper, the error falls."),
        ("moss", "The authors count moss.", "The MossNet authors count moss."),
        (
            "tea",
            "The authors follow adults.",
            "In “Green tea and sleep in adults”, the authors follow adults.",
        ),
        ("pollen", "The paper studies bees.", "“How bees choose flowers” studies bees."),
    ],
)
def test_a_sentence_is_made_to_name_its_paper(store, key, sentence, expected):
    assert attribute(sentence, store.find(key)) == expected


@pytest.mark.parametrize("noun", ["authors", "paper"])
def test_a_second_sentence_names_its_paper_once(store, noun):
    sentence = attribute(f"The {noun} followed adults.", store.find("tea"), again=True)
    assert sentence == f"The same {noun} followed adults."
