"""Library: add papers, find them, pick them and see them as a whole."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from rag.api import counted
from rag.api.browse import Dot, matching_ids, overview, topic_map
from rag.records import NO_FILTERS, Hit
from rag_ui import adding
from rag_ui.picks import confirm_removal, show_picks
from rag_ui.scope import show_scope
from rag_ui.tab import Listing, Tab
from rag_ui.view import view

_PAGE_SIZE = 20


def show(tab: Tab) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        view("heading", title="Library", lead="")
        adding.show_new_library()
    with st.container():
        adding.show_import(tab)
    if not overview(tab.workspace).papers:
        view(
            "hint",
            title="This library has no papers yet",
            text="Export from Zotero, Mendeley, EndNote, PubMed or Scopus with the abstracts "
            "included, and drop the file above.",
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        query = st.text_input(
            "Search",
            key="query",
            type="search",
            placeholder="Search by topic, name or half-remembered words",
            label_visibility="collapsed",
            autocomplete="off",
            on_change=lambda: _list(tab, None),
        ).strip()
        chart = st.segmented_control(
            "Chart", ("By year", "Topic map"), key="chart", label_visibility="collapsed"
        )
    show_scope(tab)
    with st.container():
        if chart:
            (_show_years if chart == "By year" else _show_map)(tab)
    _show_papers(tab, query)
    with st.bottom:
        show_picks(tab)
    confirm_removal(tab)


def _list(tab: Tab, listing: Listing | None) -> None:
    tab.listing = listing


def _show_years(tab: Tab) -> None:
    def choose(year: str) -> None:
        tab.filters = replace(tab.filters, year_from=int(year), year_to=int(year))
        tab.listing = None

    library = overview(tab.workspace)
    if library.years:
        undated = library.papers - sum(library.years.values())
        view("years", actions={"year": choose}, years=library.years, undated=undated)
    else:
        view("hint", key="no-years", title="No years", text="None of these papers has a year.")


def _show_map(tab: Tab) -> None:
    def choose(title: str, dots: Sequence[Dot]) -> None:
        tab.listing = Listing(title, tuple(dot.id for dot in dots)) if dots else None

    def choose_topic(number: str) -> None:
        topic = atlas.topics[int(number)]
        choose(f"Topic: {topic.name}", topic.dots)

    def choose_region(box: str) -> None:
        choose("A region of the map", atlas.within(*json.loads(box)) if box else ())

    with st.spinner("Drawing the map…"):
        atlas = topic_map(tab.workspace)
    listed = set(tab.listing.ids if tab.listing else ())
    view(
        "map",
        actions={"topic": choose_topic, "region": choose_region},
        atlas=atlas,
        dots=[(dot.x, dot.y, dot.label) for dot in atlas.dots],
        chosen=tuple(dot for dot in atlas.dots if dot.id in listed),
    )


def _show_papers(tab: Tab, query: str) -> None:
    def more_like(paper: str) -> None:
        similar = tuple(hit.paper.id for hit in tab.workspace.similar(paper, k=_PAGE_SIZE))
        tab.listing = Listing(f"More like {tab.workspace.paper(paper).label}", similar)

    with st.container():
        title, ids, found = _contents(tab, query)
    pages = math.ceil(len(ids) / _PAGE_SIZE)
    # Another list starts again at its first page.
    page_key = f"page-{hash((title, tab.filters, pages))}"
    start = (st.session_state.get(page_key, 1) - 1) * _PAGE_SIZE
    shown = ids[start : start + _PAGE_SIZE]
    view(
        "papers",
        actions={
            "tick": tab.tick,
            "similar": more_like,
            "pick_all": lambda _: tab.pick(ids),
            "ask": lambda _: tab.ask_within(ids),
            "back": lambda _: _list(tab, None),
        },
        ticked=tab.picked,
        title=title,
        start=start,
        total=len(ids),
        hits=[found.get(each) or Hit(tab.workspace.paper(each), 0) for each in shown],
        closable=tab.listing is not None,
        askable=bool(tab.listing or query),
    )
    if pages > 1:
        st.pagination(pages, key=page_key)


def _contents(tab: Tab, query: str) -> tuple[str, Sequence[str], dict[str, Hit]]:
    """The list's title and paper ids, and the hits if it is a search's."""
    if tab.listing:
        allowed = set(matching_ids(tab.workspace, tab.filters))
        ids = [each for each in tab.listing.ids if each in allowed]
        return f"{tab.listing.title} · {counted(len(ids), 'paper')}", ids, {}
    if query:
        with st.spinner("Searching…"):
            hits = tab.workspace.search(query, k=_PAGE_SIZE, filters=tab.filters)
        found = {hit.paper.id: hit for hit in hits}
        return f"Best matches for “{query}”", list(found), found
    title = "All papers" if tab.filters == NO_FILTERS else "Papers that pass the filters"
    return f"{title}, latest addition first", matching_ids(tab.workspace, tab.filters), {}
