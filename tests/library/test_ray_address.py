"""The import on Ray itself is checked by scripts/check_ray.py."""

import socket

import pytest

from rag.errors import RagError, UsageError
from rag.library.ray_cluster import cluster


@pytest.mark.parametrize("address", ["refs.bib", "127.0.0.1:port", "ray://127.0.0.1:10001", "[:1"])
def test_what_is_no_address_is_wrong_usage(address):
    with pytest.raises(UsageError, match="HOST:PORT"), cluster(address):
        pytest.fail("connected")


def test_a_dead_address_is_refused_before_ray_starts():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(RagError, match="No Ray cluster answers"), cluster(address):
            pytest.fail("connected")
