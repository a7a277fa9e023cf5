"""What a page shows when the library has no papers to work on."""

from rag.api.browse import overview
from rag_ui.tab import Tab
from rag_ui.view import view


def shown_as_empty(tab: Tab) -> bool:
    """If the library is empty, says so and offers the way to fill it."""

    def follow(_: str) -> None:
        tab.going_to = "library"

    if overview(tab.workspace).papers:
        return False
    view("empty", actions={"follow": follow})
    return True
