"""The product's side of the speed benchmark: answers with the time in each model."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from rag import api
from rag.answering import tasks
from rag.inference.prompt import Usage
from rag.records import Claim
from rag.settings import load_settings

STAGES = {
    "embedder": "_embed",
    "matcher": "cosines",
    "ranker": "relevance",
    "reader": "read",
    "llm": "write",
    "checker": "entailment",
}
_spent: defaultdict[str, float] = defaultdict(float)


@dataclass(frozen=True)
class Timed:
    answer: api.Json
    stages: dict[str, float]
    tokens: Usage


@cache
def workspace() -> api.Workspace:
    opened = api.Workspace.open(load_settings(library="sample"))
    opened.warm()
    for role, method in STAGES.items():
        model = getattr(opened.models, role)
        setattr(model, method, _clocked(role, getattr(model, method)))
    return opened


def _clocked(role: str, method: Callable[..., Any]) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        started = time.perf_counter()
        result = method(*arguments)
        _spent[role] += time.perf_counter() - started
        return result

    return run


def abstracts() -> list[str]:
    return [paper.text for paper in workspace().papers()]


def first_sentence_seconds(topic: str) -> float | None:
    started = time.perf_counter()
    claims = (event for event in workspace().summarize(topic) if isinstance(event, Claim))
    return time.perf_counter() - started if next(claims, None) else None


def ask(question: str) -> Timed:
    generator = workspace().models.llm.load()
    generator.usage = Usage()
    _spent.clear()
    answer = api.final_answer(workspace().ask(question))
    stages = {role: _spent[role] for role in STAGES}
    stages["search and the rest"] = answer.seconds.total - sum(stages.values())
    return Timed(api.answer_json(answer), stages, replace(generator.usage))


def raw_speed() -> tuple[float, float]:
    """llama.cpp's seconds to read a token, and to write one, behind the prompt's fixed prefix."""
    llama = workspace().models.llm.load().llama
    tokens = llama.tokenize_text(" ".join(request for request, _ in tasks.ANSWER.examples))[:64]
    started = time.perf_counter()
    llama.evaluate(tokens)
    read = time.perf_counter()
    for token in tokens[:24]:
        llama.evaluate([token])
    return (read - started) / len(tokens), (time.perf_counter() - read) / 24
