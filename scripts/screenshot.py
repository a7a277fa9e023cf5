"""Takes the README's screenshot: a real answer from the default models, on the sample."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from app_driver import PATIENCE_MS, ask, chromium, running_app, wait_for_models

from rag.settings import load_settings

QUESTIONS = (
    "What learning rate does DPZero use?",
    "By how much does EquiformerV2 improve forces and energies?",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).resolve().parent.parent / "docs" / "screenshot.png"
    parser.add_argument("--output", type=Path, default=default)
    output = parser.parse_args().output
    settings = load_settings()
    variables = {"RAG_MODELS": str(settings.models), "RAG_LIBRARY": "sample"}
    # An empty variable stands for the default.
    variables |= {"RAG_LLM": "", "RAG_EMBEDDER": "", "RAG_CHROMA_URL": ""}
    with (
        TemporaryDirectory() as home,
        running_app({**variables, "RAG_HOME": home}) as address,
        chromium() as browser,
    ):
        # With the prompts' saved starts, the time shown is not that of a first answer ever.
        (settings.home / "cache").mkdir(parents=True, exist_ok=True)
        Path(home, "cache").symlink_to(settings.home / "cache")
        page = browser.new_page(viewport={"width": 1320, "height": 940}, device_scale_factor=1.5)
        page.set_default_timeout(PATIENCE_MS)
        page.goto(address)
        wait_for_models(page)
        for question in QUESTIONS:
            ask(page, question)
        # The page scrolls smoothly to the last answer.
        page.wait_for_timeout(1500)
        page.screenshot(path=output)
    print(output)


if __name__ == "__main__":
    main()
