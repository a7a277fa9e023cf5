"""Find the sentences of a cleaned abstract."""

import re

from rag.records import Span

_STOP = re.compile(r"""[.?!…]+["'”’)\]]*(?:\s+|(?<=[\w)%][.?])(?=[A-Z]\w*[ ,-]))|[。？！]\s*""")
_NEVER_LAST = re.compile(
    r"e\.g|i\.e|eg|ie|w\.r\.t|wrt|a\.k\.a|aka|s\.t|c\.f|cf|vs|v\.s|viz|approx|resp|incl|dr|mr|mrs|"
    r"prof|st|mt|figs?|eqs?|eqn|refs?|subsp|i\.i\.d|w\.l\.o\.g",
    re.IGNORECASE,
)
_BEFORE_NUMBER = re.compile(
    r"nos?|nr|vol|pp?|ca|c|sec|tab|ch|ver|v|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec",
    re.IGNORECASE,
)
# These end a sentence only when a word that usually opens one comes next.
_MAYBE_LAST = re.compile(r"al|etc|Inc|Ltd|Co|Corp|Jr|spp?|[A-Z]|(?:[A-Za-z]{1,2}\.)+[A-Za-z]")
_OPENER = re.compile(
    r"(?:A|An|The|This|These|That|Those|There|We|Our|It|Its|They|Their|In|On|At|For|To|By|With|"
    r"As|If|When|While|Although|Despite|However|Here|Thus|Hence|Therefore|Moreover|Furthermore|"
    r"Finally|Yet|But|Such|Both|All|Most|Many|Some|Each|Using|Based|Among|After|Since|Results|"
    r"Experiments|Existing|Recent|Previous|Then|Instead|Besides|Further|Under|Compared|From|Due|"
    r"Unlike|Through|Extensive|Experimental|[A-Z][a-z]+ly,|[A-Z]{4,}:)(?![\w.-])"
)
_LIST_MARK = re.compile(r"\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)]\s")
_MIXED_CASE = re.compile(r"[a-z]+-?[A-Z0-9]|[α-ω]")


def split_sentences(text: str) -> list[Span]:
    """The sentences in order. Together they hold all of the text but the spaces between them."""
    spans = []
    start = len(text) - len(text.lstrip())
    for stop in _STOP.finditer(text):
        if stop.end() < len(text) and _ends_sentence(text, start, stop):
            spans.append(Span(start, stop.start() + len(stop[0].rstrip())))
            start = stop.end()
    end = len(text.rstrip())
    if start < end:
        spans.append(Span(start, end))
    return spans


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    if stop[0][0] in "。？！":
        return True
    before = text[max(start, stop.start() - 200) : stop.start()]
    after = text[stop.end() : stop.end() + 40]
    if not any(map(str.isalpha, before)) or _in_brackets(before + stop[0], text, stop.end()):
        return False
    if not _could_open(after):
        return False
    if stop[0].rstrip() != ".":
        return stop[0][-1].isspace() or bool(_OPENER.match(after))
    *earlier, word = before.split(" ")
    word = word.lstrip("([\"'“‘").rpartition("(")[2]
    if stop[0] == ".":
        return _ends_without_space(word, after)
    if _NEVER_LAST.fullmatch(word) or (after[0].isdigit() and _BEFORE_NUMBER.fullmatch(word)):
        return False
    if _LIST_MARK.fullmatch(f"{word}. ") and earlier and earlier[-1].endswith((":", ";")):
        return False
    return bool(_OPENER.match(after)) if _MAYBE_LAST.fullmatch(word) else True


def _ends_without_space(word: str, after: str) -> bool:
    """Copying from a form often drops the space: "is costly.We show", but not "Node.JS"."""
    if (
        "." in word.strip("0123456789.%)")
        or "/" in word
        or len(word) < 2
        or _NEVER_LAST.fullmatch(word)
    ):
        return False
    return bool(_OPENER.match(after)) or (len(word) > 3 and word.islower())


def _could_open(after: str) -> bool:
    if after[0].islower():
        return bool(_MIXED_CASE.match(after) or _LIST_MARK.match(after))
    if after[0] in "([":
        return bool(_LIST_MARK.match(after)) or after[1:2].isupper()
    return after[0] not in ",;:.)]=<>+-–—/%&"


def _in_brackets(before: str, text: str, at: int) -> bool:
    """Whether a bracket opened just before this place closes soon after it."""
    if before.rfind("(") <= before.rfind(")"):
        return False
    closing = text.find(")", at, at + 100)
    return closing >= 0 and text.find("(", at, closing) < 0
