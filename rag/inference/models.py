"""The models that answer a question."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from rag.inference.catalogue import ROLES, ModelSpec, active_models, catalogue
from rag.inference.embedder import Embedder, Matcher
from rag.inference.judges import Checker, Ranker, Reader
from rag.inference.language_model import LanguageModel
from rag.inference.lazy import LazyModel
from rag.inference.weights import Weights
from rag.records import ModelState, OnProgress, ignore_progress
from rag.settings import Settings


class Models:
    """Cheap to make and safe to share between threads. Each model loads on first use."""

    def __init__(self, settings: Settings, on_progress: OnProgress = ignore_progress) -> None:
        # Read when ONNX Runtime is imported, which otherwise looks up its telemetry host.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        weights = {role: Weights(spec, settings) for role, spec in active_models(settings).items()}
        self._settings = settings
        self.embedder = Embedder(weights["embedder"], on_progress)
        self.matcher = Matcher(weights["matcher"], on_progress)
        self.ranker = Ranker(weights["ranker"], on_progress)
        self.reader = Reader(weights["reader"], on_progress)
        self.checker = Checker(weights["checker"], on_progress)
        self.llm = LanguageModel(weights["llm"], on_progress)
        self._by_role: dict[str, LazyModel[Any]] = {role: getattr(self, role) for role in ROLES}

    def load(self, roles: Iterable[str] = ROLES) -> None:
        """Fetch what is missing, one model at a time, then load side by side."""
        wanted = [self._by_role[role] for role in roles]
        for model in wanted:
            model.fetch()
        with ThreadPoolExecutor() as pool:
            # The language model, named last, takes longest and so starts first.
            list(pool.map(LazyModel.load, reversed(wanted)))

    def pull(self) -> None:
        """Fetch every active model that is missing or fails its checksum."""
        for model in self._by_role.values():
            model.fetch(checksums=True)

    def verify(self) -> list[str]:
        """Faults that checksums reveal. A model not yet fetched is one only when offline."""
        faults = {
            model.spec.name: model.weights.fault(checksums=True)
            for model in self._by_role.values()
            if self._settings.offline or model.weights.path.parent.exists()
        }
        return [
            f"The model {name} is not whole: {fault}. Run `rag models pull`."
            for name, fault in faults.items()
            if fault
        ]

    def devices(self) -> dict[str, str]:
        return {role: model.device() for role, model in self._by_role.items()}

    def states(self) -> list[ModelState]:
        """The active models, then the rest of the catalogue."""
        specs = [model.spec for model in self._by_role.values()] + catalogue()
        return [self._state(spec) for spec in dict.fromkeys(specs)]

    def _state(self, spec: ModelSpec) -> ModelState:
        model = self._by_role[spec.role]
        active = model.spec == spec
        weights = Weights(spec, self._settings)
        return ModelState(
            name=spec.name,
            role=spec.role,
            repo=spec.repo,
            path=weights.path,
            active=active,
            state=model.state if active else "missing" if weights.fault() else "present",
            licence=spec.licence,
            download_mb=spec.download_mb,
            note=spec.note,
        )
