import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from scripted import WordEmbedder, made_up, record, unfound

from rag.errors import RagError
from rag.library import conversations, database
from rag.library.doctor import examine, repair
from rag.library.importing import add
from rag.library.schema import MIGRATIONS
from rag.records import Filters


def start_import(folder, *arguments):
    command = [sys.executable, Path(__file__).with_name("importer.py"), folder, *arguments]
    return subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True)


def ending(process):
    errors = process.communicate(timeout=120)[1]
    return process.returncode, errors


def faults(store):
    return [finding.part for finding in examine(store) if not finding.ok]


def assert_resumes(store, count):
    landed = store.count()
    receipt = add(store, made_up(count))
    assert (len(receipt.duplicates), len(receipt.added)) == (landed, count - landed)
    assert faults(store) == unfound(store, step=20) == []


def test_two_imports_at_once_both_land_and_an_open_reader_sees_them(store):
    add(store, made_up(30))
    query = store.embedder.embed_query("balk")
    imports = [start_import(store.folder, 1300, seed) for seed in (1, 2)]
    while any(process.poll() is None for process in imports):
        assert len(store.vector_search(query, k=10)) == 10
    assert [ending(process) for process in imports] == [(0, "")] * 2
    assert store.count() == 2630
    assert unfound(store, step=13) == faults(store) == []


def test_a_stale_writer_loses_nobody_elses_vectors(open_library):
    store, twin = open_library(), open_library()
    add(store, made_up(30))
    assert unfound(store) == unfound(twin) == []
    assert ending(start_import(store.folder, 1300, 1)) == (0, "")
    add(store, made_up(1300, seed=2))
    assert unfound(store, step=13) == unfound(twin, step=17) == []


@pytest.mark.parametrize(
    "mishap",
    [("kill", 0.004), ("kill", 0.12), ("kill", 0.3), ("kill", 1.2), ("kill-indexing", 2)],
    ids=str,
)
def test_a_killed_import_resumes(tmp_path, open_library, mishap):
    assert ending(start_import(tmp_path / "library", 1300, 0, *mishap))[0] == -signal.SIGKILL
    assert_resumes(open_library(), 1300)


@pytest.mark.parametrize("limit", [20_000, 600_000])
def test_a_full_disk_is_explained_and_the_import_resumes(tmp_path, open_library, limit):
    code, errors = ending(start_import(tmp_path / "library", 700, 0, "disk", limit))
    assert (code, errors.count("\n")) == (1, 1)
    assert "free space" in errors
    assert_resumes(open_library(), 700)


def test_cancelling_keeps_what_has_landed(store):
    steps = []

    def cancel_halfway(progress):
        steps.append((progress.step, progress.total))
        if progress.step == "Importing" and progress.done >= 300:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        add(store, made_up(700), on_progress=cancel_halfway)
    assert steps[-1] == ("Importing", 700)
    assert 300 <= store.count() < 700
    assert unfound(store, step=20) == []
    assert_resumes(store, 700)


def test_papers_left_without_vectors_get_them_at_the_next_search(open_library):
    class Failing(WordEmbedder):
        def embed_passages(self, texts):
            raise MemoryError

    with pytest.raises(MemoryError):
        add(open_library(embedder=Failing()), made_up(20))
    store = open_library()
    assert len(store.vector_search(store.embedder.embed_query("balk"), k=30)) == 20


def scramble(path):
    path.write_bytes(random.Random(0).randbytes(path.stat().st_size))


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def empty_tables(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM collections")


@pytest.mark.parametrize("mend", ["search", "repair"])
@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("chroma", shutil.rmtree),
        ("chroma/*-*", shutil.rmtree),
        ("chroma/*/data_level0.bin", scramble),
        ("chroma/*/data_level0.bin", truncate),
        ("chroma/*/header.bin", scramble),
        ("chroma/*/link_lists.bin", scramble),
        ("chroma/*/*.pickle", truncate),
        ("chroma/chroma.sqlite3", Path.unlink),
        ("chroma/chroma.sqlite3", scramble),
        ("chroma/chroma.sqlite3", truncate),
        ("chroma/chroma.sqlite3", empty_tables),
        ("chroma/seal.json", truncate),
    ],
)
def test_a_damaged_index_is_noticed_and_rebuilt_without_embedding(
    open_library, pattern, damage, mend
):
    store = open_library()
    add(store, made_up(120))
    store.close()
    (path,) = store.folder.glob(pattern)
    damage(path)
    store = open_library()
    if mend == "repair":
        assert faults(store) == ["vector index"]
        assert all(finding.ok for finding in repair(store))
    assert unfound(store, step=10) == faults(store) == store.embedder.embedded == []


def test_an_import_does_not_build_on_a_damaged_index(store):
    add(store, made_up(120))
    scramble(next(store.folder.glob("chroma/*/data_level0.bin")))
    add(store, made_up(20, seed=1))
    assert faults(store) == []


def test_a_changed_embedder_is_refused_until_repair(open_library):
    add(open_library(), made_up(40))
    store = open_library(embedder=WordEmbedder(name="other", dimensions=16))
    query = store.embedder.embed_query("balk")
    for attempt in (lambda: store.vector_search(query, k=1), lambda: add(store, made_up(1, 1))):
        with pytest.raises(RagError, match=r"words.*other.*rag doctor --repair"):
            attempt()
    assert (store.count(), faults(store)) == (40, ["vectors"])
    repair(store)
    assert unfound(store) == faults(store) == []


def test_a_damaged_keyword_index_is_noticed_and_repaired(store):
    add(store, made_up(40))
    found = store.keyword_search(["balk", "dimb"], k=40)
    store.database.rows("INSERT INTO stems (stems) VALUES ('delete-all')")
    assert faults(store) == ["keyword index"]
    repair(store)
    assert store.keyword_search(["balk", "dimb"], k=40) == found != []


def test_a_damaged_sqlite_file_is_named(open_library):
    store = open_library()
    store.close()
    scramble(store.folder / database.FILE_NAME)
    with pytest.raises(RagError, match=r"library\.sqlite3 is damaged"):
        open_library()


def test_a_newer_format_is_refused_untouched(open_library):
    store = open_library()
    add(store, made_up(5))
    store.database.rows(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    store.close()

    def files():
        return {path: path.read_bytes() for path in store.folder.rglob("*") if path.is_file()}

    before = files()
    with pytest.raises(RagError, match="newer than this release"):
        open_library()
    assert files() == before


def test_a_library_of_the_first_format_still_opens(tmp_path, open_library):
    (tmp_path / "library").mkdir()
    shutil.copy(Path(__file__).with_name("format-1.sqlite3"), tmp_path / "library/library.sqlite3")
    store = open_library()
    (turn,) = conversations.turns(store, 1)
    paper = store.find("moss")
    assert turn.sources[0].paper == paper == store.papers(Filters(author="example", tag="x"))[0]
    assert store.keyword_search(["mosses"], k=1)[0][0] == paper.id
    assert unfound(store) == store.embedder.embedded == []
    assert add(store, [record(text=paper.text.upper())]).duplicates == (paper.id,)


def test_a_migration_runs_once_and_whole_or_not_at_all(open_library, monkeypatch):
    add(open_library(), made_up(5))
    step = "ALTER TABLE papers ADD COLUMN stars INTEGER"
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, (step, "SELECT * FROM missing")))
    with pytest.raises(RagError):
        open_library()
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, (step,)))
    for _ in range(2):
        assert open_library().database.column("SELECT stars FROM papers") == [None] * 5
