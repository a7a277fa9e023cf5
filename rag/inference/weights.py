"""Where a model's files are kept, and how they get there."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from rag.errors import RagError
from rag.inference.catalogue import ModelSpec
from rag.inference.hardware import gpu_provider
from rag.inference.manifest import find_fault, write_manifest
from rag.records import OnProgress, Progress
from rag.settings import Settings

GRAPH_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
_GGUF_FILE = "model.gguf"


@dataclass(frozen=True)
class Weights:
    """A model's files. They are built aside and renamed into place, so half of them never shows."""

    spec: ModelSpec
    settings: Settings

    @property
    def path(self) -> Path:
        """The GGUF or ONNX file."""
        if self.spec.own_file:
            return self.spec.own_file
        if self.spec.role == "llm":
            return self.settings.models / self.spec.name / _GGUF_FILE
        return self.settings.models / f"{self.spec.name}-{self._form}" / GRAPH_FILE

    @property
    def _form(self) -> str:
        """How the numbers are stored. Int8 kernels exist for the CPU only."""
        return self.spec.quantization or ("float" if gpu_provider() else "int8")

    def fault(self, *, checksums: bool = False) -> str | None:
        if self.spec.own_file:
            return None if self.path.is_file() else f"{self.path} does not exist"
        return find_fault(self.path.parent, checksums=checksums)

    def fetch(self, on_progress: OnProgress) -> None:
        """Replace a missing or damaged model."""
        fault = self.fault(checksums=True)
        if self.spec.own_file:
            raise RagError(f"{fault}. Give --llm the path of a GGUF file.")
        if self.settings.offline:
            state = fault if self.path.parent.exists() else f"it is not in {self.settings.models}"
            raise RagError(
                f"The model {self.spec.name} is needed, but {state}. "
                "Run `rag models pull` while online, or copy the models folder here."
            )
        work = self.settings.models / ".partial" / self.path.parent.name
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(work.with_name(f"{work.name}.lock")):
            if self.fault(checksums=True):  # unless another process has just fetched it
                self._install(work, on_progress)
            shutil.rmtree(work, ignore_errors=True)

    def _install(self, work: Path, on_progress: OnProgress) -> None:
        source, built = work / "source", work / "built"
        shutil.rmtree(built, ignore_errors=True)
        built.mkdir(parents=True)
        if gguf := self._download(source, on_progress):
            gguf.replace(built / _GGUF_FILE)
        else:
            on_progress(Progress(f"Converting {self.spec.name}, once; this can take minutes"))
            self._convert(source, built / self.path.name)
        write_manifest(built)
        shutil.rmtree(self.path.parent, ignore_errors=True)
        built.rename(self.path.parent)

    def _download(self, folder: Path, on_progress: OnProgress) -> Path | None:
        """The ready GGUF where there is one; otherwise the checkpoint is left in `folder`."""
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub.errors import HTTPError  # type: ignore[attr-defined]

        from rag.inference import download

        spec = self.spec
        try:
            if spec.gguf:
                repo, name = spec.gguf.split(":", 1)
                if not spec.quantization or download.is_served(repo, name):
                    return download.download_file(repo, name, folder, on_progress)
            download.download_checkpoint(str(spec.repo), spec.revision, folder, on_progress)
        except (OSError, HTTPError) as error:
            cause = " ".join(str(error).split())[:200]
            raise RagError(
                f"The model {spec.name} is missing and could not be fetched ({cause}). "
                "Check the name and the connection, then run `rag models pull`."
            ) from error
        return None

    def _convert(self, source: Path, target: Path) -> None:
        arguments = [self.spec.role, self._form, str(source), str(target)]
        result = subprocess.run(
            [sys.executable, "-P", "-m", "rag.inference.convert", *arguments],
            env=os.environ | {"HF_HUB_OFFLINE": "1", "TMPDIR": str(source)},
            capture_output=True,
            text=True,
            errors="replace",
        )
        if result.returncode:
            cause = result.stderr.strip().rpartition("\n")[2]
            raise RagError(
                f"Converting {self.spec.name} failed ({cause}). "
                "Check the free disk space and memory, then run `rag models pull`."
            )
