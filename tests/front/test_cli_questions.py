import json
from pathlib import Path

import pytest

QUESTION = "By how much does EquiformerV2 improve forces and energies?"


@pytest.fixture(autouse=True)
def shared_models(monkeypatch, models):
    """Loading five models for each command would take most of these tests' time."""
    monkeypatch.setattr("rag.api.workspace.Models", lambda settings, on_progress: models)


def batch(*lines):
    text = "\r\n".join(each if isinstance(each, str) else json.dumps(each) for each in lines)
    Path("batch.jsonl").write_text(text, encoding="utf-8-sig")
    return ("--batch", "batch.jsonl")


def cited(result, citation):
    (source,) = (each for each in result["sources"] if each["n"] == citation["source"])
    return source["text"][citation["start"] : citation["end"]]


def test_search_ranks_papers_with_their_best_sentence(rag):
    result = rag("search", "EquiformerV2", "forces", "-k", "3", "--json").json()
    assert result["query"] == "EquiformerV2 forces" and result["seconds"] > 0
    assert len(result["hits"]) == 3
    best = result["hits"][0]
    assert best["label"] == "EquiformerV2" and best["score"] >= result["hits"][1]["score"]
    shown = rag("search", "EquiformerV2 forces", "--year", "2024", "--output", "hits.ris")
    assert best["text"][best["sentence"]["start"] : best["sentence"]["end"]] in shown.out
    assert "Searching 57 papers in 'sample' (in 2024)" in shown.err
    assert Path("hits.ris").read_text().count("ER  -") == 10


def test_ask_prints_the_promised_shape(rag):
    answer = rag("ask", QUESTION, "--json").json()
    assert (answer["question"], answer["status"], answer["verdict"]) == (QUESTION, "answered", None)
    assert 0 < answer["seconds"]["evidence"] <= answer["seconds"]["first_claim"]
    claim = answer["claims"][0]
    assert claim["origin"] in ("generated", "quoted")
    assert "9%" in " ".join(cited(answer, each) for each in claim["citations"])


def test_ask_shows_sources_before_sentences_and_exports(rag):
    shown = rag("ask", QUESTION, "--output", "answer.tex").out
    assert shown.index("[1] EquiformerV2 (derived label)") < shown.index("9%")
    assert "verified" not in shown.lower()
    key = Path("answer.bib").read_text().split("{")[1].split(",")[0]
    assert rf"\cite{{{key}}}" in Path("answer.tex").read_text()


def test_a_declined_question_is_a_success_that_says_why(rag):
    message = rag("ask", "What is the capital of Peru?", "--json").json()["message"]
    shown = rag("ask", "What is the capital of Peru?")
    assert shown.status == 0 and message in shown.out


def test_bad_lines_of_a_batch_cost_only_their_own_results(rag):
    outcome = rag(
        "ask",
        *batch(
            {"id": "empty", "question": " "},
            '{"id": "cut", "quest',
            "",
            [1],
            {"id": "history", "question": "Why?", "history": "a string"},
            {"id": "long", "question": "Why is it so? " * 5000},
            {"id": 7, "question": "How many papers are there?", "answer": "ignored\u2028"},
        ),
    )
    results = outcome.lines()
    assert [each["id"] for each in results] == ["empty", None, None, "history", "long", 7]
    assert all("error" in each for each in results[:4])
    assert "57" in results[-1]["claims"][0]["text"]
    assert outcome.status == 1 and "Line 2 of the batch: It is not valid JSON" in outcome.err


def test_search_and_check_take_batches(rag):
    (found,) = rag("search", *batch({"id": "q", "query": "EquiformerV2"})).lines()
    assert (found["id"], found["hits"][0]["label"]) == ("q", "EquiformerV2")
    (check,) = rag("check", *batch({"id": "c", "claim": "Penguins can fly to Mars."})).lines()
    assert (check["id"], check["verdict"]) == ("c", "not_stated")


def test_check_reads_a_draft_from_a_file(rag):
    draft = "EquiformerV2 improves on forces by up to 9%. Café owners like it \\cite{nobody}."
    Path("draft.tex").write_text(draft, encoding="utf-16")
    true, unknown = rag("check", "--file", "draft.tex", "--json").json()
    assert true["verdict"] == "supported" and "9%" in cited(true, true["citations"][0])
    assert unknown["unknown_keys"] == ["nobody"] and "Café" in unknown["claim"]
    assert "2 sentences checked: 1 supported, 1 not stated." in rag("check", draft).out


def test_summarize_and_compare_chosen_papers(rag):
    ids = [hit["id"] for hit in rag("search", "graphs", "-k", "2", "--json").json()["hits"]]
    summary = rag("summarize", "--paper", ids[0], "--json").json()
    assert summary["claims"] and [each["id"] for each in summary["sources"]] == ids[:1]
    column = "What is proposed?"
    table = rag("compare", *ids, "--column", column, "--json", "--output", "table.csv").json()
    assert table["columns"] == [column]
    assert [(row["source"]["id"], len(row["cells"])) for row in table["rows"]] == [
        (each, 1) for each in ids
    ]
    assert len(Path("table.csv").read_text().splitlines()) == 3
