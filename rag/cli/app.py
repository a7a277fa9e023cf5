"""`rag ui`: Streamlit, kept to this machine."""

import os
import socket
import sys
import threading
import time
import webbrowser
from argparse import Namespace

from rag.cli.options import settings_from
from rag.cli.terminal import tell
from rag.errors import RagError
from rag.settings import Settings, bundled

_HOST = "127.0.0.1"
_DEFAULT_PORTS = range(8501, 8601)
# Flags win over a user's own Streamlit configuration. The theme is in ui/.streamlit/config.toml.
_FLAGS = (
    f"--server.address={_HOST}",
    f"--server.allowedHosts={_HOST}",
    "--server.allowedHosts=localhost",
    "--server.enableCORS=true",
    "--server.enableXsrfProtection=true",
    "--server.headless=true",
    "--server.fileWatcherType=none",
    "--browser.gatherUsageStats=false",
    "--client.toolbarMode=minimal",
    "--global.developmentMode=false",
    "--logger.hideWelcomeMessage=true",
)


def serve(args: Namespace) -> None:
    from streamlit import net_util
    from streamlit.web import cli

    port = _free_port(args.port)
    os.environ.update(_variables(settings_from(args)))
    # When a page from another origin connects, Streamlit asks an outside service for this
    # machine's address, to see whether that is the origin. It has no option to stop that.
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
    threading.Thread(target=_announce, args=(port, not args.no_browser), daemon=True).start()
    script = str(bundled("ui") / "app.py")
    cli.main(["run", script, f"--server.port={port}", *_FLAGS], standalone_mode=False)


def _variables(settings: Settings) -> dict[str, str]:
    values = {
        "RAG_LIBRARY": settings.library,
        "RAG_MODELS": str(settings.models),
        "RAG_LLM": settings.llm,
        "RAG_OFFLINE": "1" if settings.offline else None,
        "RAG_CHROMA_URL": settings.chroma_url,
    }
    return {name: value for name, value in values.items() if value}


def _free_port(wanted: int | None) -> int:
    for port in [wanted] if wanted else _DEFAULT_PORTS:
        try:
            socket.create_server((_HOST, port)).close()
        except OSError:
            continue
        return port
    raise RagError(f"Port {port} is in use or not allowed. Choose another with --port.")


def _announce(port: int, open_browser: bool) -> None:
    while not _listening(port):
        time.sleep(0.1)
    url = f"http://{_HOST}:{port}"
    tell(f"The app is at {url} (Ctrl-C stops it).")
    if open_browser and _has_desktop():
        webbrowser.open(url)


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
