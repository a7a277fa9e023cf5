"""Check a draft: whether the library supports each sentence of the user's own text."""

import streamlit as st

from rag.records import Check
from rag_ui.empty import shown_as_empty
from rag_ui.formatting import spans_by_paper
from rag_ui.jobs import Job
from rag_ui.tab import Tab
from rag_ui.view import live, view


def show(tab: Tab) -> None:
    def check() -> None:
        if tab.checking:
            tab.checking.stop()
        draft = st.session_state["draft"]
        tab.checking = Job(lambda _: tab.workspace.check_draft(draft))

    view(
        "heading",
        title="Check a draft",
        lead="Each sentence is checked against your abstracts. One with \\cite{key} or [@key] "
        "is checked against that paper.",
    )
    if shown_as_empty(tab):
        return
    with st.form("check", border=False):
        st.text_area(
            "Your draft",
            key="draft",
            height=150,
            placeholder="Paste a sentence or a few paragraphs, then press Ctrl+Enter",
            persist_state="session",
        )
        st.form_submit_button("Check", type="primary", on_click=check)
    if job := tab.checking:
        live(job, lambda: _show_checks(job))


def _show_checks(job: Job[Check]) -> None:
    checks = list(job.items)
    view(
        "checks",
        key=f"checks-{job.id}",
        actions={"stop": lambda _: job.stop()},
        job=job,
        checks=checks,
        sources={each.paper.id: each for check in checks for each in check.sources}.values(),
        spans=spans_by_paper((check.citations, check.sources) for check in checks),
    )
