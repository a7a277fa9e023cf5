"""Bringing papers in: new libraries, dropped files, and the receipt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from rag.api import Workspace
from rag.api.browse import DEFAULT, SAMPLE
from rag.errors import RagError, UsageError
from rag.records import OnProgress, Receipt
from rag_ui.jobs import Job
from rag_ui.server import the_server
from rag_ui.tab import Listing, Tab, choose_library
from rag_ui.view import follow, reporting_faults, view

_LISTS = {
    "added": "Added",
    "updated": "Updated",
    "duplicates": "Already here",
    "no_abstract": "Without an abstract",
}


def show_new_library() -> None:
    def create() -> None:
        name = st.session_state["new-library"].strip()
        st.session_state["new-library-menu"] = False
        with reporting_faults():
            if not name or name.startswith((".", "~")) or PureWindowsPath(name).name != name:
                raise UsageError("Name the library with letters, digits, spaces or hyphens.")
            if name.casefold() in map(str.casefold, the_server().sizes()):
                raise RagError(f"There is already a library '{name}'. Choose it in the sidebar.")
            the_server().open(name, create=True)
            choose_library(name)

    with (
        st.popover("New library", icon=":material/add:", key="new-library-menu", on_change="rerun"),
        st.form("create", border=False, clear_on_submit=True),
    ):
        st.text_input("Name", key="new-library", autocomplete="off")
        st.form_submit_button("Create", type="primary", on_click=create)


def show_import(tab: Tab) -> None:
    # A new key is the only way to empty the uploader.
    key = f"files-{st.session_state.setdefault('imports', 0)}"

    def start() -> None:
        files = st.session_state[key]
        st.session_state["imports"] += 1
        name = DEFAULT if tab.name == SAMPLE else tab.name
        with reporting_faults():
            library = the_server().open(name, create=True)
            library.importing = Job(lambda report: _add(library.workspace, files, report))
            choose_library(name)

    job = tab.library.importing
    if job and job.running:
        follow(job, lambda: _show_receipt(tab, job), every=0.5)
        return
    where = "a library of your own" if tab.name == SAMPLE else "this library"
    st.file_uploader(
        f"Drop files to add them to {where}: BibTeX, RIS, PubMed, Web of Science, CSV, "
        "Excel, JSON, text or PDF",
        accept_multiple_files=True,
        key=key,
        on_change=start,
    )
    if job:
        _show_receipt(tab, job)


def _add(
    workspace: Workspace, files: Sequence[UploadedFile], report: OnProgress
) -> Iterator[Receipt]:
    with TemporaryDirectory() as folder:
        # A folder each, since two dropped files may share a name.
        paths = [Path(folder, str(n), PureWindowsPath(f.name).name) for n, f in enumerate(files)]
        for path, file in zip(paths, files, strict=True):
            path.parent.mkdir()
            path.write_bytes(file.getbuffer())
        receipt = workspace.add(paths, on_progress=report)
    problems = (replace(problem, file=Path(problem.file).name) for problem in receipt.problems)
    yield replace(receipt, problems=tuple(problems))


def _show_receipt(tab: Tab, job: Job[Receipt]) -> None:
    key = f"receipt-{job.id}"

    def show(name: str) -> None:
        st.session_state[key] = name
        if name in _LISTS:
            ids = tuple(dict.fromkeys(getattr(job.items[0], name)))
            tab.listing = Listing(_LISTS[name], ids)

    def dismiss(_: str) -> None:
        tab.library.importing = None

    view(
        "receipt",
        actions={"show": show, "stop": lambda _: job.stop(), "dismiss": dismiss},
        job=job,
        receipt=job.items[0] if job.items else None,
        shown=st.session_state.get(key),
    )
