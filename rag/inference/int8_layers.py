"""Rewrite an encoder's layers to give the same numbers, but survive int8 and run faster."""

import types
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

_GELU_DIP = 0.17  # how far below zero GELU goes


class _SmoothedLinear(nn.Module):
    """Large input channels hand half their size to the weights (SmoothQuant, Xiao et al. 2023)."""

    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        shift = (peaks.clamp(min=1e-2) / layer.weight.abs().amax(0).clamp(min=1e-4)).sqrt()
        self.shrink = nn.Parameter(1 / shift)
        self.weight = nn.Parameter((layer.weight * shift).T.contiguous())
        self.bias = layer.bias

    def forward(self, x: Tensor) -> Tensor:
        return (x * self.shrink) @ self.weight + self.bias


class _PerTokenLinear(nn.Module):
    """After GELU it is tokens, not channels, that run large: scale each to one and back."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = nn.Parameter(layer.weight.T.contiguous())
        self.bias = layer.bias

    def forward(self, x: Tensor) -> Tensor:
        peak = x.amax(-1, keepdim=True).clamp(min=_GELU_DIP)
        return (x * peak.reciprocal()) @ self.weight * peak + self.bias


def tame_outliers(model: nn.Module, calibrate: Callable[[], object]) -> None:
    """Even out each linear layer's input, all of which ONNX Runtime rounds on one scale.

    `calibrate` runs the model on typical text.
    """
    layers = {
        name: layer
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear) and ".layer." in name
    }
    peaks = {layer: torch.zeros(layer.in_features) for layer in layers.values()}

    def observe(layer: Any, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = peaks[layer].maximum(inputs[0].abs().flatten(0, -2).amax(0))

    for layer in layers.values():
        layer.register_forward_pre_hook(observe)
    calibrate()
    for name, layer in layers.items():
        after_gelu = layer.in_features > layer.out_features
        tamed = _PerTokenLinear(layer) if after_gelu else _SmoothedLinear(layer, peaks[layer])
        model.set_submodule(name, tamed)


def halve_vocabulary(model: Any) -> None:
    """Store the token table, most of a small encoder's bytes, in half precision."""
    table = model.get_input_embeddings().half()
    table.register_forward_hook(lambda _layer, _inputs, rows: rows.float())


def precompute_positions(model: Any) -> None:
    """DeBERTa projects 512 relative positions in every layer of every run. Do it once."""
    encoder = model.deberta.encoder
    table = encoder.get_rel_embedding()
    for block in encoder.layer:
        attention = block.attention.self
        heads = attention.num_attention_heads
        scale = (3 * attention.attention_head_size) ** -0.5
        for name, project in (("keys", attention.key_proj), ("queries", attention.query_proj)):
            by_head = project(table).unflatten(1, (heads, -1)).permute(1, 2, 0) * scale
            attention.register_buffer(f"position_{name}", by_head.contiguous())
        attention.disentangled_attention_bias = types.MethodType(_position_bias, attention)


def _position_bias(attention: Any, query: Tensor, key: Tensor, offsets: Tensor, *_: Any) -> Tensor:
    """Content-to-position plus position-to-content scores, over the offsets that occur."""
    reach = offsets.max()
    window = slice(attention.pos_ebd_size - reach, attention.pos_ebd_size + reach + 1)
    offsets = offsets.expand(query.size(0), -1, -1)
    to_position = (query @ attention.position_keys[:, :, window]).gather(-1, reach + offsets)
    to_content = (key @ attention.position_queries[:, :, window]).gather(-1, reach - offsets)
    scores: Tensor = to_position + to_content.transpose(-1, -2)
    return scores
