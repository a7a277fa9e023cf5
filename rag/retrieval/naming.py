"""Find the papers that a text calls by name."""

from dataclasses import dataclass
from functools import lru_cache

from rag.inference.embedder import Embedder
from rag.library.store import Store
from rag.records import Filters, Paper, Span
from rag.retrieval.fusion import Candidate
from rag.retrieval.matching import coverage
from rag.retrieval.query import Query
from rag.retrieval.spelling import is_ordinary
from rag.text.naming import full_text, own_names
from rag.text.words import WORD, find_phrase, is_coined, names, words

# A name that more papers than this use, such as LoRA or ImageNet, belongs to the field.
_FEW_PAPERS = 3
_OWNERS_POOL = 8
_FAR_MORE = 0.35


@dataclass(frozen=True)
class Mention:
    """Where a text names a paper. `own` tells its own name from a rare one that it only uses."""

    paper: Paper
    span: Span
    own: bool


def find_mentions(
    store: Store, embedder: Embedder, query: Query, ranked: list[Candidate], filters: Filters
) -> list[Mention]:
    """One mention a paper, in the order of the text. Better-ranked papers win a shared name."""
    papers = [candidate.paper for candidate in ranked]
    rare = [term for term, count in query.frequencies.items() if 0 < count <= _FEW_PAPERS]
    for term in names(query.text) + rare:
        found = store.keyword_search([term], k=_OWNERS_POOL, filters=filters, title_weight=5.0)
        papers += store.get(paper_id for paper_id, _ in found)
    leaders = papers[:_FEW_PAPERS]
    mentions = [
        Mention(paper, span, own)
        for paper in dict.fromkeys(papers)
        for name, own in _names_in(paper)
        if (match := find_phrase(name, query.text))
        and _points_at_paper(store, embedder, name, match[0], own=own, rank=papers.index(paper))
        for span in [Span(*match.span())]
    ]
    chosen: list[Mention] = []
    for mention in sorted(
        mentions, key=lambda m: (m.span.start - m.span.end, m.paper not in leaders, not m.own)
    ):
        if not any(
            other.paper == mention.paper
            or (other.span.start < mention.span.end and mention.span.start < other.span.end)
            for other in chosen
        ):
            chosen.append(mention)
    if len(chosen) == 1 and ranked and _means_another(store, query, chosen[0], ranked[0].paper):
        return []
    owners = [mention.paper for mention in chosen if mention.own]
    return [
        mention
        for mention in sorted(chosen, key=lambda mention: mention.span)
        if mention.own
        or not any(find_phrase(query.text[slice(*mention.span)], full_text(p)) for p in owners)
    ]


def _means_another(store: Store, query: Query, mention: Mention, best: Paper) -> bool:
    """Whether the best match uses the same name, and has far more of the text's other words."""
    theirs, named = (coverage(query, full_text(p), store.count()) for p in (best, mention.paper))
    shares_name = query.text[slice(*mention.span)] in full_text(best)
    return shares_name and theirs - named > _FAR_MORE


def absent_names(text: str, paper: Paper) -> list[str]:
    """The names in a text that the paper's record never uses."""
    record = " ".join([full_text(paper), *paper.authors, paper.venue or ""])
    return [name for name in names(text) if not _has_name(record, name)]


def _has_name(record: str, name: str) -> bool:
    """Also true where the record spells an acronym out, or has the name inside a compound."""
    if find_phrase(name, record):
        return True
    initials = "".join(word[0] for word in words(record))
    if name.removesuffix("s").isupper() and name.isalpha():
        return name.removesuffix("s").lower() in initials and len(name) > 2
    parts = [part for part in name.split("-") if not part.islower()]
    return parts != name.split("-") and all(find_phrase(part, record) for part in parts)


@lru_cache(maxsize=1024)
def _names_in(paper: Paper) -> list[tuple[str, bool]]:
    own = own_names(paper)
    used = [name for name in names(paper.text) if name not in own]
    return [(name, True) for name in own] + [(name, False) for name in used]


def _points_at_paper(
    store: Store, embedder: Embedder, name: str, typed: str, *, own: bool, rank: int
) -> bool:
    """Whether the user typed a name, and not ordinary words that happen to spell one."""
    count, top = store.frequency(name), rank == 0
    as_name = is_coined(typed) or (typed[0].isupper() and typed == name)
    single = WORD.fullmatch(typed) is not None
    if not own:
        if not (top or typed == name or count == 1):
            return False
        unusual = single and is_coined(name) and not is_ordinary(embedder, typed)
        return count <= _FEW_PAPERS and (unusual or (as_name and (is_coined(typed) or not single)))
    if as_name:
        return count <= _FEW_PAPERS or top or is_ordinary(embedder, typed) or is_coined(typed)
    if single and not all(is_ordinary(embedder, word) for word in words(typed)):
        return count <= _FEW_PAPERS or top
    if not single:
        return rank < _FEW_PAPERS and count <= _FEW_PAPERS
    return top and (count <= _FEW_PAPERS or is_coined(name))
