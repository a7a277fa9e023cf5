"""The only way that text from a paper or a user reaches the page.

Streamlit reads most labels as Markdown, where an abstract's `$` becomes maths and its image link
is fetched. A view is an HTML template instead, with every value escaped.
"""

from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from streamlit.components.v2.types import ComponentRenderer

from rag.api import (
    FORMATS,
    Exportable,
    cited_sentences,
    cited_sources,
    counted,
    describe_coverage,
    describe_filters,
    describe_origin,
    export,
)
from rag.errors import RagError
from rag_ui import formatting
from rag_ui.jobs import Job
from rag_ui.server import the_server

ASSETS = Path(__file__).parent / "assets"

# A button's `data-action` names its handler, which gets the button's `data-value`.
Actions = Mapping[str, Callable[[str], object]]


def view(
    template: str,
    *,
    key: str | None = None,
    actions: Actions | None = None,
    exports: Callable[[], Exportable] | None = None,
    ticked: Sequence[str] = (),
    **values: object,
) -> None:
    """Show a template. `exports` gives what its export menu saves; `ticked` ticks its boxes."""
    # Streamlit refuses a component key with two underscores, which a library's name may have.
    name = f"view-{key or template}".replace("_", "+")

    def act() -> None:
        action = st.session_state[name].get("action")
        if not action:
            return
        with reporting_faults():
            if exports and action["name"] == "export":
                st.session_state[f"{name}-file"] = _file(exports(), action["value"])
            elif actions and action["name"] in actions:
                actions[action["name"]](action["value"])

    data = {
        "key": name,
        "html": _templates().get_template(f"{template}.html").render(values),
        "picked": list(ticked),
        "download": st.session_state.pop(f"{name}-file", None),
    }
    _component()(key=name, data=data, on_action_change=act)


@contextmanager
def reporting_faults() -> Iterator[None]:
    """For callbacks, which run before the page is drawn: `show_fault` tells the user."""
    try:
        yield
    except RagError as error:
        st.session_state["fault"] = str(error)


def show_fault() -> None:
    if fault := st.session_state.pop("fault", None):
        view("notice", key="fault", tone="fault", text=fault)


def live(job: Job[Any], draw: Callable[[], None], *, every: float = 0.25) -> None:
    """Draw, and keep the drawing up to date if the job is still running."""
    if job.running:
        follow(job, draw, every=every)
    else:
        draw()


def follow(job: Job[Any], draw: Callable[[], None], *, every: float) -> None:
    """Draw every so many seconds while the job runs, then redraw the whole page."""

    @st.fragment(run_every=every)
    def redraw() -> None:
        if not job.running:
            st.rerun()
        draw()

    redraw()


def _file(item: Exportable, suffix: str) -> dict[str, str]:
    # The LaTeX export asks for its bibliography by this name.
    stem = "references" if suffix == ".bib" else "abstract-rag"
    content = b64encode(export(item, suffix).encode()).decode()
    return {"id": uuid4().hex, "name": stem + suffix, "base64": content}


@cache
def _component() -> ComponentRenderer:
    def joined(*names: str) -> str:
        return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)

    return st.components.v2.component(
        "view",
        html='<div class="view"></div>',
        css=joined("base.css", "reading.css", "library.css"),
        js=joined("view.js", "map.js"),
    )


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(ASSETS.parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        cited_sentences=cited_sentences,
        cited_sources=cited_sources,
        formats=FORMATS,
        models_loading=lambda: the_server().loading.running,
    )
    templates.filters.update(
        address=formatting.address,
        byline=describe_origin,
        counted=counted,
        cut_at=formatting.cut_at,
        describe_coverage=describe_coverage,
        describe_filters=describe_filters,
        describe_progress=formatting.describe_progress,
        dots_path=formatting.dots_path,
        number="{:,}".format,
        spans=formatting.spans,
    )
    return templates
