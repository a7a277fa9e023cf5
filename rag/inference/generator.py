"""Greedy decoding of one sentence, behind a cached prefix and with drafts from the request."""

import hashlib
import os
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rag.inference.chat_template import Frame, frame_task
from rag.inference.llama import CONTEXT_TOKENS, Llama
from rag.inference.prompt import Prompt, Task, Usage
from rag.text.sentences import split_sentences

# llama.cpp's CPU kernels take rows in fours: the token just chosen and three drafted ones.
_DRAFT_TOKENS = 3
_LONGEST_MATCH = 3
_KEPT_PREFIXES = 8


class Generator:
    def __init__(self, llama: Llama, cache: Path) -> None:
        self.llama = llama
        self.usage = Usage()
        self._cache = cache
        self._lock = threading.Lock()
        self._frames: dict[Task, Frame] = {}
        self._resident: Task | None = None

    def write(self, prompt: Prompt) -> str | None:
        with self._lock:
            frame = self._enter(prompt.task)
            request = self.llama.tokenize_text(prompt.request)
            opening = self.llama.tokenize_text(prompt.opening)
            tokens = request + frame.after + opening
            if self.llama.length + len(tokens) + prompt.max_tokens + _DRAFT_TOKENS > CONTEXT_TOKENS:
                return None
            self.usage.read += len(tokens)
            return self._decode(tokens, request, opening, prompt)

    def _enter(self, task: Task) -> Frame:
        """Leave exactly the task's fixed prefix in the KV cache."""
        if task not in self._frames:
            self._frames[task] = frame_task(self.llama, task)
        frame = self._frames[task]
        if task != self._resident or not self.llama.rewind(len(frame.before)):
            self._resident = None
            name = hashlib.sha256(f"{self.llama.identity} {frame.before}".encode()).hexdigest()
            path = self._cache / f"{name[:24]}.prefix"
            if not (path.exists() and self.llama.restore(path)):
                self.llama.rewind(0)
                self.llama.evaluate(frame.before)
                self._store_prefix(path, frame.before)
            self._resident = task
        return frame

    def _store_prefix(self, path: Path, tokens: Sequence[int]) -> None:
        partial = path.with_suffix(f".{os.getpid()}.partial")
        with suppress(OSError):  # without the file, the next run is only slower
            self._cache.mkdir(parents=True, exist_ok=True)
            if self.llama.save(partial, tokens):
                partial.replace(path)
            partial.unlink(missing_ok=True)
            for old in sorted(self._cache.iterdir(), key=os.path.getmtime)[:-_KEPT_PREFIXES]:
                old.unlink()

    def _decode(
        self, pending: list[int], request: list[int], opening: list[int], prompt: Prompt
    ) -> str | None:
        llama, reply = self.llama, list(opening)
        while len(reply) - len(opening) < prompt.max_tokens:
            draft = draft_tokens(reply, request) if llama.can_rewind else []
            settled = llama.length + len(pending)
            choices = llama.evaluate(pending + draft, outputs=1 + len(draft)).argmax(axis=1)
            for accepted, choice in enumerate(choices.tolist()):
                before = llama.detokenize(reply).strip()
                reply.append(choice)
                self.usage.written += 1
                if llama.ends_turn(choice):
                    return before or None
                if sentence := finished_sentence(llama.detokenize(reply).lstrip(), prompt.request):
                    return sentence
                if draft[accepted : accepted + 1] != [choice]:
                    llama.rewind(settled + accepted)
                    break
            pending = reply[-1:]
        return None


def draft_tokens(reply: Sequence[int], source: Sequence[int]) -> list[int]:
    """What follows the reply's last tokens in the source: answers mostly copy their evidence."""
    for size in range(min(_LONGEST_MATCH, len(reply)), 0, -1):
        for end in range(size, len(source)):
            if source[end - size : end] == reply[-size:]:
                return list(source[end : end + _DRAFT_TOKENS])
    return []


def finished_sentence(text: str, source: str) -> str | None:
    """The first sentence, as soon as it has certainly ended."""
    line, newline, _ = text.partition("\n")
    last_word = line.rpartition(" ")[2]
    # After "3." or "github." the source shows whether the word goes on; ".5" may become "0.5".
    if not newline and (last_word == "0." or re.search(re.escape(last_word) + r"\w", source)):
        return None
    sentences = split_sentences(line + " Word" if line.endswith(".") else line)
    return line[: sentences[0].end] if newline or len(sentences) > 1 else None
