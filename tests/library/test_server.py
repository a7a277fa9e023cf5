import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from scripted import WordEmbedder, made_up, unfound

from rag.errors import RagError, UsageError
from rag.library import chroma
from rag.library.doctor import examine, repair
from rag.library.importing import add
from rag.library.removal import remove


class Server:
    """A real `chroma run` on loopback."""

    def __init__(self, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        program = Path(sys.executable).with_name("chroma")
        options = ["--path", self.folder, "--host", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen([program, "run", *options], stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            with (
                suppress(ConnectionRefusedError),
                socket.create_connection(("127.0.0.1", self.port)),
            ):
                return
            time.sleep(0.05)
        pytest.fail("chroma run ended")

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "server")
    server.start()
    yield server
    server.kill()


def test_libraries_on_one_server_do_not_mix(server, open_library, tmp_path):
    one, other = (open_library(name, chroma_url=server.url) for name in ("one", "other"))
    add(one, made_up(60, seed=1))
    add(other, made_up(40, seed=2))
    one.close()
    shutil.copytree(one.folder, tmp_path / "copy")
    one, copy = (open_library(name, chroma_url=server.url) for name in ("one", "copy"))
    remove(copy, [paper.id for paper in copy.papers()[:10]])

    query = one.embedder.embed_query("balk")
    assert [len(store.index.nearest(query, 99)) for store in (one, other, copy)] == [60, 40, 50]
    assert unfound(one, step=5) == unfound(other, step=5) == []
    assert not list(tmp_path.glob("*/chroma"))

    changed = open_library("one", WordEmbedder("new", dimensions=16), chroma_url=server.url)
    assert all(finding.ok for finding in repair(changed))


def test_the_index_catches_up_when_a_dead_server_is_back(server, open_library):
    store = open_library(chroma_url=server.url)
    add(store, made_up(60))
    for seed, emptied in enumerate((False, True), 1):
        server.kill()
        with pytest.raises(RagError, match=f"Chroma server at {server.url}"):
            unfound(store)
        with pytest.raises(RagError, match="papers are kept"):
            add(store, made_up(20, seed))
        assert [finding.part for finding in examine(store) if not finding.ok] == ["vector index"]
        if emptied:
            shutil.rmtree(server.folder)
        server.start()
        assert store.count() == 60 + 20 * seed
        assert unfound(store, step=5) == []
        assert all(finding.ok for finding in examine(store))


def test_a_server_that_hangs_is_an_error_too(server, open_library, monkeypatch):
    monkeypatch.setattr(chroma, "_GREETING_SECONDS", 1)
    monkeypatch.setattr(chroma, "_REQUEST_SECONDS", 2)
    store = open_library(chroma_url=f"{server.url}/")
    add(store, made_up(5))
    server.process.send_signal(signal.SIGSTOP)
    for _ in ("while connected", "on connecting"):
        with pytest.raises(RagError, match="timed out"):
            unfound(store)


def test_an_address_without_a_scheme_is_wrong_usage(open_library):
    with pytest.raises(UsageError, match="http://"):
        open_library(chroma_url="127.0.0.1:8000")
