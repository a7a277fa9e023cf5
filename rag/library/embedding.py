"""Turning papers into passages with vectors, and keeping those in SQLite."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from rag.errors import RagError
from rag.library.catalog import EACH, array
from rag.library.database import Database
from rag.records import OnProgress, Progress, Span, ignore_progress
from rag.text.passages import split_passages

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

# Papers a batch: enough to keep every core busy, little to redo after a crash.
BATCH = 256


class PassageEmbedder(Protocol):
    """What a library needs of an embedding model."""

    @property
    def name(self) -> str: ...
    @property
    def max_tokens(self) -> int: ...
    def count_tokens(self, texts: Sequence[str], /) -> list[int]: ...
    def embed_passages(self, texts: Sequence[str], /) -> Vectors: ...


class Pending(NamedTuple):
    """A paper that has no vectors yet."""

    id: str
    title: str | None
    text: str


class Embedded(NamedTuple):
    paper: Pending
    passages: list[tuple[Span, bytes]]


def embedder_fault(database: Database, embedder: PassageEmbedder) -> str | None:
    """Why this embedder's vectors cannot be compared with the library's, if so."""
    made_by = database.value("SELECT embedder FROM library WHERE EXISTS (SELECT 1 FROM passages)")
    if made_by in (None, embedder.name):
        return None
    return f"The library was embedded with {made_by}, but the embedding model is {embedder.name}."


def require_embedder(database: Database, embedder: PassageEmbedder) -> None:
    if fault := embedder_fault(database, embedder):
        raise RagError(f"{fault} Run `rag doctor --repair` to embed it again, or switch back.")


def forget_vectors(database: Database) -> None:
    with database.transaction():
        database.rows("DELETE FROM passages")
        database.rows("UPDATE papers SET embedded = 0")
        database.note_change(passages=True)


def pending_ids(database: Database) -> list[str]:
    return database.column("SELECT id FROM papers WHERE NOT embedded ORDER BY n")


def pending_papers(database: Database, ids: Sequence[str]) -> list[Pending]:
    sql = f"SELECT id, title, text FROM papers WHERE id IN {EACH} AND NOT +embedded ORDER BY n"
    return [Pending(*row) for row in database.rows(sql, [array(ids)])]


def embed_pending(
    database: Database,
    embedder: PassageEmbedder,
    ids: Sequence[str],
    on_progress: OnProgress = ignore_progress,
) -> None:
    """Give vectors to those of these papers that lack them."""
    for start in range(0, len(ids), BATCH):
        if papers := pending_papers(database, ids[start : start + BATCH]):
            on_progress(Progress("Embedding", start, len(ids)))
            save(database, embedder, embed(embedder, papers))


def embed(embedder: PassageEmbedder, papers: Sequence[Pending]) -> list[Embedded]:
    wholes = [". ".join(filter(None, (paper.title, paper.text))) for paper in papers]
    plans = [
        [(Span(0, len(paper.text)), whole)]
        if tokens <= embedder.max_tokens
        else _split(embedder, paper)
        for paper, whole, tokens in zip(papers, wholes, embedder.count_tokens(wholes), strict=True)
    ]
    vectors = iter(embedder.embed_passages([text for plan in plans for _, text in plan]))
    return [
        Embedded(paper, [(span, next(vectors).astype("<f4").tobytes()) for span, _ in plan])
        for paper, plan in zip(papers, plans, strict=True)
    ]


def _split(embedder: PassageEmbedder, paper: Pending) -> list[tuple[Span, str]]:
    """Each passage of a long paper, and the text that stands for it: title first."""
    count, limit, heading = embedder.count_tokens, embedder.max_tokens, ""
    if paper.title:
        share = limit // 2 if paper.text else limit
        start, end = split_passages(paper.title, limit=share, count_tokens=count)[0]
        if not paper.text:
            return [(Span(0, 0), paper.title[start:end])]
        heading = f"{paper.title[start:end]}. "
        limit -= count([heading])[0]
    spans = split_passages(paper.text, limit=limit, count_tokens=count)
    return [(span, heading + paper.text[span.start : span.end]) for span in spans]


def save(database: Database, embedder: PassageEmbedder, batch: Iterable[Embedded]) -> None:
    """Keep the vectors of each paper that nobody has changed, removed or embedded meanwhile."""
    unchanged = "SELECT n FROM papers WHERE id = ? AND title IS ? AND text = ? AND NOT embedded"
    with database.transaction():
        require_embedder(database, embedder)
        for paper, passages in batch:
            if n := database.value(unchanged, paper):
                database.rows("UPDATE papers SET embedded = 1 WHERE n = ?", [n])
                for span, vector in passages:
                    # Named after its vector, so an index that has the name has the right vector.
                    name = f"{paper.id}:{span.start}:{zlib.crc32(vector):08x}"
                    database.rows(
                        "INSERT INTO passages VALUES (?, ?, ?, ?, ?)", [name, n, *span, vector]
                    )
        database.rows("UPDATE library SET embedder = ?", [embedder.name])
        database.note_change(passages=True)


def paper_of(passage_id: str) -> str:
    return passage_id.partition(":")[0]


def matrix(blobs: Sequence[bytes]) -> Vectors:
    """Stored vectors as the rows of an array."""
    import numpy as np

    return np.frombuffer(b"".join(blobs), dtype="<f4").reshape(len(blobs), -1)
