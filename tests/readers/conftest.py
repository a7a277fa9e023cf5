import pytest

from rag.readers.files import read_paths


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read that file."""

    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_paths([path]))

    return read
