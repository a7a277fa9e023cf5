"""Turn a published encoder into an ONNX graph that runs without PyTorch."""

from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from rag.inference.int8_layers import halve_vocabulary, precompute_positions, tame_outliers
from rag.inference.weights import GRAPH_FILE, TOKENIZER_FILE
from rag.settings import bundled

_EMBEDDING_ROLES = ("embedder", "matcher")
_NLI_LABELS = ("entailment", "neutral", "contradiction")


class _Graph(torch.nn.Module):
    """One unpadded text in, the role's output out."""

    def __init__(self, source: Path, role: str) -> None:
        super().__init__()
        self.role = role
        options: dict[str, Any] = {"dtype": torch.float32, "attn_implementation": "eager"}
        self.model: Any
        if role == "reader":
            self.model = AutoModelForQuestionAnswering.from_pretrained(source, **options)
        elif role in _EMBEDDING_ROLES:
            self.model = SentenceTransformer(str(source), device="cpu", model_kwargs=options)
        else:
            self.model = CrossEncoder(str(source), device="cpu", model_kwargs=options).model

    def forward(self, ids: torch.Tensor, types: torch.Tensor) -> Any:
        if self.role in _EMBEDDING_ROLES:
            features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
            vector = self.model(features)["sentence_embedding"]
            return torch.nn.functional.normalize(vector, dim=-1)[0]
        output = self.model(input_ids=ids, token_type_ids=types)
        if self.role == "reader":
            return torch.cat([output.start_logits, output.end_logits])
        if self.role == "checker":
            order = [self.model.config.label2id[label] for label in _NLI_LABELS]
            return output.logits[0, order].softmax(-1)
        return output.logits[0]


def export_encoder(source: Path, target: Path, *, role: str, quantize: bool) -> None:
    tokenizer = AutoTokenizer.from_pretrained(source)
    tokenizer.backend_tokenizer.save(str(target / TOKENIZER_FILE))
    samples = [
        tokenizer(text, truncation=True, max_length=128, return_tensors="pt")["input_ids"]
        for text in _sample_texts()
    ]
    graph = _Graph(source, role).eval().requires_grad_(False)
    transformer = graph.model[0].auto_model if role in _EMBEDDING_ROLES else graph.model
    halve_vocabulary(transformer)
    if transformer.config.model_type == "deberta-v2":
        precompute_positions(transformer)
    if quantize:
        tame_outliers(transformer, lambda: [graph(ids, torch.zeros_like(ids)) for ids in samples])
    path = target / GRAPH_FILE
    torch.onnx.export(
        graph,
        (samples[0], torch.zeros_like(samples[0])),
        path,
        input_names=["ids", "types"],
        dynamic_axes={"ids": {1: "tokens"}, "types": {1: "tokens"}},
        opset_version=17,
        dynamo=False,
    )
    if quantize:
        # Seven-bit weights: with eight, sums saturate on x86 processors that lack VNNI.
        quantize_dynamic(
            path,
            path,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )


def _sample_texts() -> list[str]:
    """A dozen abstracts, enough to see which channels run large."""
    first_file = min(bundled("seeds").glob("*.txt"))
    return first_file.read_text(encoding="utf-8").split("\n\n")[1:13]
