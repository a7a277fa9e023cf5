"""Turn a Llama-architecture checkpoint with SmolLM's tokenizer into a quantized GGUF."""

import ctypes
import json
import os
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import torch
from safetensors import safe_open

from rag.inference.llama_log import capture_log


def export_gguf(source: Path, target: Path, *, quantization: str) -> None:
    half_precision = target.with_suffix(".f16")
    _write_half_precision(source, half_precision)
    params = llama_cpp.llama_model_quantize_default_params()
    params.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantization}")
    log = capture_log()
    if llama_cpp.llama_model_quantize(
        os.fsencode(half_precision), os.fsencode(target), ctypes.byref(params)
    ):
        raise OSError(" ".join(log))
    half_precision.unlink()


def _write_half_precision(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    writer = gguf.GGUFWriter(target, "llama", use_temp_file=False)
    _add_shape(writer, config)
    _add_vocabulary(writer, source, config["vocab_size"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(source / "model.safetensors", framework="pt") as checkpoint:
        stored = {
            str(names.get_name(key, try_suffixes=(".weight",))): key
            for key in checkpoint.keys()  # noqa: SIM118 (not a dict)
        }
        # Describing the tensors first lets them be written one by one, in little memory.
        for name, key in stored.items():
            shape = checkpoint.get_slice(key).get_shape()
            blank = _stored_form(torch.empty(shape, device="meta"))
            dtype = torch.empty(0, dtype=blank.dtype).numpy().dtype
            writer.add_tensor_info(name, shape, dtype, blank.nbytes)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, key in stored.items():
            weight = checkpoint.get_tensor(key)
            if ".attn_q." in name:
                weight = _interleave_rotary_halves(weight, config["num_attention_heads"])
            elif ".attn_k." in name:
                weight = _interleave_rotary_halves(weight, config["num_key_value_heads"])
            writer.write_tensor_data(_stored_form(weight).numpy())
    writer.close()


def _stored_form(weight: torch.Tensor) -> torch.Tensor:
    """llama.cpp wants its normalisation weights, the only vectors, in full precision."""
    return weight.to(torch.float32 if weight.ndim == 1 else torch.float16)


def _interleave_rotary_halves(weight: torch.Tensor, heads: int) -> torch.Tensor:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    halves = torch.unflatten(weight, 0, (heads, 2, -1))
    return halves.transpose(1, 2).flatten(0, 2)


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_vocabulary(writer: gguf.GGUFWriter, source: Path, size: int) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    texts = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    control = {token["id"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([texts[number] for number in range(size)])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if n in control else gguf.TokenType.NORMAL for n in range(size)]
    )
    special = gguf.SpecialVocab(source, load_merges=True)
    special.add_special_token["bos"] = False
    special.add_to_gguf(writer, quiet=True)
