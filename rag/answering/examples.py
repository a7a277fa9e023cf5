"""Questions to try, drawn from the library itself."""

from itertools import islice

from rag.library.store import Store
from rag.retrieval.topic_names import commonest_phrase
from rag.text.naming import short_name

_SAMPLED = 300


def example_questions(store: Store, count: int = 4) -> list[str]:
    every = store.papers()
    papers = every[:: max(1, len(every) // _SAMPLED)]
    names = list(islice(filter(None, map(short_name, papers)), 3))
    topic = commonest_phrase(papers)
    questions = [
        names and f"What is {names[0]}?",
        topic and f"Which papers are about {topic}?",
        len(names) > 2 and f"Compare {names[1]} and {names[2]}.",
        every and "How many papers are there?",
    ]
    return [question for question in questions if isinstance(question, str) and question][:count]
