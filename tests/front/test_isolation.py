"""What a fresh process imports, and that it never reaches for the network."""

import json
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

HEAVY = {
    *("llama_cpp", "onnxruntime", "sentence_transformers", "tokenizers", "torch", "transformers"),
    *("chromadb", "mcp", "ray", "streamlit"),
}

# Records and refuses every connection and name look-up, except to 127.0.0.1.
WATCHER = """
import atexit, json, sys
attempts = []

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        host = arguments[1] and arguments[1][0]
    elif event.startswith(("socket.getaddrinfo", "socket.gethostby", "socket.getnameinfo")):
        host = arguments[0]
    else:
        return
    if host not in (None, "127.0.0.1"):
        attempts.append(str(host))
        raise OSError("refused by the test")

def report():
    with open("report.json", "w") as file:
        json.dump({"attempts": attempts, "modules": sorted(sys.modules)}, file)

sys.addaudithook(watch)
atexit.register(report)
"""
RAG = [sys.executable, "-c", f"{WATCHER}\nfrom rag.cli.main import main\nsys.exit(main())"]

pytestmark = pytest.mark.usefixtures("environment")


def report():
    return json.loads(Path("report.json").read_text())


def run(*arguments):
    done = subprocess.run([*RAG, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_watcher_sees_a_look_up():
    code = f"{WATCHER}\nimport socket\nsocket.getaddrinfo('localhost', 80)"
    subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert report()["attempts"] == ["localhost"]


@pytest.mark.parametrize("command", ["--help", "list"])
def test_light_commands_import_no_heavy_library(command):
    assert run(command)
    assert not HEAVY & set(report()["modules"])


def test_search_loads_no_language_model():
    assert "EquiformerV2" in run("search", "EquiformerV2")
    assert not {"llama_cpp", "sentence_transformers", "torch"} & set(report()["modules"])


def test_ask_from_an_empty_home_makes_no_attempt_on_the_network(new_user):
    assert "9%" in run("ask", "By how much does EquiformerV2 improve forces and energies?")
    assert report()["attempts"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="strace is for Linux")
def test_native_code_makes_no_attempt_either(require):
    """ONNX Runtime's telemetry starts from threads of its own, some seconds after its import."""
    require("strace")
    code = (
        "import socket, time, rag; started = time.monotonic()\n"
        "rag.Library().ask('What does EquiformerV2 improve?')\n"
        "time.sleep(max(0, started + 15 - time.monotonic()))\n"
        "socket.socket().connect_ex(('127.0.0.1', 9))"
    )
    calls = "connect,sendto,sendmsg,sendmmsg"
    refuse = ["-e", f"trace={calls}", "-e", f"inject={calls}:error=ENETUNREACH"]
    subprocess.run(["strace", "-f", "-o", "calls", *refuse, sys.executable, "-c", code], check=True)
    (only,) = (line for line in Path("calls").read_text().splitlines() if "AF_INET" in line)
    assert "htons(9)" in only


def handshake(port, **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    key = {"Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA=="}
    connection.request("GET", "/_stcore/stream", headers=upgrade | key | headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_the_app_refuses_foreign_pages_without_looking_anything_up():
    with subprocess.Popen([*RAG, "ui", "--no-browser"], stderr=subprocess.PIPE, text=True) as app:
        try:
            line = next(line for line in app.stderr if "http://127.0.0.1:" in line)
            port = int(line.split(":")[2].split()[0])
            assert handshake(port, Origin=f"http://127.0.0.1:{port}") == 101
            assert handshake(port, Origin="http://foreign.invalid") == 403
            assert handshake(port, Origin="http://foreign.invalid", Host="foreign.invalid") == 403
        finally:
            app.send_signal(signal.SIGINT)
    assert report()["attempts"] == []


def test_a_port_in_use_gets_one_line(rag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = rag("ui", "--port", taken.getsockname()[1])
    assert outcome.status == 1 and "--port" in outcome.err
