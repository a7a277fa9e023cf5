import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from scripted import WordEmbedder, made_up, unfound

from rag.errors import RagError, UsageError
from rag.library.importing import add
from rag.library.locations import list_libraries, open_store
from rag.settings import Settings


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Settings(home=tmp_path / "home", models=tmp_path / "models")


def visit(home, library=None, adding=None):
    """The name, size and notice of the library that opens."""
    opened = open_store(replace(home, library=library), WordEmbedder(), writing=adding is not None)
    with closing(opened.store) as store:
        if adding:
            add(store, made_up(adding))
        return opened.name, store.count(), bool(opened.notice)


def test_the_sample_stands_in_only_while_the_default_is_empty(home):
    assert visit(home) == ("sample", 57, True)
    assert visit(home, adding=0) == ("default", 0, False)
    assert visit(home) == ("sample", 57, True)
    assert visit(home, adding=3) == visit(home) == ("default", 3, False)
    assert visit(home, "sample") == ("sample", 57, False)
    with pytest.raises(UsageError, match="sample"):
        visit(home, "sample", adding=1)


def test_names_and_folders(home, tmp_path):
    visit(home, "thesis 2", adding=2)
    visit(home, "./here", adding=4)
    assert visit(home, "here")[1] == visit(home, str(tmp_path / "here"))[1] == 4
    listed = [(library.name, library.papers) for library in list_libraries(home)]
    assert listed == [("thesis 2", 2), ("sample", 57)]


@pytest.mark.parametrize("name", ["thesys", "./missing", "a:b", "x" * 300, "./" + "x" * 300])
def test_reading_a_library_that_does_not_exist_creates_nothing(home, tmp_path, name):
    with pytest.raises(RagError, match="library"):
        visit(home, name)
    assert list(tmp_path.iterdir()) == []


def test_the_sample_is_embedded_when_searched_and_follows_the_embedder(home):
    for embedder in (WordEmbedder(), WordEmbedder(name="other", dimensions=16)):
        with closing(open_store(home, embedder, writing=False).store) as store:
            assert embedder.embedded == []
            assert len(store.vector_search(embedder.embed_query("graphs"), k=99)) == 57
            assert unfound(store, step=5) == []


def test_processes_that_start_at_once_share_one_sample_and_load_no_chroma(home):
    script = """
import sys
from pathlib import Path
from types import SimpleNamespace
from rag.library.locations import open_store
from rag.settings import Settings
settings = Settings(home=Path(sys.argv[1]), models=Path())
store = open_store(settings, SimpleNamespace(name="unused"), writing=False).store
print(store.count(), "chromadb" in sys.modules)
"""
    command = [sys.executable, "-c", script, str(home.home)]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert [process.communicate()[0] for process in processes] == ["57 False\n"] * 3
