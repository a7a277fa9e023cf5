import random

from rag.text.passages import split_passages
from rag.text.sentences import split_sentences


def count_letters(texts):
    return [len(text.replace(" ", "")) for text in texts]


def passages(text, limit):
    return [text[a:b] for a, b in split_passages(text, limit=limit, count_tokens=count_letters)]


def test_passages_are_as_few_as_fit_and_evenly_sized():
    text = "Kelp. Fish. Crab. Seal."
    assert passages(text, 20) == [text]
    assert passages(text, 15) == ["Kelp. Fish.", "Crab. Seal."]
    assert passages("", 15) == []


def test_a_long_sentence_is_cut_between_words():
    assert passages("Kelp fish crab seal.", 10) == ["Kelp fish", "crab seal."]


def test_passages_cover_everything_within_the_limit():
    rng = random.Random(0)
    words = ["We", "kelp", "grows.", "x" * 30, "fast?", "3.5"]
    for _ in range(500):
        text = " ".join(rng.choices(words, k=rng.randint(1, 40)))
        limit = rng.randint(1, 120)
        spans = split_passages(text, limit=limit, count_tokens=count_letters)
        parts = [text[start:end] for start, end in spans]
        assert "".join(parts).replace(" ", "") == text.replace(" ", "")
        assert all(0 < size <= limit for size in count_letters(parts))
        for start, end in split_sentences(text):
            if count_letters([text[start:end]])[0] <= limit:
                assert any(span.start <= start and end <= span.end for span in spans)
