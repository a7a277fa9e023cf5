"""What LaTeX's commands stand for."""

import unicodedata
from functools import lru_cache

ACCENTS = {
    name: unicodedata.lookup(f"COMBINING {mark}")
    for mark, names in {
        "ACUTE ACCENT": "'",
        "GRAVE ACCENT": "`",
        "DIAERESIS": '" ddot',
        "CIRCUMFLEX ACCENT": "^ hat widehat",
        "TILDE": "~ tilde widetilde",
        "MACRON": "= bar overline",
        "DOT ABOVE": ". dot",
        "DOT BELOW": "d",
        "CEDILLA": "c",
        "CARON": "v check",
        "BREVE": "u",
        "DOUBLE ACUTE ACCENT": "H",
        "OGONEK": "k",
        "RING ABOVE": "r",
        "LONG SOLIDUS OVERLAY": "not",
    }.items()
    for name in names.split()
}


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


SILENT = _names(
    "em it bf rm sc sf tt sl cal bfseries itshape scshape rmfamily ttfamily sffamily upshape "
    "normalfont tiny scriptsize footnotesize small normalsize large Large huge left right middle "
    "big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr displaystyle textstyle scriptstyle limits "
    "nolimits noindent xspace protect relax unboldmath boldmath ! / -"
)
SILENT_WITH_ARGUMENT = _names("begin end label color textcolor vspace hspace phantom")
WRAPPERS = _names(
    "text textbf textit textrm textsc textsf texttt textsl textup textnormal textsubscript emph "
    "underline mbox hbox mathbf mathit mathrm mathsf mathtt mathcal mathbb mathfrak mathscr "
    "mathds mathbbm mathnormal mathop mathord mathrel boldsymbol bm pmb Bbb vec operatorname "
    "ensuremath smash boxed underbrace overbrace num rev"
)

_SYMBOLS = {
    **dict.fromkeys(_names(r"\ , ; : quad qquad par newline item enspace thinspace") | {" "}, " "),
    "sim": "~",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "ast": "*",
    "star": "*",
    "textless": "<",
    "textgreater": ">",
    "lt": "<",
    "gt": ">",
    "textbar": "|",
    "|": "‖",
    "textbackslash": "\\",
    "textunderscore": "_",
    "textdollar": "$",
    "percent": "%",
    "epsilon": "ε",
    "ell": "ℓ",
    "prime": "′",
    "degree": "°",
    "ne": "≠",
    "neq": "≠",
    "textquotesingle": "'",
    "textquotedbl": '"',
    "textbraceleft": "{",
    "textbraceright": "}",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "ie": "i.e.",
    "eg": "e.g.",
    "etal": "et al.",
}


@lru_cache(maxsize=4096)
def symbol(name: str) -> str | None:
    """The character that a command prints, or `None` if it is a word or is not known."""
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    return _characters().get(name) if name.isalpha() else None


@lru_cache(maxsize=1)
def _characters() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    return {
        spec.macroname: spec.simplify_repl
        for spec in reversed(list(get_default_latex_context_db().iter_macro_specs()))
        if isinstance(spec.simplify_repl, str) and len(spec.simplify_repl.strip()) == 1
    }
