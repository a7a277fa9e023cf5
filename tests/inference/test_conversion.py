"""Converted models against the weights that they were made from."""

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForCausalLM, AutoTokenizer

from rag.inference.download import download_checkpoint
from rag.inference.gguf_export import export_gguf
from rag.inference.llama import Llama
from rag.records import ignore_progress

TEXT = (
    "Graph networks pass messages along edges. We prune 52.5% of the weights of a vision "
    "transformer, and its accuracy on ImageNet falls by only 0.07 points. Naïve baselines fail."
)


@pytest.fixture
def original(settings):
    """Published weights are kept beside the models, so that only the first run fetches them."""

    def fetch(spec):
        folder = settings.models / ".originals" / spec.name
        if not (folder / "whole").exists():
            download_checkpoint(spec.repo, spec.revision, folder, ignore_progress)
            (folder / "whole").touch()
        return folder

    return fetch


def test_the_gguf_predicts_what_the_original_does(models, original, tmp_path):
    source = original(models.llm.spec)
    export_gguf(source, tmp_path / "model.gguf", quantization="Q8_0")
    llama = Llama(tmp_path / "model.gguf")
    tokens = llama.tokenize_text(TEXT)
    assert tokens == AutoTokenizer.from_pretrained(source)(TEXT)["input_ids"]
    reference = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    expected = reference(torch.tensor([tokens])).logits[0].detach().log_softmax(-1)
    found = torch.tensor(llama.evaluate(tokens, outputs=len(tokens))).log_softmax(-1)
    assert (expected.argmax(-1) == found.argmax(-1)).float().mean() >= 0.85
    assert (expected.exp() * (expected - found)).sum(-1).mean() < 0.02


def test_int8_vectors_point_where_the_originals_do(models, original, sample_store):
    texts = [paper.text for paper in sample_store.papers()[-16:]] + ["yoqo how many queries"]
    reference = SentenceTransformer(str(original(models.embedder.spec)), device="cpu")
    expected = reference.encode(texts, normalize_embeddings=True)
    assert np.sum(expected * models.embedder.embed_passages(texts), axis=1).min() >= 0.99
