import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from rag.cli.progress import ProgressDisplay
from rag.library.catalog import KEYWORD_TABLES
from rag.records import Progress

PAPER_KEYS = {
    "id",
    "key",
    "title",
    "label",
    "authors",
    "year",
    "venue",
    "doi",
    "url",
    "tags",
    "text",
}


def test_a_new_user_reads_the_sample_and_is_told(rag, new_user):
    listed = rag("list", "--json")
    assert len(listed.json()) == 57
    assert set(listed.json()[0]) == PAPER_KEYS
    assert "sample" in listed.err
    assert rag("list").out.count("(derived label)") == 57


def test_add_show_filter_and_remove(rag, new_user):
    assert rag("add", "refs.jsonl", "--json").json() == {
        "read": 2,
        "added": 2,
        "updated": 0,
        "duplicates": 0,
        "skipped": 0,
        "no_abstract": 0,
        "problems": [],
    }
    assert "2 already there" in rag("add", "refs.jsonl").out
    assert "followed hedges" in rag("show", "beta2023bees").out

    def keys(*flags):
        return [paper["key"] for paper in rag("list", "--json", *flags).json()]

    moss, bees = "alpha2021moss", "beta2023bees"
    assert keys() == keys("--year", "2021..2023") == [moss, bees]
    assert keys("--year", "2021") == keys("--year", "..2022") == keys("--venue", "roofs") == [moss]
    assert keys("--year", "2022..") == keys("--author", "Beta") == keys("--paper", bees) == [bees]
    assert keys("--tag", "none") == []

    assert rag("remove", moss, "unknown").status == 1
    assert keys() == [moss, bees]
    assert "Moss roofs" in rag("remove", moss).out
    assert keys() == [bees]
    sizes = {each["name"]: each["papers"] for each in rag("libraries", "--json").json()}
    assert sizes == {"default": 1, "sample": 57}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["ask", " "], 2, "empty"),
        (["search"], 2, "empty"),
        (["summarize"], 2, "topic"),
        (["check"], 2, "empty"),
        (["add"], 2, "files"),
        (["fly"], 2, "fly"),
        (["list", "--yea", "2020"], 2, "--yea"),
        (["list", "--year", "20x4"], 2, "20x4"),
        (["list", "--year", "2024..2020"], 2, "before"),
        (["search", "bees", "-k", "0"], 2, "'0'"),
        (["ui", "--port", "70000"], 2, "70000"),
        (["ask", "Why?", "--batch", "q.jsonl"], 2, "--batch"),
        (["ask", "Why?", "--output", "a.docx"], 2, ".csv"),
        (["ask", "Why?", "--output", "absent/a.md"], 1, "no folder"),
        (["ask", "Why?", "--paper", "unknown"], 1, "unknown"),
        (["ask", "Why?", "--library", "smaple"], 1, "smaple"),
        (["ask", "Why?", "--offline", "--models", "empty"], 1, "rag models pull"),
        (["ask", "--batch", "absent.jsonl"], 1, "absent.jsonl"),
        (["check", "--file", "absent.md"], 1, "absent.md"),
        (["add", "absent.bib", "--library", "new"], 1, "absent.bib"),
        (["show", "unknown"], 1, "unknown"),
        (["remove", "anything"], 2, "sample"),
    ],
)
def test_a_mistake_gets_one_line(rag, sample_store, arguments, status, cause):
    outcome = rag(*arguments)
    assert (outcome.status, outcome.out) == (status, "")
    (line,) = outcome.err.splitlines()
    assert line.startswith("rag: ") and cause in line


def test_a_mistyped_name_creates_no_library(rag, new_user):
    assert rag("remove", "x", "--library", "typo").status == 1
    assert rag("add", "absent.bib", "--library", "typo").status == 1
    assert [each["name"] for each in rag("libraries", "--json").json()] == ["sample"]


def test_control_characters_never_reach_the_terminal(rag, new_user, monkeypatch):
    hostile = "\x1b[2J\x1b]0;title\x07\x9b31m\u202e"
    record = {"id": f"k{hostile}", "title": f"Clear {hostile} it", "url": f"http://x/{hostile}"}
    Path("odd.jsonl").write_text(json.dumps(record))
    rag("add", "odd.jsonl")
    (paper,) = rag("list", "--json").json()
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = rag("list").out + rag("show", paper["id"]).out + rag("show", hostile).err
    assert shown.count("Clear") == 2
    assert not set(shown) & set("\x1b\x07\x9b\u202e")


def test_models_list_names_the_active_ones(rag):
    active = {
        each["role"]: each for each in rag("models", "list", "--json").json() if each["active"]
    }
    assert active["llm"]["name"] == "smollm2-135m"
    assert all(active[role]["repo"] for role in ("llm", "embedder"))
    assert all(Path(each["path"]).is_file() for each in active.values())


def test_doctor_finds_a_fault_and_mends_it(rag, new_user):
    rag("add", "refs.jsonl")
    (file,) = Path("home/libraries/default").glob("*.sqlite*3")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(
            f"INSERT INTO {KEYWORD_TABLES[0]} ({KEYWORD_TABLES[0]}) VALUES ('delete-all')"
        )
    broken = rag("doctor")
    assert broken.status == 1 and "FAULT" in broken.out and "--repair" in broken.err
    mended = rag("doctor", "--repair", "--json")
    assert mended.status == 0 and mended.json()["ok"]
    assert {"llm", "embedder"} <= set(mended.json()["devices"])


def test_doctor_and_pull_notice_a_changed_model(rag, settings, tmp_path):
    embedder = next(each for each in rag("models", "list", "--json").json() if each["active"])
    copy = tmp_path / "carried" / Path(embedder["path"]).relative_to(settings.models)
    shutil.copytree(Path(embedder["path"]).parent, copy.parent)
    with copy.open("r+b") as file:
        file.write(b"changed")
    for command in (["doctor"], ["models", "pull"]):
        outcome = rag(*command, "--models", "carried", "--offline")
        assert outcome.status == 1 and "checksum" in outcome.err


def test_progress_in_a_log_is_whole_lines_with_time_left(capsys, monkeypatch):
    monkeypatch.setattr("rag.cli.progress._LOG_SECONDS", 0)
    with ProgressDisplay() as show:
        for progress in [Progress("Reading", 0), Progress("Reading", 64)]:
            show(progress)
        for done in (0, 50, 100):
            show(Progress("Importing", done, 100))
    lines = capsys.readouterr().err.split("\n")
    assert lines[0] == "Reading..."
    assert re.fullmatch(r"Importing: 50 of 100 papers, \d\d:\d\d left", lines[-2])
