"""Counts, authors, years and venues, which come from the records and need no model."""

import re

from rag.answering import declining, forms
from rag.answering.reply import Reply, decline, numbered
from rag.library.store import Store
from rag.records import NO_FILTERS, Citation, Claim, Coverage, Filters, Paper

_LISTED = 20
_COMMONEST = 10
_PUBLISHED = r"(?:publish\w*|appear\w*|presented|come out|came out|accepted)"
_FIELDS = {
    "authors": r"^who(?: (?:wrote|authored|published|proposed|introduced)|"
    r"(?:['’]s| is| are| were| was)? (?:the |its )?(?:first |lead )?authors?)\b|"
    r"^(?:(?:list|name|what are) )?(?:the )?authors (?:of|for)\b|^\S+ authors\W*$",
    "year": rf"\b(?:when|(?:what|which) year)\b.*\b{_PUBLISHED}|"
    r"\b(?:publication year|year of publ)|^what year is\b",
    "venue": rf"\b(?:(?:what|which) (?:year and )?(?:venue|journal|conference))\b|"
    r"\bwhere (?:and when )?(?:was|did|is) (?!(?:\S+ ){0,2}(?:code|data|datasets?) )"
    rf".*\b{_PUBLISHED}\W*$",
    "doi": r"\bdoi\b",
}
_FACET = re.compile(
    r"^(?:which|what|who|how many|list)\b(?: the| are the| is the| different)* "
    r"(?:(?:most \w+ )?(author|venue|journal|conference|year|tag)s?|(?=has|wrote))\b(?P<rest>.*)",
    re.IGNORECASE,
)
_FACET_REST = re.compile(r"\b(?:most|wrote|common|often|represented|from|appears?|published)\b")


def wanted_fields(question: str) -> list[str]:
    return [field for field, asks in _FIELDS.items() if re.search(asks, question, re.IGNORECASE)]


def describe_paper(paper: Paper, fields: list[str]) -> Reply:
    values = {
        "authors": paper.authors and f"is by {_joined(list(paper.authors))}",
        "year": paper.year and f"was published in {paper.year}",
        "venue": paper.venue and f"appeared at {paper.venue}",
        "doi": paper.doi and f"has the DOI {paper.doi}",
    }
    known = [str(values[field]) for field in fields if values[field]]
    lacking = " or ".join(field.replace("doi", "DOI") for field in fields if not values[field])
    message = f"The record of {declining.called(paper)} gives no {lacking}." if lacking else None
    if message and not known:
        return decline("not_stated", message, [paper])
    claim = Claim(f"“{paper.label}” {_joined(known)}.", "catalog", (Citation(1, 0, 0),))
    return Reply(sources=numbered([paper]), claims=[claim], message=message)


def describe_library(store: Store, question: str, filters: Filters) -> Reply | None:
    """The reply to a question about the papers as a whole, if it is one."""
    facet = _FACET.match(question)
    if facet and filters == NO_FILTERS and not forms.topic_of(_FACET_REST.sub("", facet["rest"])):
        return _facet(store, (facet[1] or "author").lower())
    if not forms.wants_list(question) or forms.topic_of(question):
        return None
    count = store.count(filters)
    verb = "match" + "es" * (count == 1)
    papers = f"{count:,} paper{'s' * (count != 1)}"
    total = f"The library holds {papers}." if filters == NO_FILTERS else f"{papers} {verb}."
    if forms.wants_count(question) or not count:
        return Reply(claims=[Claim(total, "catalog")])
    every = store.papers(filters)
    sources = numbered(every[:_LISTED])
    lines = [Claim(f"“{s.paper.label}”.", "catalog", (Citation(s.n, 0, 0),)) for s in sources]
    return Reply(
        sources=sources,
        claims=[Claim(total, "catalog"), *lines],
        coverage=Coverage(len(sources), count, True, tuple(every[_LISTED:])),
    )


def _facet(store: Store, kind: str) -> Reply:
    kind = kind if kind in ("author", "year", "tag") else "venue"
    counts: dict[str, int] | dict[int, int] = getattr(store, f"{kind}s")()
    if not counts:
        return decline("not_stated", f"No record in the library gives its {kind}s.", [])
    commonest = sorted(counts.items(), key=lambda item: -item[1])[:_COMMONEST]
    listed = _joined([f"{name} ({papers:,})" for name, papers in commonest])
    text = f"The library has {len(counts):,} {kind}{'s' * (len(counts) > 1)}."
    return Reply(claims=[Claim(f"{text} By number of papers: {listed}.", "catalog")])


def _joined(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
