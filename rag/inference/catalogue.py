"""The models that can be named, and which of them the settings choose."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from rag.errors import RagError
from rag.settings import Settings, bundled

ROLES = ("embedder", "matcher", "ranker", "reader", "checker", "llm")


@dataclass(frozen=True, kw_only=True)
class ModelSpec:
    """A catalogue entry. A language model has a `gguf`, a `quantization` to build, or both."""

    name: str
    role: str
    repo: str | None = None
    revision: str | None = None
    licence: str | None = None
    download_mb: int | None = None
    note: str | None = None
    max_tokens: int = 512
    query_prefix: str = ""
    passage_prefix: str = ""
    gguf: str | None = None
    quantization: str | None = None
    own_file: Path | None = None


def catalogue() -> list[ModelSpec]:
    entries = tomllib.loads((bundled("models") / "catalogue.toml").read_text(encoding="utf-8"))
    return [ModelSpec(name=name, **entry) for name, entry in entries.items()]


def active_models(settings: Settings) -> dict[str, ModelSpec]:
    """The model that plays each role."""
    wanted = {"llm": settings.llm, "embedder": settings.embedder}
    known = catalogue()
    return {role: _choose(role, wanted.get(role), known) for role in ROLES}


def _choose(role: str, wanted: str | None, known: list[ModelSpec]) -> ModelSpec:
    able = (role, "matcher") if role == "embedder" else (role,)
    offered = [spec for spec in known if spec.role in able]
    if wanted is None:
        return offered[0]
    for spec in offered:
        if wanted.lower() in (spec.name, str(spec.repo).lower()):
            return spec
    choices = ", ".join(spec.name for spec in offered)
    if role != "llm":
        raise RagError(f"There is no {role} called {wanted!r}. Choose one of {choices}.")
    path = Path(wanted).expanduser()
    if not path.is_file() and (match := re.fullmatch(r"([\w.-]+/[\w.-]+):(.+\.gguf)", wanted)):
        name = re.sub(r"[^\w.-]+", "--", wanted.removesuffix(".gguf"))
        return ModelSpec(name=name, role=role, repo=match[1], gguf=wanted)
    if path.is_file() or path.suffix.lower() == ".gguf":
        return ModelSpec(name=path.name, role=role, own_file=path.resolve())
    raise RagError(
        f"There is no language model called {wanted!r}. "
        f"Choose one of {choices}, or give FILE.gguf or REPO:FILE."
    )
