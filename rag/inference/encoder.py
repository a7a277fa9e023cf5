"""An ONNX encoder with its tokenizer."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from rag.inference.hardware import gpu_provider, usable_cores
from rag.inference.weights import TOKENIZER_FILE

_ERRORS_ONLY = 3


class Encoder:
    """Runs each text alone, so that nothing is padded and no result depends on its neighbours."""

    def __init__(self, graph: Path, *, max_tokens: int, threads_per_text: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(graph.with_name(TOKENIZER_FILE)))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a paper is only text
        self._max_tokens = max_tokens
        self._workers = max(1, usable_cores() // threads_per_text)
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ERRORS_ONLY
        options.intra_op_num_threads = threads_per_text
        # Threads that spin after a run would take cores from the model that runs next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        providers = [name for name in (gpu_provider(), "CPUExecutionProvider") if name]
        self._session = onnxruntime.InferenceSession(graph, options, providers=providers)
        self._inputs = {node.name for node in self._session.get_inputs()}

    @property
    def device(self) -> str:
        return str(self._session.get_providers()[0]).removesuffix("ExecutionProvider")

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))

    def encode(self, text: str, pair: str | None = None) -> Encoding:
        """Tokens within the model's limit, the longer of two texts giving way first."""
        parts = [
            self._tokenizer.encode(part, add_special_tokens=False)
            for part in (text, pair)
            if part is not None
        ]
        room = self._max_tokens - self._tokenizer.num_special_tokens_to_add(pair is not None)
        *shorter, longest = sorted(parts, key=len)
        for part in shorter:
            part.truncate(room // 2)
            room -= len(part)
        longest.truncate(room)
        return self._tokenizer.post_process(parts[0], parts[1] if shorter else None)

    def run(self, encodings: Sequence[Encoding]) -> list[NDArray[np.float32]]:
        with ThreadPoolExecutor(self._workers) as pool:
            return list(pool.map(self._run_one, encodings))

    def _run_one(self, encoding: Encoding) -> NDArray[np.float32]:
        tokens = {"ids": encoding.ids, "types": encoding.type_ids}
        feed = {name: np.array([tokens[name]], dtype=np.int64) for name in self._inputs}
        output: NDArray[np.float32] = self._session.run(None, feed)[0]
        return output
