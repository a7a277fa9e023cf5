import shutil
from dataclasses import replace

import pytest

from rag.errors import RagError
from rag.inference.models import Models


@pytest.fixture
def copied(settings, models, tmp_path):
    """Offline models whose folder holds only a copy of the embedder."""
    folder = models.embedder.weights.path.parent
    shutil.copytree(folder, tmp_path / folder.name)
    return Models(replace(settings, models=tmp_path, offline=True))


def test_a_missing_model_offline_says_how_to_get_it(copied):
    with pytest.raises(RagError, match=r"smollm2-135m is needed.*rag models pull"):
        copied.llm.load()


def test_a_truncated_file_is_not_taken_for_a_whole_one(copied):
    path = copied.embedder.weights.path
    assert copied.embedder.state == "present"
    path.write_bytes(path.read_bytes()[:-1])
    assert copied.embedder.state == "missing"
    with pytest.raises(RagError, match="truncated"):
        copied.embedder.load()


def test_a_changed_byte_fails_the_checksum(copied):
    path = copied.embedder.weights.path
    path.write_bytes(b"!" + path.read_bytes()[1:])
    assert any("does not match its checksum" in fault for fault in copied.verify())


@pytest.mark.parametrize("kept", [0, 100, 20_000_000])
def test_a_users_truncated_gguf_is_named(settings, models, tmp_path, kept):
    path = tmp_path / "own.gguf"
    with models.llm.weights.path.open("rb") as whole:
        path.write_bytes(whole.read(kept))
    with pytest.raises(RagError, match=r"own\.gguf is truncated"):
        Models(replace(settings, llm=str(path))).llm.load()


def test_an_interrupted_conversion_leaves_no_model(settings, tmp_path, monkeypatch):
    def half(self, source, target):
        target.write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr("rag.inference.weights.Weights._download", lambda *_: None)
    monkeypatch.setattr("rag.inference.weights.Weights._convert", half)
    llm = Models(replace(settings, models=tmp_path)).llm
    with pytest.raises(KeyboardInterrupt):
        llm.fetch()
    assert llm.state == "missing" and not llm.weights.path.exists()


def test_an_unknown_model_lists_the_known_ones(settings):
    with pytest.raises(RagError, match=r"smollm2-1\.7b"):
        Models(replace(settings, llm="smol"))
