"""What surrounds every page: navigation, the choice of library and the models' state."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from rag.errors import RagError
from rag_ui import sidebar
from rag_ui.pages import ask, check, library, summarise
from rag_ui.server import Server, the_server
from rag_ui.tab import PageName, Tab
from rag_ui.view import ASSETS, show_fault, view

_PAGES: dict[PageName, tuple[str, str, Callable[[Tab], None]]] = {
    "ask": ("Ask", ":material/forum:", ask.show),
    "summarise": ("Summarise", ":material/subject:", summarise.show),
    "check": ("Check a draft", ":material/fact_check:", check.show),
    "library": ("Library", ":material/library_books:", library.show),
}


def show_app() -> None:
    icon = str(ASSETS / "icon.svg")
    st.set_page_config("Abstract RAG", icon, layout="wide", initial_sidebar_state="auto")
    st.logo(icon, size="large")
    st.html(ASSETS / "page.css")
    pages = {
        name: st.Page(
            partial(_show_page, name), title=title, icon=glyph, url_path=name, default=name == "ask"
        )
        for name, (title, glyph, _) in _PAGES.items()
    }
    current = st.navigation(list(pages.values()))
    tab: Tab | None = st.session_state.get("tab")
    if tab and tab.going_to:
        wanted, tab.going_to = pages[tab.going_to], None
        if wanted.title != current.title:
            st.switch_page(wanted)
    current.run()


def _show_page(page: PageName) -> None:
    # Always there, so that a notice coming or going does not move, and so reset, the page.
    notices = st.container()
    chooser, middle, bottom = (st.sidebar.container() for _ in range(3))
    try:
        server = the_server()
        with bottom:
            sidebar.show_models(server)
        with notices:
            sidebar.show_model_notice(server)
            show_fault()
        with chooser:
            tab = _tab(server, sidebar.show_libraries(server))
        tab.forget_removed()
        tab.note_answer()
        if page == "ask":
            with middle:
                ask.show_conversations(tab)
        _keep_in_address(tab)
        _PAGES[page][2](tab)
    except RagError as error:
        view("notice", tone="fault", text=str(error))


def _tab(server: Server, name: str) -> Tab:
    earlier: Tab | None = st.session_state.get("tab")
    if earlier and earlier.name == name:
        return earlier
    tab = st.session_state["tab"] = Tab(name, server.open(name))
    if earlier is None and st.query_params.get("library") == name:
        wanted = st.query_params.get("conversation")
        known = (each.id for each in tab.workspace.conversations() if str(each.id) == wanted)
        tab.conversation = next(known, None)
        tab.asking = tab.library.asking.get(st.query_params.get("asking", ""))
    return tab


def _keep_in_address(tab: Tab) -> None:
    """So that a reload, or a bookmark, comes back to the same place."""
    place = {"conversation": tab.conversation, "asking": tab.asking and tab.asking.job.id}
    address = {name: str(value) for name, value in place.items() if value}
    if address or "chosen-library" in st.session_state:
        address = {"library": tab.name, **address}
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)
