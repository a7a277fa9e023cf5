"""Whose statement a sentence is: the authors' own, or the background that they start from."""

import re
from functools import lru_cache

from rag.records import Paper, Span
from rag.text.naming import short_name
from rag.text.quantities import quantities
from rag.text.sentences import split_sentences
from rag.text.words import find_phrase

_LINK_WORDS = 20
FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|us)\b")
PRIOR_WORK = re.compile(
    r"\b(?:existing|previous(?:ly)?|prior|earlier|current|conventional(?:ly)?|traditional(?:ly)?|"
    r"standard|typical(?:ly)?|usually|common(?:ly)?|recent(?:ly)?|past|popular)\b",
    re.IGNORECASE,
)
_OPENS_ON_PRIOR_WORK = re.compile(
    r"(?:(?:However|For [^,]{1,30}), )?(?:most |many )?(?:existing|previous|prior|earlier|"
    r"conventional|traditional)\b",
    re.IGNORECASE,
)
_THIS_PAPER = r"(?:this|the present) (?:paper|work|study|article|research|review|trial|report)"
_OWN = re.compile(rf"\b(?:we|our|here|{_THIS_PAPER}|the proposed)\b", re.IGNORECASE)
_INTRODUCES = re.compile(r"\b(?:propos|introduc|present|develop|design|construct)", re.IGNORECASE)
_AIM = re.compile(
    r"\?$|^To \w+ [^,]*$|\b(?:whether|aim(?:s|ed)?|objectives?|purpose|hypothesi[sz]ed?|sought)\b",
    re.IGNORECASE,
)
_DEMONSTRATIVE = re.compile(
    rf"\b(?!{_THIS_PAPER})(?:this|these)\b|^(?:it|they|such)\b|\(i+\)\W+\(i+\)", re.IGNORECASE
)
_DIFFICULTY = re.compile(
    r"\b(?:however|but|yet|despite|unfortunately|remains?|lack|limit|challeng|fail|suffer|difficult|"
    r"unclear|unknown|problem|costly|expensive|vulnerab|struggl|hinder)",
    re.IGNORECASE,
)
_FINDS = re.compile(
    r"\b(?:show|demonstrat|find|found|reveal|outperform|achiev|improv|reduc|surpass|prove[sd]?\b|"
    r"results|conclu|suggest|indicat(?!or)|observe|significant)",
    re.IGNORECASE,
)
_OUR_METHOD = re.compile(
    r"\b(?:our(?: proposed| new| novel)?|the proposed) "
    r"(?:method|approach|model|framework|algorithm|technique|system|solution|benchmark)\b(?!,|-)",
    re.IGNORECASE,
)
_TO_ADDRESS_IT = (
    r"to (?:address|tackle|overcome|(?:re)?solve|achieve|do|bridge|fill|close|mitigate|alleviate) "
    r"(?:this|these|that|so|such|the (?:above|aforementioned))(?: \w+){0,2}"
)
_TRAILING_AIM = re.compile(rf",?(?: designed)? {_TO_ADDRESS_IT}(?=\.$)")
_LEAD_IN = re.compile(
    rf"^(?:(?:in {_THIS_PAPER}|here|to this end|{_TO_ADDRESS_IT}|indeed|"
    r"specifically|in particular|particularly|moreover|"
    r"furthermore|additionally|in addition|finally|lastly|however|thus|therefore|hence|"
    r"consequently|notably|"
    r"importantly|interestingly|surprisingly|remarkably|overall|besides|then|first|second)"
    r"(?:, | (?=we )))+",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def sentences_of(paper: Paper) -> list[Span]:
    return split_sentences(paper.text)


def text_of(paper: Paper, span: Span) -> str:
    return paper.text[span.start : span.end]


@lru_cache(maxsize=1024)
def background(paper: Paper) -> list[Span]:
    """The sentences before the authors first speak of their own work, and later ones on others'.

    An abstract that never does, or only at its end, reports its findings impersonally.
    """
    spans = sentences_of(paper)
    own = [n for n, span in enumerate(spans) if _is_own(paper, span)]
    if not own or own[0] == len(spans) - 1:
        return []
    found = spans[: own[0]]
    for n in range(own[0] + 1, own[-1]):
        text = text_of(paper, spans[n])
        motivates = n + 1 in own and _INTRODUCES.search(text_of(paper, spans[n + 1]))
        goes_on = (spans[n - 1] in found or motivates) and text.startswith(
            ("However", "But ", "Yet")
        )
        if n not in own and (goes_on or _OPENS_ON_PRIOR_WORK.match(text)):
            found.append(spans[n])
    return found


def own_sentences(paper: Paper) -> list[Span]:
    return [span for span in sentences_of(paper) if span not in background(paper)]


def contribution(paper: Paper) -> Span | None:
    """The sentence that best says what the paper does."""
    own = own_sentences(paper)
    name = short_name(paper)
    # A name that first comes at the very end is given with the results, or with a link.
    early = [span for span in own if not gives_link(paper, span)][:-1] or own[:1]
    named = [span for span in early if name and find_phrase(name, text_of(paper, span))]
    whole = [span for span in own[:3] if not leans_on_context(paper, span)]
    introducing = [span for span in whole if _INTRODUCES.search(text_of(paper, span))]
    return next(iter(named or introducing or whole or own), None)


def leans_on_context(paper: Paper, span: Span) -> bool:
    """Whether it speaks of "this problem" or "these results", which only earlier ones explain."""
    return _DEMONSTRATIVE.search(_unlinked(paper, span)) is not None


def problem(paper: Paper) -> Span | None:
    """The sentence of the background that says what is wrong or unknown."""
    opening = background(paper) or sentences_of(paper)[:1]
    difficult = [span for span in opening if _DIFFICULTY.search(text_of(paper, span))]
    return next(reversed(difficult or background(paper)), None)


def method(paper: Paper) -> Span | None:
    """The sentence after the contribution, which usually says how it works."""
    first = contribution(paper)
    later = (span for span in own_sentences(paper) if first and span > first)
    return next((span for span in later if not gives_link(paper, span)), None)


def conclusion(paper: Paper) -> Span | None:
    return next((s for s in reversed(sentences_of(paper)) if not gives_link(paper, s)), None)


def result(paper: Paper) -> Span | None:
    """The sentence after the contribution that most plainly reports a finding."""
    first = contribution(paper)
    later = {span: text_of(paper, span) for span in own_sentences(paper) if first and span > first}
    weights = {
        span: (min(len(_FINDS.findall(text)), 2) + 2 * any(q.unit for q in quantities(text)))
        / (1 + leans_on_context(paper, span))
        for span, text in later.items()
        if not states_aim(paper, span) and not gives_link(paper, span)
    }
    return max((span for span in weights if weights[span]), key=weights.__getitem__, default=None)


def outline(paper: Paper) -> list[Span]:
    """The sentences that sum a paper up, the most needed first."""
    first = contribution(paper)
    if first is None:
        return []
    return list(dict.fromkeys(filter(None, (first, result(paper), method(paper)))))


def gives_link(paper: Paper, span: Span) -> bool:
    """Whether the sentence does little but point to code or a web page."""
    text = text_of(paper, span)
    return "://" in text and len(text.split()) <= _LINK_WORDS


def states_aim(paper: Paper, span: Span) -> bool:
    """Whether the sentence poses the paper's question, and so reports nothing."""
    return _AIM.search(text_of(paper, span)) is not None


def third_person(paper: Paper, span: Span) -> str:
    """The sentence as someone else would put it, without the words that link it to the last."""
    text = _unlinked(paper, span)
    if (name := short_name(paper)) and not find_phrase(name, text):
        text = _OUR_METHOD.sub(lambda _: name, text)
    text = re.sub(r"\b[Ww]e\b|\bus\b", "the authors", text)
    text = re.sub(r"\b[Oo]ur\b", "their", text)
    return text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text


def _unlinked(paper: Paper, span: Span) -> str:
    return _TRAILING_AIM.sub("", _LEAD_IN.sub("", text_of(paper, span)))


def _is_own(paper: Paper, span: Span) -> bool:
    text, name = text_of(paper, span), short_name(paper)
    return bool(_OWN.search(text) or (name and name in text))
