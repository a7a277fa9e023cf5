import re
import runpy
from pathlib import Path

import pytest

import rag

ROOT = Path(__file__).parents[2]


def test_the_command_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "cli_reference.py"))

    def words(text):
        """Versions of Python break and punctuate argparse's lines differently."""
        return re.findall(r"[\w.-]+", text)

    current = script["PAGE"].read_text(encoding="utf-8")
    assert words(current) == words(script["reference"]()), "run scripts/cli_reference.py"


def test_the_examples_of_the_python_api_run(new_user, monkeypatch, models, capsys):
    monkeypatch.setattr("rag.api.workspace.Models", lambda settings, on_progress: models)
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    printed = capsys.readouterr().out
    assert "9%" in printed and "supported" in printed and "Moss roofs and summer heat" in printed
    assert "There is no library" in printed
    assert isinstance(names["answer"], rag.Answer)
    assert "<mark>" in names["answer"]._repr_html_()
    assert names["summary"].claims


def test_the_public_names_stay():
    assert all(getattr(rag, name) for name in ("Answer", "Filters", "Library", "RagError"))
    with pytest.raises(AttributeError):
        rag.Workspace  # noqa: B018


def test_links_between_pages_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    ]
    assert links and [link for link in links if not link.exists()] == []
