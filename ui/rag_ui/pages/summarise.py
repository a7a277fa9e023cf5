"""Summarise: prose on a topic or on picked papers, and tables that compare papers."""

from collections.abc import Sequence

import streamlit as st

from rag.api import DEFAULT_COLUMNS, export
from rag.records import Table
from rag_ui.empty import shown_as_empty
from rag_ui.formatting import spans_by_paper
from rag_ui.jobs import Job
from rag_ui.picks import picked_papers
from rag_ui.reply import show_reply
from rag_ui.scope import show_scope
from rag_ui.tab import Comparison, Tab
from rag_ui.view import live, view

# Each cell is a question to the model, so a longer table would take too long to wait for.
_MOST_ROWS = 30
_SUGGESTIONS = 5


def show(tab: Tab) -> None:
    view(
        "heading",
        title="Summarise",
        lead="What your papers say about a topic, as cited prose or side by side.",
    )
    if shown_as_empty(tab):
        return
    st.session_state.setdefault("summarise-mode", "Summary")
    mode = st.segmented_control(
        "Kind",
        ("Summary", "Comparison"),
        key="summarise-mode",
        required=True,
        label_visibility="collapsed",
        persist_state="session",
    )
    with st.container(key=f"mode-{mode}"):
        (_show_summaries if mode == "Summary" else _show_comparison)(tab)


def _show_summaries(tab: Tab) -> None:
    with (
        st.form("summary", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(
            "Topic",
            key="topic",
            placeholder="Leave it empty to summarise the chosen papers"
            if tab.filters.papers
            else "A subject, a method or a question",
            autocomplete="off",
            persist_state="session",
        )
        st.form_submit_button(
            "Summarise",
            type="primary",
            on_click=lambda: tab.summarise(st.session_state["topic"].strip(), tab.filters),
        )
    show_scope(tab)
    for summary in tab.summaries:
        latest = summary is tab.summaries[-1]
        title = summary.topic or "The chosen papers"
        if summary is not tab.summaries[0]:
            title += " (continued)"
        key = f"summary-{summary.job.id}"
        show_reply(tab, title, summary.job, key=key, latest=latest)
    if not tab.summaries:
        view(
            "hint",
            title="A first draft of your related work",
            text="Name a topic to get its papers grouped by theme, each sentence cited. "
            "To summarise particular papers, pick them on the Library page.",
        )


def _show_comparison(tab: Tab) -> None:
    def compare(columns: Sequence[str]) -> None:
        if tab.comparison:
            tab.comparison.job.stop()
        ids = tab.picked[:_MOST_ROWS]
        job = Job(lambda _: tab.workspace.compare(ids, columns))
        tab.comparison = Comparison(tuple(columns), job)

    def add(paper: str) -> None:
        tab.pick([paper])
        st.session_state["compare-query"] = ""

    query = st.text_input(
        "Papers",
        key="compare-query",
        placeholder="Find a paper to add",
        icon=":material/search:",
        autocomplete="off",
    ).strip()
    hits = tab.workspace.search(query, k=_SUGGESTIONS) if query else []
    view(
        "rows",
        actions={"add": add, "drop": lambda paper: tab.unpick([paper])},
        suggestions=[hit.paper for hit in hits if hit.paper.id not in tab.picked],
        papers=picked_papers(tab, _MOST_ROWS),
        picked=len(tab.picked),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        columns = st.multiselect(
            "Columns: type a question of your own and press Enter",
            DEFAULT_COLUMNS,
            DEFAULT_COLUMNS,
            key="columns",
            accept_new_options=True,
            persist_state="session",
        )
        ready = bool(columns and tab.picked)
        st.button("Compare", type="primary", disabled=not ready, on_click=compare, args=(columns,))
    if comparison := tab.comparison:
        live(comparison.job, lambda: _show_table(comparison))


def _show_table(comparison: Comparison) -> None:
    job = comparison.job
    table = Table(comparison.columns, tuple(job.items))
    cells = [(cell.citations, [row.source]) for row in table.rows for cell in row.cells if cell]
    view(
        "table",
        key=f"table-{job.id}",
        actions={"stop": lambda _: job.stop()},
        exports=lambda: table,
        table=table,
        job=job,
        spans=spans_by_paper(cells),
        text="" if job.running else export(table, ".md"),
    )
