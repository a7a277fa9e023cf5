"""Papers as rows of SQLite, and filters as conditions on those rows."""

import json
import sqlite3
from collections.abc import Iterator, Sequence

from rag.library.folding import fold, folded_words
from rag.records import Filters, Paper

# One parameter, a JSON array, stands for any number of values.
EACH = "(SELECT value FROM json_each(?))"
KEYWORD_TABLES = ("stems", "words")


def array(values: Sequence[object]) -> str:
    return json.dumps(list(values))


def paper_from(row: sqlite3.Row) -> Paper:
    return Paper(
        id=row["id"],
        label=row["label"],
        text=row["text"],
        key=row["key"],
        title=row["title"],
        authors=tuple(json.loads(row["authors"])),
        year=row["year"],
        venue=row["venue"],
        doi=row["doi"],
        url=row["url"],
        tags=tuple(json.loads(row["tags"])),
    )


def facets(
    venue: str | None, authors: Sequence[str], tags: Sequence[str]
) -> Iterator[tuple[str, str, str]]:
    """The kind, folded form and written form of each value that a filter can name."""
    if venue:
        yield "venue", fold(venue), venue
    for author in authors:
        # Sorted, so that "Jingrui He" and "He, Jingrui" count as one; padded, for whole words.
        yield "author", f" {' '.join(sorted(folded_words(author)))} ", author
    for tag in tags:
        yield "tag", fold(tag), tag


def condition(filters: Filters) -> tuple[str, list[object]]:
    """An SQL condition on the table `papers`, and its parameters."""
    having = "papers.n IN (SELECT paper FROM facets WHERE kind = '{}' AND {})"
    tests = ["1"]
    values: list[object] = []
    for test, year in ((">=", filters.year_from), ("<=", filters.year_to)):
        if year is not None:
            tests.append(f"papers.year {test} ?")
            values.append(year)
    for kind, value in (("venue", filters.venue), ("tag", filters.tag)):
        if value:
            tests.append(having.format(kind, "folded = ?"))
            values.append(fold(value))
    if filters.author:
        words = [f" {word} " for word in set(folded_words(filters.author))]
        tests.append(having.format("author", " AND ".join(["instr(folded, ?)"] * len(words)) or 0))
        values += words
    if filters.papers:
        tests.append(f"papers.id IN {EACH}")
        values.append(array(filters.papers))
    return " AND ".join(tests), values
