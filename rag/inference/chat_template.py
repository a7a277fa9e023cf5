"""Lay a prompt out in a model's own chat template, keeping markup and text apart."""

from dataclasses import dataclass

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from llama_cpp.llama_types import ChatCompletionRequestMessage

from rag.errors import RagError
from rag.inference.llama import Llama
from rag.inference.prompt import Task

_SLOT = "@@request@@"


@dataclass(frozen=True)
class Frame:
    """The tokens before and after a request."""

    before: list[int]
    after: list[int]


def frame_task(llama: Llama, task: Task) -> Frame:
    """Only the task's own words pass through the template; a request's never do."""
    turns = [text for example in task.examples for text in example] + [_SLOT]
    # Not every template has a system role, so the instruction opens the first turn.
    turns[0] = f"{task.instruction}\n\n{turns[0]}"
    messages: list[ChatCompletionRequestMessage] = [
        {"role": "assistant", "content": text} if n % 2 else {"role": "user", "content": text}
        for n, text in enumerate(turns)
    ]
    try:
        formatter = Jinja2ChatFormatter(llama.chat_template, llama.eos_text, llama.bos_text)
        text = formatter(messages=messages, enable_thinking=False).prompt
        before, after = text.split(_SLOT)
    except (TemplateError, ValueError) as error:
        raise RagError(
            f"The model's chat template failed ({error}). Choose another model with --llm."
        ) from error
    return Frame(llama.tokenize_template(before), llama.tokenize_template(after))
