"""Conversations, kept with the text that their answers cite."""

import json
import time
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Any

from rag.library.store import Store
from rag.records import Answer, Citation, Claim, Coverage, Filters, Paper, Seconds, Source


@dataclass(frozen=True)
class Conversation:
    """`title` is its first question."""

    id: int
    title: str
    turns: int
    updated: datetime


def list_conversations(store: Store) -> list[Conversation]:
    """The most recently used first."""
    rows = store.database.rows(
        """SELECT turns.conversation, json_extract(answer, '$.question'), length, latest FROM (
            SELECT min(n) AS n, max(n) AS last, count(*) AS length, max(time) AS latest
            FROM turns GROUP BY conversation
        ) JOIN turns USING (n) ORDER BY last DESC"""
    )
    return [Conversation(r[0], r[1], r[2], datetime.fromtimestamp(r[3], UTC)) for r in rows]


def turns(store: Store, conversation: int) -> list[Answer]:
    """Oldest first; none for a conversation that has been deleted."""
    sql = "SELECT answer FROM turns WHERE conversation = ? ORDER BY n"
    return [_decode(store, text) for text in store.database.column(sql, [conversation])]


def append(store: Store, conversation: int | None, answer: Answer) -> int:
    """Add a turn and return the conversation's id, a new one if `conversation` is `None`."""
    database = store.database
    with database.transaction():
        if not database.value("SELECT 1 FROM conversations WHERE id = ?", [conversation]):
            database.rows("INSERT INTO conversations DEFAULT VALUES")
            conversation = database.value("SELECT last_insert_rowid()")
        # A source may have been removed while the answer was being written.
        if kept := _without_removed(store, answer):
            sql = "INSERT INTO turns (conversation, time, answer) VALUES (?, ?, ?)"
            database.rows(sql, [conversation, time.time(), _encode(kept)])
    assert conversation is not None
    return conversation


def delete(store: Store, conversation: int) -> None:
    store.database.rows("DELETE FROM conversations WHERE id = ?", [conversation])


def forget_removed(store: Store) -> None:
    """Take out of every turn the papers that the library no longer has."""
    database = store.database
    for n in database.column("SELECT n FROM turns"):
        text = database.value("SELECT answer FROM turns WHERE n = ?", [n])
        kept = _without_removed(store, _decode(store, text))
        if kept is None:
            database.rows("DELETE FROM turns WHERE n = ?", [n])
        elif (new_text := _encode(kept)) != text:
            database.rows("UPDATE turns SET answer = ? WHERE n = ?", [new_text, n])


def _without_removed(store: Store, answer: Answer) -> Answer | None:
    """The answer less what it took from removed papers, or `None` if that was all of it."""
    present = {paper.id for paper in store.get(source.paper.id for source in answer.sources)}
    labels = [source.paper.label for source in answer.sources if source.paper.id not in present]
    if not labels:
        return answer

    def names_one(text: str | None) -> bool:
        return any(label.rstrip("…") in (text or "") for label in labels)

    sources = [source for source in answer.sources if source.paper.id in present]
    numbers = {source.n: n for n, source in enumerate(sources, 1)}
    claims = tuple(
        replace(
            claim,
            citations=tuple(replace(c, source=numbers[c.source]) for c in claim.citations),
            theme=None if names_one(claim.theme) else claim.theme,
        )
        for claim in answer.claims
        if all(c.source in numbers for c in claim.citations) and not names_one(claim.text)
    )
    was_its_subject = answer.status == "not_stated" and answer.sources[0].n not in numbers
    if (answer.claims and not claims) or was_its_subject or names_one(answer.message):
        return None
    coverage = answer.coverage
    if coverage:
        shown = max(coverage.shown - len(labels), 0)
        coverage = replace(coverage, shown=shown, total=coverage.total - coverage.shown + shown)
    return replace(
        answer,
        claims=claims,
        sources=tuple(Source(numbers[source.n], source.paper) for source in sources),
        verdict=answer.verdict if len(claims) == len(answer.claims) else None,
        interpreted=None if names_one(answer.interpreted) else answer.interpreted,
        coverage=coverage,
    )


def _encode(answer: Answer) -> str:
    """The papers that an answer left out can be hundreds, so they are kept by id alone."""
    data = asdict(answer)
    if answer.coverage:
        data["coverage"]["rest"] = [paper.id for paper in answer.coverage.rest]
    return json.dumps(data)


def _decode(store: Store, text: str) -> Answer:
    data = json.loads(text, object_hook=_with_tuples)
    data["seconds"] = Seconds(**data["seconds"])
    data["filters"] = Filters(**data["filters"])
    data["sources"] = tuple(Source(s["n"], Paper(**s["paper"])) for s in data["sources"])
    data["claims"] = tuple(
        Claim(**{**claim, "citations": tuple(Citation(**c) for c in claim["citations"])})
        for claim in data["claims"]
    )
    if coverage := data["coverage"]:
        data["coverage"] = Coverage(**{**coverage, "rest": tuple(store.get(coverage["rest"]))})
    return Answer(**data)


def _with_tuples(data: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in data.items()}
