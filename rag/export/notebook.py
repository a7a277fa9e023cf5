"""An answer as HTML for Jupyter. Each source opens to its abstract, cited sentences marked."""

from collections.abc import Iterator, Sequence
from html import escape

from rag.export import document, wording
from rag.records import Answer, Citation, Claim, Source

# MathJax would otherwise typeset whatever stands between two dollar signs.
_NO_MATHS = "tex2jax_ignore mathjax_ignore"


def to_html(answer: Answer) -> str:
    return f'<div class="{_NO_MATHS}" style="max-width: 48em">{"".join(_blocks(answer))}</div>'


def _blocks(answer: Answer) -> Iterator[str]:
    yield f"<p><strong>{escape(document.heading(answer))}</strong></p>"
    for theme, claims in document.paragraphs(answer):
        opening = f"<strong>{escape(theme)}.</strong> " if theme else ""
        yield f"<p>{opening}{' '.join(_claim(claim, answer.sources) for claim in claims)}</p>"
    for remark in document.remarks(answer):
        yield f"<p>{escape(remark)}</p>"
    citations = document.citations_of(answer)
    for source in document.references(answer) or answer.sources:
        name = escape(wording.describe_reference(source.paper))
        abstract = "".join(_marked(source, citations))
        yield f"<details><summary>[{source.n}] {name}</summary><p>{abstract}</p></details>"


def _claim(claim: Claim, sources: Sequence[Source]) -> str:
    text = escape(wording.attributed(claim, sources))
    shown = f"<em>{text}</em>" if claim.origin == "quoted" else text
    return f"{shown} {wording.markers(claim.citations)}".rstrip()


def _marked(source: Source, citations: Sequence[Citation]) -> Iterator[str]:
    text, position = source.paper.text, 0
    for start, end in sorted((c.start, c.end) for c in citations if c.source == source.n):
        start = max(start, position)
        if end > start:
            yield f"{escape(text[position:start])}<mark>{escape(text[start:end])}</mark>"
            position = end
    yield escape(text[position:])
