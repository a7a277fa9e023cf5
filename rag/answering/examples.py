"""Questions to try, drawn from the library itself."""

from itertools import islice

from rag.library.store import Store
from rag.records import Paper
from rag.retrieval.search import similar
from rag.retrieval.topic_names import commonest_phrase
from rag.text.naming import short_name
from rag.text.words import is_coined

_SAMPLED = 300


def example_questions(store: Store, count: int = 4) -> list[str]:
    every = store.papers()
    papers = every[:: max(1, len(every) // _SAMPLED)]
    named = list(islice(filter(_coined_name, papers), 2))
    alike = [hit.paper for hit in similar(store, named[-1])] if named else []
    rival = next(filter(None, map(_coined_name, alike)), None)
    topic = commonest_phrase(papers)
    questions = [
        named and f"What is {_coined_name(named[0])}?",
        topic and f"Which papers are about {topic}?",
        rival and f"Compare {_coined_name(named[-1])} and {rival}.",
        every and "How many papers are there?",
    ]
    return [question for question in questions if isinstance(question, str) and question][:count]


def _coined_name(paper: Paper) -> str | None:
    name = short_name(paper)
    return name if name and is_coined(name) else None
