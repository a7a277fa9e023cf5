"""Results laid out for a person at a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rag import api
from rag.cli.terminal import Style, say
from rag.records import (
    Answer,
    Check,
    Citation,
    Claim,
    Event,
    Evidence,
    Filters,
    Hit,
    Paper,
    Receipt,
    Row,
    Source,
    Verdict,
)

_INDENT = "    "
_VERDICT_STYLES: dict[Verdict, Style] = {
    "supported": "green",
    "contradicted": "red",
    "not_stated": "yellow",
}
_REST_SHOWN = 10


def show_papers(papers: Iterable[Paper]) -> None:
    for paper in papers:
        say(api.describe_reference(paper), lead=f"{paper.id}  ")


def show_paper(paper: Paper) -> None:
    say(api.describe_label(paper), "bold")
    details = {
        "Authors": "; ".join(paper.authors),
        "Venue": paper.venue,
        "Year": paper.year,
        "DOI": paper.doi,
        "URL": paper.url,
        "Tags": "; ".join(paper.tags),
        "Key": paper.key,
        "Id": paper.id,
    }
    for name, value in details.items():
        if value:
            say(str(value), lead=f"{name:<9}")
    say()
    say(paper.text or "This record has no abstract.")


def show_receipt(receipt: Receipt, library: str) -> None:
    say(
        f"Read {api.counted(receipt.read, 'record')} into '{library}': "
        f"{len(receipt.added):,} added, {len(receipt.updated):,} updated, "
        f"{len(receipt.duplicates):,} already there, {len(receipt.problems):,} skipped."
    )
    if receipt.no_abstract:
        say(f"Kept with a title but no abstract: {len(receipt.no_abstract):,}.")
    for problem in receipt.problems:
        place = ", ".join(part for part in (problem.file, problem.where) if part)
        say(f"{place}: {problem.reason}", "yellow", lead="Skipped ")


def show_hits(hits: Sequence[Hit]) -> None:
    if not hits:
        say("No paper matches.")
    for rank, hit in enumerate(hits, start=1):
        say(api.describe_label(hit.paper), "bold", lead=f"{rank:>2}. ")
        say(_details(hit.paper), "dim", lead=_INDENT)
        if hit.sentence:
            _show_quotation(hit.paper.text[hit.sentence.start : hit.sentence.end])


def show_events(events: Iterable[Event], given: Filters) -> Iterator[Event]:
    """Show each event of an answer as it arrives, and pass it on."""
    sources: Sequence[Source] = ()
    theme = None
    for event in events:
        if isinstance(event, Evidence):
            sources = event.sources
            _show_evidence(event, given)
        elif isinstance(event, Claim):
            if event.theme and event.theme != theme:
                if theme:
                    say()
                say(event.theme, "bold")
            theme = event.theme
            _show_claim(event, sources)
        else:
            _show_ending(event)
        yield event


def show_row(columns: Sequence[str], row: Row) -> None:
    _show_source(row.source, "bold")
    for column, cell in zip(columns, row.cells, strict=True):
        say(column, "dim", lead=_INDENT)
        quoted = cell is not None and cell.origin == "quoted"
        say(api.describe_cell(cell), "italic" if quoted else "plain", lead=_INDENT * 2)
        if cell and not quoted:
            for sentence in api.cited_sentences(row.source, cell.citations):
                say(f"Source: “{sentence}”", "dim", lead=_INDENT * 2)
    say()


def show_checks(checks: Iterable[Check]) -> None:
    verdicts: Counter[str] = Counter()
    for check in checks:
        verdict = check.verdict.replace("_", " ")
        verdicts[verdict] += 1
        say(f"{verdict.capitalize()}: {check.claim}", _VERDICT_STYLES[check.verdict])
        if check.reason:
            say(check.reason, lead=_INDENT)
        if check.unknown_keys:
            say(f"Keys not in this library: {', '.join(check.unknown_keys)}", lead=_INDENT)
        for source in api.cited_sources(check.citations, check.sources):
            say(_name(source.paper), lead=_INDENT)
            for sentence in api.cited_sentences(source, check.citations):
                _show_quotation(sentence)
        say()
    tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
    say(f"{api.counted(verdicts.total(), 'sentence')} checked{f': {tally}' if tally else ''}.")


def _show_evidence(evidence: Evidence, given: Filters) -> None:
    if evidence.interpreted:
        say(evidence.interpreted, lead="Taken to mean: ")
    if evidence.filters != given:
        say(api.describe_filters(evidence.filters), lead="Filters: ")
    if evidence.sources:
        say("Nearest papers", "bold")
        for source in evidence.sources:
            _show_source(source)
        say()


def _show_claim(claim: Claim, sources: Sequence[Source]) -> None:
    text = f"{api.attributed(claim, sources)} {api.markers(claim.citations)}"
    say(text, "italic" if claim.origin == "quoted" else "plain")


def _show_ending(answer: Answer) -> None:
    if answer.verdict:
        say(f"Verdict: {answer.verdict}", "bold")
    if answer.message:
        say(answer.message, "yellow")
    written = [claim for claim in answer.claims if claim.origin == "generated"]
    _show_support([each for claim in written for each in claim.citations], answer.sources)
    if coverage := answer.coverage:
        say()
        say(api.describe_coverage(coverage))
        if coverage.rest:
            say("Next best (pick them with --paper ID):")
            show_papers(coverage.rest[:_REST_SHOWN])


def _show_support(citations: Sequence[Citation], sources: Sequence[Source]) -> None:
    if citations:
        say()
        say("Checked against the source", "bold")
    for source in api.cited_sources(citations, sources):
        for sentence in api.cited_sentences(source, citations):
            _show_quotation(sentence, f"[{source.n}] ")


def _show_source(source: Source, style: Style = "plain") -> None:
    say(_name(source.paper), style, lead=f"[{source.n}] ")


def _show_quotation(sentence: str, lead: str = _INDENT) -> None:
    say(f"“{sentence}”", "italic", lead=lead)


def _name(paper: Paper) -> str:
    return f"{api.describe_label(paper)} · {_details(paper)}"


def _details(paper: Paper) -> str:
    return " · ".join(filter(None, (api.describe_origin(paper), f"id {paper.id}")))
