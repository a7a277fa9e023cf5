"""Questions to try, drawn from the library itself."""

from itertools import islice

from rag.library.store import Store
from rag.records import Paper
from rag.retrieval.topic_names import commonest_phrase
from rag.text.naming import short_name
from rag.text.words import content_words, is_coined

_SAMPLED = 300
_KEYWORDS = 40


def example_questions(store: Store, count: int = 4) -> list[str]:
    every = store.papers()
    papers = every[:: max(1, len(every) // _SAMPLED)]
    named = list(islice(filter(_coined_name, papers), 2))
    rival = named and _rival_name(store, named[-1])
    topic = commonest_phrase(papers)
    questions = [
        named and f"What is {_coined_name(named[0])}?",
        topic and f"Which papers are about {topic}?",
        rival and f"Compare {_coined_name(named[-1])} and {rival}.",
        every and "How many papers are there?",
    ]
    return [question for question in questions if isinstance(question, str) and question][:count]


def _rival_name(store: Store, paper: Paper) -> str | None:
    """The name of a like paper, found by keywords so that no model is needed."""
    alike = store.keyword_search(content_words(paper.text)[:_KEYWORDS], k=10)
    others = store.get(other for other, _ in alike if other != paper.id)
    return next(filter(None, map(_coined_name, others)), None)


def _coined_name(paper: Paper) -> str | None:
    name = short_name(paper)
    return name if name and is_coined(name) else None
