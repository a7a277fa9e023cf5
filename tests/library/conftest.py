from contextlib import ExitStack, closing

import pytest
from scripted import WordEmbedder

from rag.library.store import Store


@pytest.fixture
def open_library(tmp_path):
    """Opens libraries in the test's folder, and closes them after it."""
    with ExitStack() as stack:

        def opener(name="library", embedder=None, **options):
            store = Store.open(tmp_path / name, embedder or WordEmbedder(), create=True, **options)
            return stack.enter_context(closing(store))

        yield opener


@pytest.fixture
def store(open_library):
    return open_library()
