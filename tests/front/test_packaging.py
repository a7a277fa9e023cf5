import json
import os
import runpy
import shutil
import subprocess
import sys
import threading
import tomllib
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]

posix_only = pytest.mark.skipif(os.name != "posix", reason="the scripts are for Linux and macOS")


def test_the_wheel_carries_the_app_and_sample_but_no_weights(new_user, monkeypatch, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        archive.extractall("site")
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"rag"}
    bundled = {name.removeprefix("rag/_bundled/") for name in names}
    app = [path for path in (ROOT / "ui").rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert {path.relative_to(ROOT).as_posix() for path in app} <= bundled
    assert [name for name in bundled if name.startswith("models/")] == ["models/catalogue.toml"]

    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.delenv("RAG_MODELS")

    def installed(*arguments):
        return json.loads(subprocess.check_output([sys.executable, "-m", "rag", *arguments]))

    assert len(installed("list", "--json")) == 57
    assert Path(installed("models", "list", "--json")[0]["path"]).is_relative_to(tmp_path / "home")


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    lines = (ROOT / "scripts" / "constraints.txt").read_text().splitlines()
    pins = [line.split()[0].split("==") for line in lines if not line.startswith("#")]
    for wanted in map(Requirement, project["dependencies"] + extras["dev"] + extras["ray"]):
        versions = [version for name, version in pins if name == canonicalize_name(wanted.name)]
        assert versions and all(each in wanted.specifier for each in versions), f"pin {wanted}"


@pytest.fixture
def checkout(tmp_path):
    """The real shell scripts, around an installer that takes notes and a `rag` that echoes."""
    root = tmp_path / "a checkout"
    shutil.copytree(ROOT / "scripts", root / "scripts")
    shutil.copy(ROOT / "pyproject.toml", root)
    (root / ".venv" / "bin").mkdir(parents=True)
    (root / ".venv" / "bin" / "python").symlink_to(sys.executable)
    (root / ".venv" / "bin" / "rag").symlink_to(shutil.which("echo"))
    (root / "scripts" / "install.py").write_text(
        "import os, sys\nprint('installing')\nsys.exit('INTERRUPT' in os.environ)"
    )
    return root


@posix_only
def test_set_up_repeats_until_it_has_finished_and_after_pins_change(checkout):
    def run(**variables):
        done = subprocess.run(
            [checkout / "scripts" / "run", "two  words"],
            env=os.environ | {"PYTHON": sys.executable} | variables,
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stdout, done.stderr

    assert run(INTERRUPT="1") == (1, "", "installing\n")
    assert run() == (0, "two  words\n", "installing\n")
    assert run() == (0, "two  words\n", "")
    (checkout / "scripts" / "constraints.txt").write_text("torch==0")
    assert run() == (0, "two  words\n", "installing\n")


@pytest.fixture
def installer(tmp_path):
    """The installer's functions, aimed at an environment in a temporary folder."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    return runpy.run_path(str(tmp_path / "scripts" / "install.py"))


@posix_only
def test_a_missing_compiler_is_named_with_what_to_install(installer, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("RAG_LLAMA_INDEX", "")
    monkeypatch.delenv("CXX", raising=False)
    with pytest.raises(SystemExit, match="apt install build-essential"):
        installer["install_llama"]()


@posix_only
def test_a_half_installed_package_is_forgotten(installer, tmp_path):
    packages = tmp_path / ".venv" / "lib" / "python3" / "site-packages"
    for name in ("whole-1.dist-info/INSTALLER", "half-1.dist-info/METADATA"):
        (packages / name).parent.mkdir(parents=True)
        (packages / name).touch()
    installer["forget_half_installed"]()
    assert [path.name for path in packages.iterdir()] == ["whole-1.dist-info"]


@posix_only
def test_an_index_is_used_only_while_it_answers(installer, tmp_path):
    (tmp_path / "torch").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        index = f"http://127.0.0.1:{server.server_port}"
        offered = [installer["offers"](index, package) for package in ("torch", "absent")]
        server.shutdown()
    assert offered == [True, False]
    assert not installer["offers"](index, "torch")
