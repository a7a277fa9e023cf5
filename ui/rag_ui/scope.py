"""What is being searched: the library, its filters and the picked papers."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from rag.api import describe_filters
from rag.api.browse import SAMPLE, matching_ids, overview
from rag.records import NO_FILTERS, Filters
from rag_ui.tab import Tab
from rag_ui.view import view

# The fields of `Filters` that each chip shows, and clears.
_CHIPS = (("year_from", "year_to"), ("venue",), ("author",), ("tag",), ("papers",))


def show_scope(tab: Tab) -> None:
    def drop(fields: str) -> None:
        tab.filters = replace(tab.filters, **_fields(NO_FILTERS, json.loads(fields)))

    def within(_: str) -> None:
        tab.filters = Filters(papers=tab.picked)

    chips = {json.dumps(c): describe_filters(Filters(**_fields(tab.filters, c))) for c in _CHIPS}
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        view(
            "scope",
            actions={"drop": drop, "within": within},
            library="the sample library" if tab.name == SAMPLE else f"“{tab.name}”",
            total=overview(tab.workspace).papers,
            matching=len(matching_ids(tab.workspace, tab.filters)) if any(chips.values()) else 0,
            chips={fields: text for fields, text in chips.items() if text},
            picked=len(tab.picked) if tab.picked != tab.filters.papers else 0,
        )
        # Filled before it opens: an empty menu would choose to open downwards, off the page.
        with st.popover("Filters", icon=":material/tune:", type="tertiary", key="filters"):
            _show_filters(tab)


def _fields(filters: Filters, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(filters, name) for name in names}


def _show_filters(tab: Tab) -> None:
    def bound(field: str) -> dict[str, Any]:
        """Arguments that tie a widget to a field of the filters."""
        key = f"filter-{field}"

        def apply() -> None:
            change: dict[str, Any] = {field: st.session_state[key] or None}
            tab.filters = replace(tab.filters, **change)

        st.session_state[key] = getattr(tab.filters, field)
        return {"key": key, "on_change": apply, "placeholder": "Any"}

    library = overview(tab.workspace)
    with st.container(horizontal=True, width=360):
        st.selectbox("From year", list(library.years), index=None, **bound("year_from"))
        st.selectbox("To year", list(library.years), index=None, **bound("year_to"))
    st.selectbox("Venue", library.venues, index=None, **bound("venue"))
    st.text_input("Author", value=None, **bound("author"))
    st.selectbox("Tag", library.tags, index=None, **bound("tag"))
