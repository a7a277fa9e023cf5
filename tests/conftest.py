"""Real small models and a real library, shared by the whole run."""

from dataclasses import replace

import pytest

from rag.inference.models import Models
from rag.library.locations import open_store
from rag.records import ignore_progress
from rag.settings import Settings, load_settings


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    settings = Settings(home=home, models=load_settings().models, llm="smollm2-135m")
    Models(settings).pull()
    return settings


@pytest.fixture(scope="session")
def models(settings):
    return Models(settings)


@pytest.fixture(scope="session")
def sample_store(settings, models):
    sample = replace(settings, library="sample")
    store = open_store(sample, models.embedder, writing=False, on_progress=ignore_progress).store
    yield store
    store.close()
