import pytest

from rag.text.labels import derive_label, method_name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("OldNet is slow. We propose KelpNet, a faster model than OldNet.", "KelpNet"),
        ("We propose a novel technique, Chain of Kelp, that counts.", "Chain of Kelp"),
        ("We develop a counter, SKC (Sonar Kelp Counter), by tuning it.", "SKC"),
        ("We propose a Kelp Estimator based on Least Squares (KELS) for this.", "KELS"),
        ("We avoid this by designing an algorithm called REEF for counting.", "REEF"),
        ("Our method, called Elastic Kelp Counting (EKC), is fast.", "EKC"),
        ("We present KelpNet, a knowledge base (KB). The KB is big, as a KB is.", "KelpNet"),
        ("We propose PartNet, a layer. We then present AllNet. AllNet wins.", "AllNet"),
        ("We introduce kelp heads, an efficient alternative.", "kelp heads"),
        ("We pose it and propose the Beam search with Adaptive width (A-BS) for it.", "A-BS"),
        ("Doe et al. proposed OldNet, a model. We study it.", None),
        ("We study a popular method called OldNet.", None),
        ("We propose a method based on Kelp Neural Fields (KNF).", None),
        ("We develop two kelp ratio estimation (KRE) methods.", None),
        ("Kelp counting (KC) is hard. We propose robust kelp counting (KC).", None),
        ("We propose a Transformer-based model.", None),
        ("We present Monte Carlo simulations of kelp.", None),
    ],
)
def test_only_what_the_abstract_introduces_is_its_name(text, name):
    assert method_name(text) == name


def test_a_label_is_the_name_or_else_the_opening_words():
    assert derive_label("Kelp is hard to count. We propose KelpNet.") == "KelpNet"
    assert derive_label("Kelp is hard to count from boats, so we dive.") == (
        "Kelp is hard to count from boats…"
    )
    assert derive_label("Kelp grows.") == "Kelp grows."
