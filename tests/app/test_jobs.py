"""The app's background work, and the watcher that the browser tests rely on."""

import subprocess
import sys
import threading
import time
from pathlib import Path

from rag_ui import jobs
from rag_ui.formatting import describe_progress
from rag_ui.jobs import Job

from rag.errors import RagError
from rag.records import Progress


def finished(job):
    while job.running:
        time.sleep(0.01)
    return job


def test_time_left_follows_the_pace_of_the_current_step(monkeypatch):
    job = finished(Job(lambda _: ()))
    for now, progress in [
        (0, Progress("Reading", 0)),
        (500, Progress("Importing", 0, 3000)),
        (560, Progress("Importing", 1000, 3000)),
    ]:
        monkeypatch.setattr(jobs, "monotonic", lambda now=now: now)
        job.report(progress)
    assert describe_progress(job) == "Importing · 1,000 of 3,000 papers · about 2 min left"


def test_a_stopped_job_collects_no_more_and_closes_its_work():
    began, go_on, closed = (threading.Event() for _ in range(3))

    def work(_):
        try:
            yield "kept"
            began.set()
            go_on.wait()
            yield "dropped"
        finally:
            closed.set()

    job = Job(work)
    assert began.wait(30)
    job.stop()
    go_on.set()
    assert closed.wait(30)
    assert job.items == ["kept"] and not job.running


def test_a_fault_ends_the_job_with_its_message():
    def work(_):
        yield "kept"
        raise RagError("The disk is full.")

    job = finished(Job(work))
    assert (job.items, job.error) == (["kept"], "The disk is full.")


def test_the_watcher_notes_a_look_up_and_a_connection(tmp_path):
    code = """if True:
        import contextlib, pathlib, socket, sys, watched_app
        own = socket.create_server(("127.0.0.1", 0))
        watched_app.watch(pathlib.Path(sys.argv[1]), port=0)
        with contextlib.suppress(OSError):
            socket.getaddrinfo("localhost", None)
        with contextlib.suppress(OSError):
            socket.socket().connect(own.getsockname())"""
    subprocess.run([sys.executable, "-c", code, tmp_path], cwd=Path(__file__).parent, check=True)
    events = [line.split()[0] for line in (tmp_path / "attempts").read_text().splitlines()]
    assert events == ["socket.getaddrinfo", "socket.connect"]
