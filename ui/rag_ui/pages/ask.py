"""Ask: a conversation with the library."""

import streamlit as st

from rag.api.browse import SAMPLE, overview
from rag_ui.empty import shown_as_empty
from rag_ui.reply import show_reply
from rag_ui.scope import show_scope
from rag_ui.server import Asking
from rag_ui.tab import Tab
from rag_ui.view import view


def show(tab: Tab) -> None:
    if shown_as_empty(tab):
        return
    asking = tab.asking
    turns = tab.workspace.turns(tab.conversation) if tab.conversation else []
    if asking:
        # The job saves its turn as it ends, which must not show it twice.
        turns = turns[: len(asking.history)]
    if not turns and not asking:
        view(
            "welcome",
            actions={"ask": lambda question: _ask(tab, question)},
            title="Ask your library",
            lead="Each sentence of an answer is checked against the source and opens the "
            "sentence that it cites. When the abstracts do not say, neither does the answer.",
            sample=tab.name == SAMPLE,
            examples=() if tab.filters.papers else overview(tab.workspace).examples,
        )
    # A turn keeps its key as it goes from unfinished to saved, and so what the user opened in it.
    prefix = f"turn-{tab.visit}"
    for n, turn in enumerate(turns):
        latest = n == len(turns) - 1 and not asking
        show_reply(tab, turn.question, turn, key=f"{prefix}-{n}", latest=latest)
    if asking:
        show_reply(tab, asking.question, asking.job, key=f"{prefix}-{len(turns)}")
    with st.bottom:
        show_scope(tab)
        st.chat_input(
            "Ask a follow-up, or something new" if turns else "Ask about your papers",
            key="question",
            on_submit=lambda: _ask(tab, st.session_state["question"]),
        )
    if asking and asking.job.succeeded:
        # It ended during this run, too late for the sidebar and the address.
        st.rerun()


def show_conversations(tab: Tab) -> None:
    def delete(conversation: str) -> None:
        tab.workspace.delete_conversation(int(conversation))
        if tab.conversation == int(conversation):
            if tab.asking:
                tab.asking.job.stop()
            tab.open_conversation(None)

    st.button(
        "New conversation",
        icon=":material/add:",
        width="stretch",
        on_click=lambda: tab.open_conversation(None),
    )
    view(
        "conversations",
        actions={"open": lambda number: tab.open_conversation(int(number)), "delete": delete},
        conversations=tab.workspace.conversations(),
        current=tab.conversation,
    )


def _ask(tab: Tab, question: str) -> None:
    """A new question takes over from one that is still being answered."""
    tab.note_answer()
    if tab.asking:
        tab.asking.job.stop()
        tab.library.asking.pop(tab.asking.job.id, None)
    tab.asking = Asking(tab.workspace, tab.conversation, question, tab.filters)
    tab.library.asking[tab.asking.job.id] = tab.asking
