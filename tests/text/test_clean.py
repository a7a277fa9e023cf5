import random
import re

import pytest

from rag.text.clean import clean


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (r"$O(n\log n)$ and $O(n^2\log n)$", "O(n log n) and O(n^2 log n)"),
        (r"$\frac{embedding size}{2}$", "embedding size/2"),
        (r"$\frac{a+b}{2n}$ or $\sqrt{dT}$", "(a+b)/(2n) or √(dT)"),
        (r"an $(\epsilon,\delta)$-bound, 2$\times$ less", "an (ε,δ)-bound, 2× less"),
        (r"$10^{-3}$, $x^{n+1}y$, $45^\circ$, CO$_2$", "10^-3, x^(n+1) y, 45°, CO2"),
        (r"$\tilde{\mathcal{O}}(\sqrt T)$ on $\{0,1\}$", "Õ(√T) on {0,1}"),
        (r"costs $50 when $n$ is $9$", "costs $50 when n is 9"),
        (r"\textit{a \textbf{b}} {\em c} \ours{} \unknown{d}", "a b c ours d"),
        (r"Erd\H{o}s--R\'enyi, 5\% \& more, Fig.~2", "Erdős--Rényi, 5% & more, Fig. 2"),
        (r"\href{https://example.org/a_b}{code}", "code (https://example.org/a_b)"),
        ("``quoted'' *a* **b** _c_ `d` **L**ow", "“quoted” a b c d Low"),
        ("[code](https://example.org)", "code (https://example.org)"),
        ("10<sup>6</sup> of CO<sub>2</sub> on the 2<sup>nd</sup>", "10^6 of CO2 on the 2nd"),
        ("&lt;i&gt;E. coli&lt;/i&gt; &amp;amp; p&lt;0.05", "E. coli & p<0.05"),
        (
            "<sec><title>Aim</title><p>Count</p></sec><h4>Result:</h4>Two.",
            "Aim: Count. Result: Two.",
        ),
        ("<mml:math><mml:msup><mml:mn>10</mml:mn><mml:mn>6</mml:mn></mml:msup></mml:math>", "10^6"),
        ("e\ufb03\xadcient\x1b[0m\x07\u200b  nai\u0308ve\n", "efficient naïve"),
    ],
)
def test_markup_comes_out_readable(raw, text):
    assert clean(raw) == text


@pytest.mark.parametrize(
    "text",
    [
        "for under $50 an attacker wins over 80% of the time",
        "from $5-$10, or US$3 to US$4, or 5$/6$",
        "between $ 5 and $ 10 ($/day) a year",
        "p<0.05 and x>3, a<b and c>d, the <mask> token",
        "A* and B* search, CYP2D6*4 and 3*4*5, snake_case_name",
        "~50% of {0,1} in R&D, 10~20 at https://example.org/?a=1&copy=2",
    ],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert clean(text) == text


def test_cleaning_keeps_every_word_number_and_sign():
    rng = random.Random(0)
    words = ["kelp", "Sonar", "naïve", "3.5", "1,200", "80%", "€7", "p<0.05"]
    wrappers = ["{}", r"\emph{{{}}}", r"{{\bf {}}}", r"$\text{{{}}}$", r"\odd{{{}}}", "*{}*"]
    wrappers += ["**{}**", "<i>{}</i>", "<jats:bold>{}</jats:bold>", "`{}`"]
    for _ in range(500):
        plain = rng.choices(words, k=rng.randint(1, 12))
        marked = [rng.choice(wrappers).format(word) for word in plain]
        at = rng.randint(0, len(plain))
        for parts in (plain, marked):
            parts.insert(at, "$50")
        assert clean(" ".join(marked)) == " ".join(plain)


def test_broken_markup_loses_no_word():
    rng = random.Random(1)
    junk = [*"{}$^_~&*`<>[]", "\\", "\\frac", "\\sqrt", "\\(", "\\)", "<p>", "</i>", "{" * 2000]
    for _ in range(500):
        raw = " ".join(f"{rng.choice(junk)}{rng.choice(junk)} , word{n}" for n in range(6))
        letters = re.sub(r"[\W_]", "", clean(raw))
        assert re.findall(r"word\d", letters) == [f"word{n}" for n in range(6)]
