"""Running the command line, in this process or in a new one."""

import json
import os
import shutil
from dataclasses import dataclass

import pytest

from rag.cli.main import main

RECORDS = [
    {
        "id": "alpha2021moss",
        "title": "Moss roofs and summer heat",
        "abstract": "Roofs trap heat in cities. We planted moss on 40 roofs. "
        "Moss lowered the indoor temperature by up to 3 degrees.",
        "authors": ["Alpha, A."],
        "year": 2021,
        "venue": "Roofs",
    },
    {
        "id": "beta2023bees",
        "title": "How bees find their way in fog",
        "abstract": "Bees steer by the sun. We tracked 200 bees in fog. They followed hedges home.",
        "authors": ["Beta, B."],
        "year": 2023,
        "venue": "Insects",
    },
]


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)

    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def environment(monkeypatch, settings, tmp_path):
    """The variables of a user with the test models, working in an empty folder."""
    for name in [name for name in os.environ if name.startswith("RAG_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("RAG_HOME", str(settings.home))
    monkeypatch.setenv("RAG_MODELS", str(settings.models))
    monkeypatch.setenv("RAG_LLM", settings.llm)
    monkeypatch.setenv("RAG_LIBRARY", "sample")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rag(environment, capsys):
    def run(*arguments):
        return Outcome(main([str(each) for each in arguments]), *capsys.readouterr())

    return run


@pytest.fixture
def new_user(environment, monkeypatch, tmp_path):
    """No library yet, and two records in refs.jsonl."""
    monkeypatch.setenv("RAG_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("RAG_LIBRARY")
    (tmp_path / "refs.jsonl").write_text("".join(json.dumps(each) + "\n" for each in RECORDS))


@pytest.fixture
def require():
    def check(*programs):
        for program in programs:
            if not shutil.which(program):
                (pytest.fail if os.environ.get("CI") else pytest.skip)(
                    f"{program} is not installed"
                )

    return check
