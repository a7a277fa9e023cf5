"""One app and one Chromium for all the browser tests.

Every test also asserts that its pages asked nothing of anyone but the app, threw no error, and
that the server made no attempt on the network.
"""

import os
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from app_driver import PATIENCE_MS, chromium, find_chromium, running_app

LAUNCHER = [str(Path(__file__).with_name("watched_app.py"))]


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("app")


@pytest.fixture(scope="session")
def start_app(browser, settings, home):
    variables = {name: "" for name in os.environ if name.startswith("RAG_")}
    variables |= {"RAG_HOME": str(home), "WATCH": str(home)}
    variables |= {"RAG_MODELS": str(settings.models), "RAG_LLM": settings.llm}
    return lambda **changes: running_app(variables | changes, LAUNCHER)


@pytest.fixture(scope="session")
def app(start_app):
    with start_app() as address:
        yield address


@pytest.fixture(scope="session")
def context(browser):
    """Shared, so that Streamlit's scripts are fetched and compiled once."""
    context = browser.new_context(
        viewport={"width": 1360, "height": 900},
        permissions=["clipboard-read", "clipboard-write"],
        reduced_motion="reduce",
    )
    context.set_default_timeout(PATIENCE_MS)
    return context


@pytest.fixture
def visit(context, app, home):
    """Opens a path of the app in a new tab."""
    foreign, errors = [], []

    def open_tab(path="?library=sample", address=app):
        def note(url):
            if urlsplit(url.removeprefix("blob:")).netloc != urlsplit(address).netloc:
                foreign.append(url)

        page = context.new_page()
        page.on("request", lambda request: note(request.url))
        page.on("websocket", lambda socket: note(socket.url))
        page.on("pageerror", errors.append)
        page.goto(f"{address}/{path}")
        return page

    yield open_tab
    for page in context.pages:
        errors += page.get_by_test_id("stException").all_inner_texts()
        page.close()
    assert not foreign
    assert not errors
    assert not (home / "attempts").exists(), (home / "attempts").read_text()


@pytest.fixture
def holding(home):
    """Within this block, answers stop after their evidence and large imports before embedding."""

    @contextmanager
    def hold():
        (home / "hold").touch()
        try:
            yield
        finally:
            (home / "hold").unlink()

    return hold
