"""What the language model is asked, and what it gives back."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    """The fixed part of a prompt: an instruction and worked (request, reply) examples."""

    instruction: str
    examples: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Prompt:
    """A request for one sentence. The reply is made to begin with `opening`."""

    task: Task
    request: str
    opening: str = ""
    max_tokens: int = 64


@dataclass
class Usage:
    """Running totals of tokens that the model has read and written."""

    read: int = 0
    written: int = 0
