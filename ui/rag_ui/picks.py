"""What can be done with the picked papers."""

import streamlit as st

from rag.api import counted
from rag.api.browse import SAMPLE
from rag.records import Filters, Paper
from rag_ui.tab import Listing, Tab
from rag_ui.view import reporting_faults, view

# How many of the papers to be removed the question names.
_NAMED = 200


def show_picks(tab: Tab) -> None:
    def show(_: str) -> None:
        tab.listing = Listing("Picked", tab.picked)

    def compare(_: str) -> None:
        st.session_state["summarise-mode"] = "Comparison"
        tab.going_to = "summarise"

    if tab.picked:
        view(
            "picked",
            actions={
                "show": show,
                "ask": lambda _: tab.ask_within(tab.picked),
                "summarise": lambda _: tab.summarise("", Filters(papers=tab.picked)),
                "compare": compare,
                "remove": lambda _: st.session_state.update(removing=True),
                "clear": lambda _: tab.unpick(tab.picked),
            },
            exports=lambda: picked_papers(tab),
            count=len(tab.picked),
            removable=tab.name != SAMPLE,
        )


def picked_papers(tab: Tab, most: int | None = None) -> list[Paper]:
    return [tab.workspace.paper(each) for each in tab.picked[:most]]


def confirm_removal(tab: Tab) -> None:
    """Asks, if the user has just chosen to remove the picked papers."""

    @st.dialog(f"Remove {counted(len(tab.picked), 'paper')}?")
    def ask() -> None:
        view("removal", papers=picked_papers(tab, _NAMED), total=len(tab.picked))
        with st.container(horizontal=True):
            if st.button("Keep"):
                st.rerun()
            if st.button("Remove", type="primary"):
                with reporting_faults():
                    tab.workspace.remove(tab.picked)
                st.rerun()

    if st.session_state.pop("removing", False):
        ask()
