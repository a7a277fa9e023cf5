"""A GGUF model in llama.cpp: tokens in, logits out, over one sequence.

The low-level calls are used because the `Llama` class cannot verify drafts or save a prefix
without keeping every position's logits.
"""

import ctypes
import os
import re
from collections.abc import Sequence
from pathlib import Path

import llama_cpp
import numpy as np
from llama_cpp import _internals
from numpy.typing import NDArray

from rag.errors import RagError
from rag.inference.hardware import usable_cores
from rag.inference.llama_log import capture_log

CONTEXT_TOKENS = 1024
_LONGEST_TOKEN_BYTES = 512
_MARKUP = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED


def device() -> str:
    capture_log()
    llama_cpp.llama_backend_init()
    if not llama_cpp.llama_supports_gpu_offload():
        return "CPU"
    backend = re.match(r"\w+", llama_cpp.llama_print_system_info().decode())
    return f"GPU ({backend[0]})" if backend else "GPU"


class Llama:
    """Not safe to share between threads."""

    def __init__(self, path: Path) -> None:
        log = capture_log()
        llama_cpp.llama_backend_init()
        model_params = llama_cpp.llama_model_default_params()
        model_params.n_gpu_layers = -1  # all of them, where the build has a GPU back end
        # Mapped weights would stay resident beside the copy that is repacked for the CPU.
        model_params.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
        params = llama_cpp.llama_context_default_params()
        params.n_ctx = params.n_batch = CONTEXT_TOKENS
        params.n_ubatch = 256
        params.n_threads = params.n_threads_batch = usable_cores()
        if not llama_cpp.llama_supports_gpu_offload():
            # On a CPU, flash attention is the slower kind for batches of under 64 tokens.
            params.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        try:
            self._model = _internals.LlamaModel(path_model=str(path), params=model_params)
            self._context = _internals.LlamaContext(model=self._model, params=params)
        except ValueError as error:
            raise RagError(
                f"{path} is truncated, or is not a GGUF model that llama.cpp supports "
                f"({log[0] if log else error}). Download it again, or choose another with --llm."
            ) from error
        self._batch = _internals.LlamaBatch(n_tokens=CONTEXT_TOKENS, embd=0, n_seq_max=1)
        self.chat_template = self._model.metadata().get("tokenizer.chat_template", "")
        if not self.chat_template:
            raise RagError(f"{path} has no chat template. Choose an instruction-tuned model.")
        stat = path.stat()
        self.identity = f"{path} {stat.st_size} {stat.st_mtime_ns} {llama_cpp.__version__}"
        self.bos_text = self._marker(self._model.token_bos())
        self.eos_text = self._marker(self._model.token_eos())
        self.length = 0
        self.can_rewind = not (
            llama_cpp.llama_model_is_recurrent(self._model.model)
            or llama_cpp.llama_model_is_hybrid(self._model.model)
        )

    def tokenize_template(self, text: str) -> list[int]:
        return list(self._model.tokenize(text.encode(), add_bos=False, special=True))

    def tokenize_text(self, text: str) -> list[int]:
        """Tokens for untrusted text, none of which is a control token."""
        tokens = []
        for token in self._plain_tokens(text):
            # llama.cpp matches a vocabulary's added tokens, such as <think>, even in plain text.
            if llama_cpp.llama_vocab_get_attr(self._model.vocab, token) & _MARKUP:
                tokens += [t for letter in self._marker(token) for t in self._plain_tokens(letter)]
            else:
                tokens.append(token)
        return tokens

    def detokenize(self, tokens: Sequence[int]) -> str:
        return b"".join(map(self._piece, tokens)).decode(errors="ignore")

    def ends_turn(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._model.vocab, token))

    def evaluate(self, tokens: Sequence[int], *, outputs: int = 1) -> NDArray[np.float32]:
        """Append tokens. The logits after each of the last `outputs` hold until the next call."""
        batch = self._batch.batch
        self._batch.set_batch(tokens, n_past=self.length, logits_all=False)
        for n in range(len(tokens) - outputs, len(tokens)):
            batch.logits[n] = True
        self._context.decode(self._batch)
        self.length += len(tokens)
        logits = llama_cpp.llama_get_logits(self._context.ctx)
        return np.ctypeslib.as_array(logits, (outputs, self._model.n_vocab()))

    def rewind(self, length: int) -> bool:
        """Forget all but the first tokens. Recurrent models cannot, and answer `False`."""
        self.length = length
        return bool(llama_cpp.llama_memory_seq_rm(self._context.memory, 0, length, -1))

    def save(self, path: Path, tokens: Sequence[int]) -> bool:
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        return bool(
            llama_cpp.llama_state_seq_save_file(
                self._context.ctx, os.fsencode(path), 0, array, len(tokens)
            )
        )

    def restore(self, path: Path) -> bool:
        array, count = (llama_cpp.llama_token * CONTEXT_TOKENS)(), ctypes.c_size_t()
        self.rewind(0)
        if llama_cpp.llama_state_seq_load_file(
            self._context.ctx, os.fsencode(path), 0, array, CONTEXT_TOKENS, ctypes.byref(count)
        ):
            self.length = count.value
        return self.length > 0

    def _plain_tokens(self, text: str) -> list[int]:
        data = text.encode(errors="replace")
        return list(self._model.tokenize(data, add_bos=False, special=False))

    def _piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(_LONGEST_TOKEN_BYTES)
        llama_cpp.llama_token_to_piece(self._model.vocab, token, buffer, len(buffer), 0, False)
        return buffer.value

    def _marker(self, token: int) -> str:
        return self._model.token_get_text(token) if token >= 0 else ""
