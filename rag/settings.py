"""Configuration, read once from arguments and the environment."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the top-level `models/`, `seeds/` and `ui/` inside the package.
_INSTALLED_DATA = _PACKAGE / "_bundled"


def bundled(name: str) -> Path:
    """The shipped folder `models`, `seeds` or `ui`, in a checkout or an installed wheel."""
    return (_INSTALLED_DATA if _INSTALLED_DATA.is_dir() else _PACKAGE.parent) / name


@dataclass(frozen=True)
class Settings:
    """Where things are kept and which models run. `None` stands for the default."""

    home: Path
    models: Path
    library: str | None = None
    llm: str | None = None
    embedder: str | None = None
    offline: bool = False
    chroma_url: str | None = None


def load_settings(
    *,
    library: str | os.PathLike[str] | None = None,
    models: str | os.PathLike[str] | None = None,
    llm: str | None = None,
    embedder: str | None = None,
    offline: bool = False,
    chroma_url: str | None = None,
) -> Settings:
    """Arguments win over `RAG_*` variables, which win over the defaults."""
    home = _absolute(_variable("HOME") or user_data_path("abstract-rag", appauthor=False))
    default_models = home / "models" if _INSTALLED_DATA.is_dir() else bundled("models")
    return Settings(
        home=home,
        models=_absolute(models or _variable("MODELS") or default_models),
        library=os.fspath(library) if library else _variable("LIBRARY"),
        llm=llm or _variable("LLM"),
        embedder=embedder or _variable("EMBEDDER"),
        offline=offline or (_variable("OFFLINE") or "").lower() in {"1", "true", "yes", "on"},
        chroma_url=chroma_url or _variable("CHROMA_URL"),
    )


def _variable(name: str) -> str | None:
    return os.environ.get(f"RAG_{name}") or None


def _absolute(path: str | os.PathLike[str]) -> Path:
    return Path(path).expanduser().resolve()
