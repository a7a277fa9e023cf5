"""Install the committed project as users do, and run it from another folder.

It follows docs/offline.md word for word, the arrival in an empty home and without a network, and
then installs from a git URL. Each install must answer a question and serve the app. Needs Linux,
Chromium and a few minutes. RAG_MODELS and RAG_LLM choose the models that are carried across.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from rag.api import Models
from rag.settings import load_settings

ROOT = Path(__file__).resolve().parent.parent
QUESTION = "By how much does EquiformerV2 improve forces and energies?"
NO_NETWORK = ("unshare", "--map-root-user", "--net")
PAGE_MILLISECONDS = 120_000

Environment = dict[str, str]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clone, home = Path(folder, "clone"), Path(folder, "home")
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        page = (clone / "docs" / "offline.md").read_text(encoding="utf-8")
        departure, arrival = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)

        copy_models(clone / "carry" / "models")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        shell(departure, clone, os.environ | {"PATH": path})
        home.mkdir()
        (clone / "carry").rename(home / "carry")

        user = newcomer(home)
        require_answer(shell(arrival, home, user, *NO_NETWORK))
        user["RAG_MODELS"] = str(home / "carry" / "models")
        require_app(home, user)
        print("ok: the wheel installs without a network, answers and serves the app")

        pip = home / "rag" / "bin" / "pip"
        subprocess.run([pip, "uninstall", "--quiet", "--yes", "abstract-rag"], check=True)
        subprocess.run([pip, "install", "--quiet", f"git+{clone.as_uri()}"], check=True)
        shutil.rmtree(clone)
        require_answer(shell(f"rag/bin/rag ask '{QUESTION}'", home, user, *NO_NETWORK))
        require_app(home, user)
        print("ok: the git URL installs, answers and serves the app")


def copy_models(target: Path) -> None:
    """Spares `rag models pull` the download of those that are already on this machine."""
    settings = load_settings()
    for model in Models(settings).states():
        if model.active and model.state == "present" and settings.models in model.path.parents:
            shutil.copytree(model.path.parent, target / model.path.parent.name)


def newcomer(home: Path) -> Environment:
    """Nothing of this user or this machine's pip configuration, but the same Python."""
    return {
        "HOME": str(home),
        "PATH": f"{Path(sys.base_prefix, 'bin')}{os.pathsep}{os.defpath}",
        "PIP_CONFIG_FILE": os.devnull,
        "RAG_LLM": os.environ.get("RAG_LLM", ""),
    }


def shell(commands: str, folder: Path, environment: Environment, *wrapper: str) -> str:
    command = [*wrapper, "sh", "-exc", commands]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def require_answer(output: str) -> None:
    answer = output.rpartition("Nearest papers")[2]
    print(answer)
    if "9%" not in answer:
        sys.exit("The answer does not give the abstract's figure.")


def require_app(home: Path, environment: Environment) -> None:
    command = [str(home / "rag" / "bin" / "rag"), "ui", "--no-browser"]
    with subprocess.Popen(command, cwd=home, env=environment, stderr=subprocess.PIPE) as app:
        try:
            found = (re.search(rb"http://127\S+", line) for line in app.stderr or ())
            require_page(next(match for match in found if match)[0].decode())
        finally:
            app.terminate()
            app.communicate()


def require_page(url: str) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        box = page.get_by_test_id("stChatInputTextArea")
        box.fill(QUESTION, timeout=PAGE_MILLISECONDS)
        box.press("Enter")
        expect(page.get_by_text("9%").first).to_be_visible(timeout=PAGE_MILLISECONDS)


if __name__ == "__main__":
    main()
