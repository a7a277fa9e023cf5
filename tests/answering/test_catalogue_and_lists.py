import pytest

from rag.answering.catalogue import wanted_fields
from rag.records import Filters


def said(answer):
    return " ".join(claim.text for claim in answer.claims)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many papers are there?", "holds 6 papers"),
        ("How many papers since 2020 does the library hold?", "2 papers"),
        ("How many ROOF papers do I have?", "1 paper "),
        ("How many papers does Bo Beta have in the library?", "2 papers"),
        ("How many papers are from 1990?", "0 papers"),
        ("What is the number of ROOF papers in this library?", "1 paper "),
        ("Count the papers since 2020", "2 papers"),
        ("Total number of papers?", "holds 6 papers"),
        ("Who wrote MossNet?", "Ada Alpha, Bo Beta and Cy Gamma"),
        ("Who are the authors of the paper on green tea?", "Di Delta and Ed Epsilon"),
        ("In which year and at which venue did BeeTrack appear?", "2023 and appeared at BUGS"),
        ("Which author has the most papers?", "Bo Beta (2)"),
        ("List all papers", "A Census of Lighthouse Keepers"),
    ],
)
def test_the_catalogue_answers_without_the_model(ask, script, question, expected):
    prompts = script("There are 3 papers.")
    answer = ask(question)
    assert expected in said(answer) and not prompts
    assert {claim.origin for claim in answer.claims} == {"catalog"}


@pytest.mark.parametrize(
    ("question", "fields"),
    [
        ("When and where was the paper on clustering hive data published?", ["year", "venue"]),
        ("Where was Data2Moss published?", ["venue"]),
        ("Where was the training data of MossNet published?", []),
        ("Where is MossNet's code published?", []),
    ],
)
def test_where_asks_for_the_venue_unless_of_code_or_data(question, fields):
    assert wanted_fields(question) == fields


def test_missing_metadata_is_not_invented(ask):
    answer = ask("Who wrote KilnBot?")
    assert answer.status == "not_stated" and "no authors" in answer.message


def test_a_list_has_a_line_for_each_paper_and_states_its_coverage(ask):
    answer = ask("Which papers are about bees?")
    assert {source.paper.key for source in answer.sources} == {"bee", "pollen"}
    assert [claim.citations[0].source for claim in answer.claims] == [1, 2]
    assert (answer.coverage.shown, answer.coverage.total, answer.coverage.exact) == (2, 2, True)


def test_filters_in_the_question_are_applied_and_shown(ask):
    answer = ask("Which papers since 2020 are about bees?")
    assert answer.filters == Filters(year_from=2020)
    assert [source.paper.key for source in answer.sources] == ["bee"]


def test_one_fact_is_taken_from_each_picked_paper(ask, store):
    picked = Filters(papers=tuple(store.find(key).id for key in ("moss", "bee", "pollen")))
    answer = ask("Which dataset was each evaluated on?", filters=picked)
    assert "RoofSet" in said(answer) and "HiveScan" in said(answer)
    assert "How bees choose flowers" in answer.message
