"""Fetch files from the Hugging Face hub. Nothing else in this part uses the network."""

import io
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from tqdm import tqdm

from rag.records import OnProgress, Progress

_CHECKPOINT_SUFFIXES = (".json", ".txt", "model.safetensors")


def download_checkpoint(
    repo: str, revision: str | None, folder: Path, on_progress: OnProgress
) -> None:
    """The weights, configuration and tokenizer, without the copies in other formats."""
    for sibling in huggingface_hub.model_info(repo, revision=revision).siblings or []:
        name = sibling.rfilename
        if name.endswith(_CHECKPOINT_SUFFIXES) and not name.startswith(("onnx/", "openvino/")):
            download_file(repo, name, folder, on_progress, revision=revision)


def download_file(
    repo: str, name: str, folder: Path, on_progress: OnProgress, *, revision: str | None = None
) -> Path:
    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(**options)

        def display(self, *_: Any, **__: Any) -> None:
            if name.endswith((".safetensors", ".gguf")):
                total = int(self.total) if self.total else None
                on_progress(Progress(f"Downloading {repo}", int(self.n), total, "bytes"))

    return Path(
        huggingface_hub.hf_hub_download(
            repo, name, revision=revision, local_dir=folder, tqdm_class=Bar
        )
    )


def is_served(repo: str, name: str) -> bool:
    try:
        huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(repo, name))
    except (HfHubHTTPError, LocalEntryNotFoundError):
        return False
    return True
