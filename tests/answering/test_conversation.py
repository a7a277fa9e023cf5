import pytest

from rag.records import Filters

MOSSNET = ["What is MossNet?"]


def keys(answer):
    return [source.paper.key for source in answer.sources]


@pytest.mark.parametrize(
    ("history", "question", "key", "meant"),
    [
        (MOSSNET, "Which datasets was it evaluated on?", "moss", "was MossNet evaluated"),
        (MOSSNET, "Who wrote it?", "moss", "Who wrote MossNet?"),
        (MOSSNET, "What about winter?", "moss", "MossNet"),
        ([*MOSSNET, *["What is its error?"] * 40], "What is its error?", None, None),
        ([*MOSSNET, "What is its error?"], "What does it forecast?", "moss", "MossNet"),
        (["What was MossNet evaluated on?"], "And BeeTrack?", "bee", "was BeeTrack evaluated"),
        (["Compare MossNet and BeeTrack."], "Which one uses radar?", "bee", "MossNet; BeeTrack"),
    ],
)
def test_a_follow_up_says_what_it_was_taken_to_mean(ask, history, question, key, meant):
    answer = ask(question, history=history)
    if key:
        assert answer.status == "answered" and keys(answer)[0] == key
        assert meant in answer.interpreted
    else:
        assert answer.interpreted is None


@pytest.mark.parametrize(
    "question",
    [
        "Does green tea improve sleep?",
        "Is it true that bees prefer blue flowers?",
        "What is BeeTrack and how does it work?",
        "How do bees choose their flowers?",
        "How long does it take to roast a chicken?",
    ],
)
def test_a_new_topic_inherits_nothing(ask, question):
    fresh, later = ask(question), ask(question, history=MOSSNET)
    assert (later.claims, later.sources, later.interpreted) == (fresh.claims, fresh.sources, None)


def test_a_filter_set_in_mid_conversation_excludes_the_earlier_paper(ask):
    answer = ask("What is its error?", history=MOSSNET, filters=Filters(year_from=2020))
    assert "moss" not in keys(answer)


def test_an_overlong_earlier_question_is_passed_over(ask):
    assert ask("What is its error?", history=["Why? " * 9000]).interpreted is None
