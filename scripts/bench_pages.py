"""Times the app's pages in Chromium, on the sample and on a larger library.

A time runs from the click or key press until the result is on screen. The two libraries take
turns, in two tabs of one server. The first visit, which fills the caches, is reported apart.
"""

import argparse
import shutil
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from app_driver import PATIENCE_MS, chromium, go_to, running_app, wait_for_models
from playwright.sync_api import Page

from rag.settings import load_settings

TARGET = 2
QUERIES = ("pruning transformers", "private optimisation", "graph networks", "diffusion sampling")
# Checked on every frame; Playwright's own waits back off to half a second between looks.
_SHOWN = """([selector, text]) => [...document.querySelectorAll("[class*=st-key-view-] *")].some(
    (host) => host.shadowRoot?.querySelector(selector)?.textContent.includes(text))"""


def timed(page: Page, act: Callable[[], object], selector: str, text: str = "") -> float:
    # Lets the page finish whatever the last step left it drawing.
    page.wait_for_timeout(300)
    start = time.perf_counter()
    act()
    page.wait_for_function(_SHOWN, arg=[selector, text])
    return time.perf_counter() - start


def tour(page: Page, query: str) -> Iterator[tuple[str, float]]:
    """Each step's name and time. It starts and ends on the Ask page."""

    def click(name: str) -> Callable[[], object]:
        return lambda: page.get_by_text(name).first.click()

    yield "Summarise page", timed(page, lambda: go_to(page, "Summarise"), ".empty")
    yield "Check page", timed(page, lambda: go_to(page, "Check a draft"), "h1", "Check")
    yield "Library page", timed(page, lambda: go_to(page, "Library"), ".listing", "All papers")
    search = page.get_by_placeholder("Search by topic")
    search.fill(query)
    yield "search", timed(page, lambda: search.press("Enter"), ".listing", query)
    yield "more like this", timed(page, click("More like this"), ".listing", "More like")
    yield "pick", timed(page, page.locator(".papers input").first.check, ".picked")
    yield "papers by year", timed(page, click("By year"), ".years")
    yield "topic map", timed(page, click("Topic map"), ".map")
    yield (
        "choose a topic",
        timed(page, page.locator(".map button").first.click, ".listing", "Topic"),
    )
    timed(page, click("Back to all papers"), ".listing", query)
    click("Unpick all")()
    yield "Ask page", timed(page, lambda: go_to(page, "Ask"), ".welcome")


def measure(library: Path, rounds: int) -> dict[str, list[list[float]]]:
    """By step, the times on the sample and the times on the library."""
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[], []])
    with TemporaryDirectory() as home:
        shutil.copytree(library, Path(home, "libraries", "large"))
        variables = {"RAG_HOME": home, "RAG_MODELS": str(load_settings().models), "RAG_LIBRARY": ""}
        with running_app(variables) as address, chromium() as browser:
            pages = [browser.new_page(viewport={"width": 1360, "height": 900}) for _ in range(2)]
            for page, name in zip(pages, ("sample", "large"), strict=True):
                page.set_default_timeout(PATIENCE_MS)
                page.goto(f"{address}/?library={name}")
                wait_for_models(page)
                print(" ".join(page.locator(".scope").inner_text().split()))
            for turn in range(rounds + 1):
                for side, page in enumerate(pages):
                    for step, seconds in tour(page, QUERIES[turn % len(QUERIES)]):
                        times[step][side].append(seconds)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="a library's folder, which is copied")
    parser.add_argument("--rounds", type=int, default=7, help="visits after the first")
    args = parser.parse_args()
    times = measure(args.library, args.rounds)
    print(f"{'median ms':16}{'sample':>8}{'large':>8}{'ratio':>7}   first visit")
    worst = 0.0
    for step, (small, large) in times.items():
        usual, at_scale = (1000 * statistics.median(side[1:]) for side in (small, large))
        worst = max(worst, at_scale / usual)
        first = f"{1000 * small[0]:.0f} and {1000 * large[0]:.0f}"
        print(f"{step:16}{usual:8.0f}{at_scale:8.0f}{at_scale / usual:7.2f}   {first}")
    print(f"Worst ratio {worst:.2f}; the target is at most {TARGET}.")
    sys.exit(worst > TARGET)


if __name__ == "__main__":
    main()
