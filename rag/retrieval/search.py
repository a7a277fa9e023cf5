"""Ranked papers, each with its best sentence."""

from rag.inference.models import Models
from rag.library.store import Store
from rag.records import NO_FILTERS, Filters, Hit, Paper, Span
from rag.retrieval.fusion import paper_vector, rank_papers
from rag.retrieval.query import Query, prepare, require_question
from rag.text.sentences import split_sentences
from rag.text.words import stem, stems


def search(
    store: Store, models: Models, query: str, *, k: int = 10, filters: Filters = NO_FILTERS
) -> list[Hit]:
    text = require_question(models.embedder, query, what="query")
    prepared = prepare(store, models.embedder, text)
    return [
        Hit(found.paper, found.score, _best_sentence(models, prepared, found.paper))
        for found in rank_papers(store, prepared, k=k, filters=filters)
    ]


def similar(store: Store, paper: Paper, *, k: int = 10) -> list[Hit]:
    """The papers nearest to this one, scored by cosine."""
    scores = dict(store.vector_search(paper_vector(store.vectors([paper.id])[paper.id]), k=k + 1))
    scores.pop(paper.id, None)
    return [Hit(other, scores[other.id]) for other in store.get(list(scores)[:k])]


def _best_sentence(models: Models, query: Query, paper: Paper) -> Span | None:
    """The sentence with the query's rarest words or, where none has any, its meaning."""
    spans = split_sentences(paper.text)
    if not spans:
        return None
    texts = [paper.text[start:end] for start, end in spans]
    rarity = {stem(term): (count + 1) ** -0.25 for term, count in query.frequencies.items()}
    scores = [sum(rarity.get(word, 0.0) for word in sorted(stems(text))) for text in texts]
    if not any(scores):
        scores = (models.embedder.embed_passages(texts) @ query.vector).tolist()
    return spans[scores.index(max(scores))]
