"""The filters that templates use to turn records into text and attributes."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from urllib.parse import quote

from rag.api.browse import Dot
from rag.records import Citation, Paper, Source, Span
from rag_ui.jobs import Job


def address(paper: Paper) -> str | None:
    """Where to read the paper. A record's URL could be a script, so only the web will do."""
    if paper.doi:
        return f"https://doi.org/{quote(paper.doi)}"
    on_the_web = paper.url and paper.url.lower().startswith(("https://", "http://"))
    return paper.url if on_the_web else None


def spans(citations: Iterable[Citation], source: Source) -> str:
    return json.dumps([[each.start, each.end] for each in citations if each.source == source.n])


def spans_by_paper(
    cited: Iterable[tuple[Sequence[Citation], Sequence[Source]]],
) -> dict[str, list[Span]]:
    """Every cited span, by paper id. Each group of citations numbers its own sources."""
    found = defaultdict(list)
    for citations, sources in cited:
        ids = {source.n: source.paper.id for source in sources}
        for citation in citations:
            found[ids[citation.source]].append(Span(citation.start, citation.end))
    return dict(found)


def cut_at(text: str, cited: Iterable[Span]) -> list[tuple[int, str]]:
    """The text in pieces with their offsets, such that each span is a run of whole pieces."""
    cuts = sorted({0, len(text), *(offset for span in cited for offset in span)})
    return [(start, text[start:end]) for start, end in pairwise(cuts)]


def dots_path(dots: Iterable[Dot]) -> str:
    """One SVG path for many dots: a line of no length shows as its round cap."""
    return "".join(f"M{dot.x} {dot.y}h0" for dot in dots)


def describe_progress(job: Job[object]) -> str:
    progress = job.progress
    if progress is None:
        return ""
    scale, unit = (1_000_000, "MB") if progress.unit == "bytes" else (1, progress.unit)
    done = f"{progress.done // scale:,}"
    if progress.total:
        amount = f"{done} of {progress.total // scale:,} {unit}"
    else:
        amount = f"{done} {unit}" if progress.done else ""
    return " · ".join(filter(None, (progress.step, amount, _time_left(job.seconds_left))))


def _time_left(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    if seconds >= 90:
        return f"about {round(seconds / 60)} min left"
    return f"about {max(5, 5 * round(seconds / 5))} s left"
