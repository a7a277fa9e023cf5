"""LaTeX in running text, rewritten as plain text.

Abstracts are rarely valid LaTeX: a bare `%` is a percentage and a bare `$` is often money. So
nothing is read as a comment, and a command that is not known keeps its words.
"""

import re
import unicodedata

from rag.text.latex_symbols import ACCENTS, SILENT, SILENT_WITH_ARGUMENT, WRAPPERS, symbol

_MAX_DEPTH = 40
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[{}^_~&]|[^\\{}^_~&$]+|.", re.DOTALL)
_MATH = re.compile(
    r"\$\$(?P<display>[^$]{1,2000})\$\$|\$(?P<inline>(?:\\.|[^$\\]){1,2000}+)\$"
    r"|\\\((?P<round>.{1,2000}?)\\\)|\\\[(?P<square>.{1,2000}?)\\\]"
)
_PREAMBLE = re.compile(r"\\documentclass.{0,1000}?\\begin\{document\}")
_OPTION = re.compile(r"\[[^\]]{0,80}\](?=\{)")
_PROSE_WORD = re.compile(r"(?<!\S)[a-z]{2,}\b")
_TEX_SIGN = re.compile(r"[\\^_=]")
_OPERATOR = re.compile(r"(?<=.)[-+−/=±·×,]")
_ATOM = re.compile(r"(?:√?(?:[\d.]+|[^\W\d]+|[^\W\d]*\([^()]*\)))(?:[_^]\w+)*")
_BRACKETED = re.compile(r"\([^()]*\)")


def strip_latex(text: str, *, bibtex: bool = False) -> str:
    """Plain braces are text, as in `{0,1}`, except in BibTeX, where they only protect capitals."""
    return _Reader(_PREAMBLE.sub("", text), math=False, braces=not bibtex).read()


def _is_math(match: re.Match[str]) -> bool:
    """Whether a pair of dollar signs holds a formula, and is not two prices."""
    body = match["inline"]
    if body is None:
        return True
    before = match.string[max(match.start() - 1, 0) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    has_tex = bool(_TEX_SIGN.search(body))
    open_ended = body[-1] in " ([-–/"
    if body.lstrip()[:1].isdigit():
        if after.isalpha() and re.fullmatch(r"[\d.]+[-/]", body):
            return True
        if not has_tex:
            return not (open_ended or after.isdigit() or _PROSE_WORD.search(body))
        # The second sign may open a formula: "$50 for $n$".
        return not (open_ended and (_PROSE_WORD.search(body) or after not in " .,;)"))
    if has_tex:
        return True
    if before.isdigit() and body[-1].isdigit():
        return False
    return not ((body[0] == " " or open_ended) and _PROSE_WORD.search(body)) and bool(body.strip())


def _grouped(term: str) -> str:
    """Bracket a term that would otherwise be misread beside `/` or `^`."""
    term = term.strip()
    return f"({term})" if _OPERATOR.search(_BRACKETED.sub("x", term)) else term


class _Reader:
    """Consumes `source` from left to right."""

    def __init__(self, source: str, *, math: bool, braces: bool, depth: int = 0) -> None:
        self.source = source
        self.math = math
        self.braces = braces
        self.depth = depth
        self.at = 0

    def read(self, *, in_group: bool = False) -> str:
        parts: list[str] = []
        while token := _TOKEN.match(self.source, self.at):
            if in_group and token[0] == "}":
                self.at += 1
                break
            part = self._step(token[0])
            # `n\log n` needs a space that `(\log n)` does not.
            is_word = token[0][1:] == part.strip() and part[:1].isalpha()
            if is_word and parts and parts[-1][-1].isalnum():
                parts.append(" ")
            if part:
                parts.append(part)
        return "".join(parts)

    def _step(self, token: str) -> str:
        if token in ("$", "\\(", "\\[") and (formula := self._formula()) is not None:
            return formula
        self.at += len(token)
        if self.depth > _MAX_DEPTH:
            return token
        if token == "{":
            return self._bare_group()
        if token == "~":
            return " " if self.math or self._follows_word() else token
        if self.math and token in "^_":
            return self._script(token)
        if self.math and token in "&$":
            return " "
        return self._command(token[1:]) if token[0] == "\\" and len(token) > 1 else token

    def _formula(self) -> str | None:
        match = _MATH.match(self.source, self.at)
        if match is None or not _is_math(match):
            return None
        self.at = match.end()
        body = next(group for group in match.groups() if group)
        text = _Reader(body, math=True, braces=False, depth=self.depth + 1).read().strip()
        return text.removeprefix("_") if body.startswith("_") else text

    def _follows_word(self) -> bool:
        """A tie joins words, as in `Fig.~2`; elsewhere `~` means "about" or a range."""
        before = self.source[max(self.at - 2, 0) : self.at - 1]
        return before.isalpha() or before in (".", ",", "}", "$")

    def _bare_group(self) -> str:
        keep = self.braces and not self.source.startswith("\\", self.at)
        text = self._group()
        if not keep:
            return text
        return "{" + text + ("}" if self.source[self.at - 1] == "}" else "")

    def _group(self) -> str:
        self.depth += 1
        text = self.read(in_group=True)
        self.depth -= 1
        return text

    def _argument(self) -> str:
        self._skip_spaces()
        token = _TOKEN.match(self.source, self.at)
        if token is None or token[0] == "}":
            return ""
        if token[0] == "{":
            self.at += 1
            return self._group()
        self.depth += 1
        text = self._step(token[0] if token[0][0] == "\\" else token[0][0])
        self.depth -= 1
        return text

    def _skip_spaces(self) -> None:
        while self.source.startswith(" ", self.at):
            self.at += 1

    def _option(self) -> str:
        match = _OPTION.match(self.source, self.at)
        if match is None:
            return ""
        self.at = match.end()
        return match[0][1:-1]

    def _script(self, sign: str) -> str:
        was_group = self.source.startswith("{", self.at)
        script = _grouped(self._argument())
        if script == "∘":
            return "°"
        if script in ("", "*", "′", "†", "®", "™"):
            return script
        # In `x^{-1}y`, the y must not seem to be raised too.
        runs_on = was_group and self.math and self.source[self.at : self.at + 1].isalnum()
        return sign + script + " " * runs_on

    def _command(self, name: str) -> str:
        if name in ACCENTS and (accented := self._accented(name)) is not None:
            return accented
        if name.isalpha() and self.source.startswith("*{", self.at):
            self.at += 1
        if name in SILENT:
            if self.source.startswith(".", self.at) and name in ("left", "right"):
                self.at += 1
            elif self.math or self.source[: self.at - len(name) - 1].endswith("{"):
                self._skip_spaces()
            return ""
        if name in SILENT_WITH_ARGUMENT:
            self._argument()
            return ""
        if name in WRAPPERS:
            return self._argument()
        built = self._construct(name)
        return self._symbol(name) if built is None else built

    def _accented(self, name: str) -> str | None:
        following = self.source[self.at : self.at + 1]
        if name.isalpha() and following not in ("{", " ", "\\"):
            return None
        if not name.isalpha() and not (following.isalpha() or following in ("{", "\\")):
            return name
        base = self._argument().replace("ı", "i").replace("ȷ", "j")
        if not base:
            return "" if name.isalpha() else name
        return unicodedata.normalize("NFC", base[0] + ACCENTS[name]) + base[1:]

    def _construct(self, name: str) -> str | None:
        match name:
            case "frac" | "dfrac" | "tfrac" | "nicefrac" | "sfrac":
                above, below = _grouped(self._argument()), self._argument().strip()
                return f"{above}/{below}" if _ATOM.fullmatch(below) else f"{above}/({below})"
            case "binom":
                return f"C({self._argument()}, {self._argument()})"
            case "sqrt":
                degree, term = self._option(), self._argument().strip()
                root = f"√{term}" if len(term) == 1 or term.isdigit() else f"√({term})"
                return f"({term})^(1/{degree})" if degree else root
            case "textsuperscript":
                return self._script("^")
            case "url":
                return self._verbatim()
            case "href":
                address = self._verbatim()
                label = self._argument() if self.source.startswith("{", self.at) else ""
                return address if label in ("", address) else f"{label} ({address})"
            case "cite" | "citep" | "citet" | "citealp":
                note = self._option()
                return f"[{self._argument()}{', ' if note else ''}{note}]"
            case "footnote":
                return f" ({self._argument().strip()})"
            case "enquote" | "mkbibquote":
                return f"“{self._argument()}”"
            case "SI" | "qty":
                return f"{self._argument()} {self._argument()}"
        return None

    def _verbatim(self) -> str:
        end = self.source.find("}", self.at)
        if not self.source.startswith("{", self.at) or end < 0:
            return ""
        text, self.at = self.source[self.at + 1 : end], end + 1
        return re.sub(r"[\\{]", "", text)

    def _symbol(self, name: str) -> str:
        text = symbol(name) or (None if name.isalpha() else name)
        if self.source.startswith("{}", self.at):
            self.at += 2
            return name if text is None else text
        if text is not None:
            if name.isalpha() and text.isalpha() and not (self.math or self.braces):
                self._skip_spaces()
            return text
        if name.isalpha() and self.source.startswith("{", self.at):
            return f"{name} {self._argument()}" if self.math else self._argument()
        following = self.source[self.at : self.at + 1]
        return f"{name} " if self.math and (following.isalnum() or following == "\\") else name
