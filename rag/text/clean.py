"""Turn an abstract or a title, as exported, into one line of readable text."""

import re
import unicodedata

from rag.text.latex import strip_latex
from rag.text.markup import strip_html, strip_markdown

# Terminal colours, control characters, soft hyphens, zero-width and direction marks, and
# halves of surrogate pairs.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|"
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ufeff\ud800-\udfff]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_TEX_QUOTES = re.compile(r"``([^`]{1,400}?)(?:''|\")")
_TEX_DASH = re.compile(r"(?<=[\w%)])-{2,3}(?=[\w(])|(?<= )-{2,3}(?= )")


def clean(raw: str, *, bibtex: bool = False) -> str:
    """Remove LaTeX, HTML, JATS and Markdown, keeping every word, number and sign.

    With `bibtex`, braces are grouping and `--` is a dash, as they are in a `.bib` file.
    """
    text = tidy(raw)
    if "\\" in text or "$" in text or "~" in text or (bibtex and "{" in text):
        text = strip_latex(text, bibtex=bibtex)
    if bibtex:
        # Zotero escapes the LaTeX in an abstract, so undoing that reveals it.
        text = strip_latex(text) if "\\" in text or "$" in text else text
        text = _TEX_DASH.sub(lambda dash: "–" if len(dash[0]) == 2 else "—", text)
    if "``" in text:
        text = _TEX_QUOTES.sub(r"“\1”", text)
    if "<" in text or "&" in text:
        text = strip_html(text)
    return tidy(strip_markdown(text))


def tidy(text: str) -> str:
    """One line of visible characters, with any markup left as it is."""
    if not (text.isascii() and text.isprintable()):
        text = _INVISIBLE.sub("", text)
        text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())
