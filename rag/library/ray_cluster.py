"""Joining a Ray cluster, or starting one that stays on loopback."""

import logging
import os
import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import cache
from importlib.util import find_spec
from unittest.mock import patch
from urllib.parse import urlsplit

from rag.errors import RagError, UsageError
from rag.inference.hardware import usable_cores

_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_BACKEND_LOG_LEVEL": "fatal",
    # Under `uv run`, Ray would upload the working folder and install packages for each worker.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
# Despite its name this works on Linux too. Without it Ray replaces 127.0.0.1 with the machine's
# outside address, which it finds by opening a socket towards a public DNS server.
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
_CONNECT_SECONDS = 10


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Be connected to the cluster at `address`, or without one to a new one on this machine.

    Ray reads its variables on import, so import it only inside this block.
    """
    variables = dict(_QUIET)
    if address is None:
        variables |= {**_LOOPBACK, "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": _token()}
    elif address != "auto" and _reachable_host(address) in _LOOPBACK_HOSTS:
        variables |= _LOOPBACK
    if not find_spec("ray"):
        raise RagError("--ray needs Ray. Install it with `pip install 'ray[data]'`.")
    # Ray prints its warnings to standard output, which is for results.
    with patch.dict(os.environ, variables), redirect_stdout(sys.stderr), ExitStack() as stack:
        import ray
        import ray.data

        stack.callback(ray.shutdown)
        try:
            # Even with the dashboard and usage statistics off, Ray's API server asks the cloud
            # providers' metadata addresses where it is running. No option leaves it out.
            with patch("ray._private.node.Node.start_api_server"):
                ray.init(
                    address or "local",
                    num_cpus=None if address else usable_cores(),
                    include_dashboard=False,
                    log_to_driver=False,
                    logging_level=logging.ERROR,
                )
            context = ray.data.DataContext.get_current()
            context.enable_progress_bars = False
            context.execution_options.preserve_order = True
            logging.getLogger("ray.data").setLevel(logging.CRITICAL)
            yield
        except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
            cause = (str(error).strip().splitlines() or [type(error).__name__])[-1].rstrip(".")
            raise RagError(
                f"Ray failed: {cause}. What has landed is kept; run the import again to resume."
            ) from error


@cache
def _token() -> str:
    """Keeps the machine's other users from running code on the cluster. Ray reads it only once."""
    return os.environ.get("RAY_AUTH_TOKEN") or secrets.token_hex(32)


def _reachable_host(address: str) -> str:
    """Ray would try a dead address for minutes."""
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise UsageError(f"{address!r} is not a Ray cluster's address. Give HOST:PORT or auto.")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except OSError as error:
        raise RagError(
            f"No Ray cluster answers at {address}: {error}. Start it, or give --ray no address."
        ) from error
    return host
