import random

import pytest

from rag.text.sentences import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Doe et al. (2020) and Roe et al. showed it. |We agree with Poe et al. |The end.",
        "It is convex w.r.t. X, e.g. ResNet vs. ViT. |Loss is 3.5. |Done!",
        "We find: 1) more, 2) less. |We add: 1. More data; 2. Less noise.",
        "It has parts. |(1) One is new. |(ii) two is old.",
        "Does it help? |No. |See Fig. 2 and No. 5 by J. R. Doe in the U.S. Army.",
        "S. aureus needs vitamin D. |However, E. coli does not. |mRNA rose. |25 died.",
        "It is “done.” |It held (see below. It is long) well.",
        "It is costly.|We fix Node.JS at example.org/a.We page.",
        "深度学习。|很好。",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in split_sentences(text)] == [
        sentence.strip() for sentence in marked.split("|")
    ]


def test_spans_hold_all_the_text_in_order():
    rng = random.Random(0)
    pieces = ["We", "kelp", "et al.", "3.5", ".", "?", "(", ")", "2)", "”", " ", " ", " ", "。"]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 25)))
        at = 0
        for start, end in split_sentences(text):
            assert at <= start < end
            assert not text[at:start].strip()
            assert text[start:end] == text[start:end].strip()
            at = end
        assert not text[at:].strip()
