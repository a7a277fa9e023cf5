"""Starts the app and drives it in Chromium, for the screenshot, the benchmark and the tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

# Long enough for a busy machine to load the models.
PATIENCE_MS = 90_000
FINISHED = ".turn:not([data-status=unfinished])"


@contextmanager
def running_app(
    variables: Mapping[str, str], launcher: Sequence[str] = ("-m", "rag")
) -> Iterator[str]:
    """Runs `rag ui` with these environment variables added, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, *launcher, "ui", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, env={**os.environ, **variables}) as app:
        try:
            while not _listening(port):
                if app.poll() is not None:
                    raise RuntimeError("The app ended before it began to listen.")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            app.kill()


def _listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    if (path := find_chromium()) is None:
        sys.exit("Chromium is not on PATH. Install it, for example with `apt install chromium`.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def wait_for_models(page: Page) -> None:
    expect(page.get_by_text("Models ready")).to_be_attached()


def go_to(page: Page, title: str) -> None:
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()


def send(page: Page, question: str) -> None:
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(question)
    box.press("Enter")


def ask(page: Page, question: str) -> Locator:
    """Asks, waits until the answer is finished and saved, and returns its turn."""
    send(page, question)
    turn = page.locator(FINISHED).filter(has=page.get_by_role("heading", name=question)).last
    expect(turn).to_be_visible()
    page.wait_for_url(lambda address: "conversation=" in address and "asking=" not in address)
    return turn
