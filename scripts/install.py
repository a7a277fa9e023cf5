"""Create .venv and install the pinned packages. `scripts/setup` calls this when needed.

Each step first looks at what is there, so an interrupted run can simply be repeated.
RAG_TORCH_INDEX and RAG_LLAMA_INDEX name other indexes of prebuilt wheels, such as GPU builds;
set to nothing, they leave the choice to pip.
"""

import fcntl
import os
import shutil
import subprocess
import sys
import urllib.request
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
CONSTRAINTS = ROOT / "scripts" / "constraints.txt"

MACOS = sys.platform == "darwin"
# PyPI's torch is a CUDA build of several GB on Linux, and small on macOS.
TORCH_INDEX = "" if MACOS else "https://download.pytorch.org/whl/cpu"
LLAMA_INDEX = f"https://abetlen.github.io/llama-cpp-python/whl/{'metal' if MACOS else 'cpu'}"
LLAMA = "llama-cpp-python"
PROBE_SECONDS = 4

NO_COMPILER = (
    "A C++ compiler is needed to build llama.cpp. Install one, then run this again: "
    "`sudo apt install build-essential` (Debian, Ubuntu), `sudo dnf install gcc-c++` (Fedora) "
    "or `xcode-select --install` (macOS)."
)


def main(extras: Sequence[str]) -> None:
    with Path(__file__).open() as lock:
        # A second set-up waits here, and then finds nothing left to do.
        fcntl.flock(lock, fcntl.LOCK_EX)
        create_venv()
        install_llama()
        install_torch()
        say("Installing the other packages (a few minutes the first time).")
        project = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
        require(pip_install("--editable", project))
        say("Set-up is complete.")


def create_venv() -> None:
    if PYTHON.exists() and has_moved():
        shutil.rmtree(VENV)
    forget_half_installed()
    if succeeds(PYTHON, "-m", "pip", "--version"):
        return
    say(f"Creating {VENV}.")
    # Without its interpreter, nothing in an old environment is of use.
    clear = [] if PYTHON.exists() else ["--clear"]
    if not succeeds(sys.executable, "-m", "venv", *clear, VENV):
        sys.exit(f"Cannot create {VENV}. On Debian or Ubuntu, `sudo apt install python3-venv`.")


def has_moved() -> bool:
    """Installed commands name their interpreter by its full path."""
    stamp = VENV / "ready-base"
    return stamp.exists() and not stamp.read_text().endswith(f" {ROOT}\n")


def forget_half_installed() -> None:
    """pip writes INSTALLER after a package's files, yet takes one without it for installed."""
    for record in VENV.glob("lib/*/site-packages/*.dist-info"):
        if not (record / "INSTALLER").exists():
            shutil.rmtree(record)


def install_llama() -> None:
    if is_pinned_version(LLAMA) and succeeds(PYTHON, "-c", "import llama_cpp"):
        return
    index = os.environ.get("RAG_LLAMA_INDEX", LLAMA_INDEX)
    if offers(index, LLAMA):
        say("Fetching a prebuilt llama.cpp.")
        fetched = pip_install("--extra-index-url", index, "--only-binary", LLAMA, LLAMA)
        # A wheel may have been built for another C library or processor.
        if fetched and succeeds(PYTHON, "-c", "import llama_cpp"):
            return
    if not has_compiler():
        sys.exit(NO_COMPILER)
    say("Building llama.cpp (about 9 minutes on two cores, unless pip has built it before).")
    succeeds(PYTHON, "-m", "pip", "uninstall", "--yes", LLAMA)
    require(pip_install(LLAMA))


def install_torch() -> None:
    if is_pinned_version("torch"):
        return
    say("Installing PyTorch, which converts the models.")
    index = os.environ.get("RAG_TORCH_INDEX", TORCH_INDEX)
    # The index's `+cpu` version sorts above the plain one, so pip prefers it.
    if not (offers(index, "torch") and pip_install("--extra-index-url", index, "torch")):
        require(pip_install("torch"))


def offers(index: str, package: str) -> bool:
    """Asked first, because pip takes minutes to give up on a host that does not answer."""
    if not index:
        return False
    try:
        urllib.request.urlopen(f"{index.rstrip('/')}/{package}/", timeout=PROBE_SECONDS).close()
    except OSError:
        say(f"{index} cannot be reached, so {package} comes from pip's usual index.")
        return False
    return True


def has_compiler() -> bool:
    # Run, not just found: macOS has a `c++` that only offers to install one.
    names = [*os.environ.get("CXX", "").split()[:1], "c++", "g++", "clang++"]
    return any(succeeds(name, "--version") for name in names)


def is_pinned_version(package: str) -> bool:
    pins = [line.split()[0] for line in CONSTRAINTS.read_text().splitlines() if line.strip()]
    found = VENV.glob(f"lib/*/site-packages/{package.replace('-', '_')}-*.dist-info")
    return any(f"{package}=={each.stem.split('-')[1].split('+')[0]}" in pins for each in found)


def pip_install(*arguments: str) -> bool:
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    return subprocess.run([*command, "--constraint", CONSTRAINTS, *arguments]).returncode == 0


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def require(installed: bool) -> None:
    if not installed:
        sys.exit("Set-up stopped at pip's error above. Running this again carries on from there.")


def say(text: str) -> None:
    print(f"==> {text}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted. Running this again carries on from there.")
