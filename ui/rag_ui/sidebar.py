"""The choice of library, and the state of the models."""

import streamlit as st

from rag.records import ModelState
from rag_ui.server import Server
from rag_ui.tab import choose_library
from rag_ui.view import follow, live, view

_LEAST_READY_FIRST = ("downloading", "missing", "loading", "present", "ready")


def show_libraries(server: Server) -> str:
    """Returns the name of the library to show."""
    sizes = server.sizes()
    # An address may name only a library that is on offer, never any folder.
    if "tab" not in st.session_state and st.query_params.get("library") in sizes:
        choose_library(st.query_params["library"])
    chosen: str | None = st.session_state.get("chosen-library")
    name = chosen if chosen in sizes and chosen else server.first_choice(sizes)
    st.session_state["library"] = name
    st.selectbox(
        "Library",
        list(sizes),
        key="library",
        on_change=lambda: choose_library(st.session_state["library"]),
    )
    return name


def show_models(server: Server) -> None:
    def draw() -> None:
        models = _active(server)
        overall = min((model.state for model in models), key=_LEAST_READY_FIRST.index)
        view("models", models=models, overall=overall)

    live(server.loading, draw, every=1)


def show_model_notice(server: Server) -> None:
    """While the models cannot answer: why not, and what to do."""
    job = server.loading

    def absent() -> list[ModelState]:
        return [model for model in _active(server) if model.state in ("missing", "downloading")]

    def draw() -> None:
        view("fetching", actions={"retry": lambda _: server.load_again()}, job=job, absent=absent())

    if job.running and absent():
        follow(job, draw, every=1)
    elif job.error:
        draw()


def _active(server: Server) -> list[ModelState]:
    return [model for model in server.models.states() if model.active]
