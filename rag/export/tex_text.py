"""Any text as LaTeX source that prints it, given the amsmath and amssymb packages."""

import re
import unicodedata
from functools import cache

from rag.plain import one_line

# BibTeX counts `\{` as a brace, and `[` after `\\` or `\item` starts an argument.
_OWN = {
    "{": r"\textbraceleft",
    "}": r"\textbraceright",
    "[": "[",
    "]": "]",
    '"': r"\textquotedbl",
    "`": r"\textasciigrave",
    "|": r"\textbar",
}
# pylatexenc's macros for these need further packages or fonts. A test compiles all the others.
_NO_STANDARD_MACRO = re.compile(
    "[\u0149\u0195\u019e\u0259-\u029e\u0390\u03d2\u0400-\u052f\u2153-\u215e\u219c\u219d\u21c5"
    "\u21f5\u221f\u222f-\u2231\u223b\u223e\u2246\u224b\u224c\u2259\u225b\u2278\u2279\u22a7\u22a8"
    "\u22ab\u22b6\u22b7\u22b9\u22be\u22d8\u22d9\u22e8\u22f0\u2306\u2315\u2669-\u266f\u2a0f\u2a16]"
)
# TeX's script and blackboard alphabets have capitals only.
_NO_SUCH_GLYPH = re.compile(r"\\math(?:cal|bb)\{[^A-Z]")


def to_tex(text: str) -> str:
    """Characters that have no standard macro stay as they are; see `fallbacks`."""
    return unicodedata.normalize("NFC", one_line(text)).translate(_macros())


def fallbacks(source: str) -> list[str]:
    """Preamble lines by which pdfLaTeX prints a stand-in for each character that it lacks."""
    return [
        rf"\ifcsname u8:\detokenize{{{char}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{ord(char):04X}}}{{{_stand_in(char)}}}\fi"
        for char in sorted(set(source))
        if not char.isascii()
    ]


def _stand_in(char: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFKD", char) if not unicodedata.combining(c))
    tex = to_tex(bare)
    return tex if tex.isascii() else f"{{[}}U+{ord(char):04X}{{]}}"


@cache
def _macros() -> dict[int, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    known = {chr(code): macro for code, macro in get_builtin_uni2latex_dict().items()} | _OWN
    standard = {char: macro.replace(r"\mathscr", r"\mathcal") for char, macro in known.items()}
    return {
        ord(char): macro if re.fullmatch(r"\\[#$%&_]", macro) else f"{{{macro}}}"
        for char, macro in standard.items()
        if not _NO_STANDARD_MACRO.match(char) and not _NO_SUCH_GLYPH.search(macro)
    }
