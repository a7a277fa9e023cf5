"""What a question's wording asks for."""

import re
from collections.abc import Sequence

_FLAGS = re.IGNORECASE
PAPERS = r"(?:papers?|works?|studies|study|articles?|abstracts?|publications?|research|literature)"
_PLURAL_PAPERS = r"(?:papers|works?|studies|articles|abstracts|publications|research|literature)"
AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|should|will|would|may|must)"
_WH = r"(?:what|which|(?-i:[Ww]ho)|whom|whose|when|where|why|how)"

# A mark within "3.5" or "U.S. adults" ends no clause.
_LAST_CLAUSE = r"(?:[^.:;?]|[.:](?=\S)|\.(?= (?-i:[a-z0-9])))*\W*$"
_YES_NO = re.compile(rf"(?:^|[.:;,?—–]\s*|--)({AUXILIARY}(?:n['’]t)?) (?={_LAST_CLAUSE})", _FLAGS)
# "Coffee: a cause of insomnia?", and unlike "Nimbus: batch size?" without an article too.
_VERBLESS = re.compile(
    r"(.+?)(?:[:,—–] *|--| as )((?:really |still )?an? .+)\?|(\S+(?: \S+){2,}?)(?:: +|--)(.+)\?"
)
_SUMMARY = re.compile(r"\b(?:summari[sz]e|summary|overview|survey of|what has been done)\b", _FLAGS)
_HOW_MANY = (
    r"(?:how many|^(?:(?:what(?: is|['’]s)|(?:give|tell) me) )?(?:the )?(?:total )?"
    r"(?:number|count) of|^count(?: all)?(?: the| my)?(?= ))"
)
_LISTING = re.compile(
    rf"\b(?:which|what|any|list|find|show|name|are there|is there|{_HOW_MANY})\b(?: \S+){{0,4}}? "
    rf"{_PLURAL_PAPERS}\b(?<!does it work)|^(?:\S+ ){{0,2}}{_PLURAL_PAPERS} (?:on|about|that|by)\b",
    _FLAGS,
)
_HOW_IT_WORKS = re.compile(
    r"\b(?:what|which) (?:\S+ ){0,3}works\b(?! (?:are|were|do|have))", _FLAGS
)
_REQUEST_WORDS = re.compile(
    rf"\b(?:{_SUMMARY.pattern}|{_PLURAL_PAPERS}|paper|{_HOW_MANY}|which|what|are there|is there|"
    r"any|list(?: them)?|find|show|give|me|please|short|brief|all|findings|do we have|do i have|"
    r"(?:in|of|from) (?:the|my|this) (?:library|collection)|library|them|these|here|there|say|"
    r"(?:is|are) about|deals? with|looks? at|focus(?:es)? on|propose ways to|"
    r"holds?|contains?|ha(?:s|ve)|in total|altogether|"
    r"study|address(?:es)?|tackles?|involves?|discuss(?:es)?|mentions?|covers?|uses?)\b",
    _FLAGS,
)
_EDGE_WORDS = re.compile(
    r"^(?:(?:the|an?|of|on|about|that|do|does|with|in|to|or|are|is|we|how)\b\W*)+|"
    r"(?:\W+(?:the|an?|of|on|in|is|are|used))*\W*$",
    _FLAGS,
)
_COMPARING = re.compile(
    r"\b(?:compar(?:e|ison)|contrast|differ(?:s|ent|ences?)?|each|respectively|versus|vs|"
    r"in common|similar(?:it(?:y|ies))?)\b",
    _FLAGS,
)
_COMPARING_WORDS = re.compile(
    r"^(?:compare|contrast|what(?: is|['’]s| are) the differences? between)\b|"
    r"\b(?:each|both|respectively|(?:differ|compare)(?: in)?)\b",
    _FLAGS,
)
_TWO_PAPERS = re.compile(rf"\b(?:two|both) (?:\S+ )?{_PLURAL_PAPERS}\b", _FLAGS)
_SECOND_QUESTION = re.compile(rf",? and (?={_WH}\b)|(?<=\?) (?={_WH}\b)", _FLAGS)
_OVERVIEW = re.compile(
    r"^\W*(?:what(?: is|['’]?s| are| does| do)?|tell me about|describe|explain|about|"
    r"(?:the|a|an|paper|study|method|algorithm|framework|model|approach|for|do|used|propose)|\W)*$",
    _FLAGS,
)
_DIFFICULTY = r"(?:problem|issue|challenge|limitation|gap)s?"
_PROBLEM = re.compile(
    rf"(?:what|which) (?:\S+ ){{0,3}}{_DIFFICULTY}\b.*\b(?:address|solv|tackl|target|fix)\w*\W*$",
    _FLAGS,
)
_OPEN_ENDED = re.compile(
    rf"\b(?:how {AUXILIARY}|why)\b|^(?:how|what {AUXILIARY}) (?!the|many|much|long)|"
    rf"^(?:what|which) (?:\S+ ){{0,3}}(?:{_DIFFICULTY}|role|purpose|goal|idea)\b",
    _FLAGS,
)


def yes_no_statement(question: str, subjects: Sequence[str] = ()) -> str | None:
    """For "Does X help?", what a yes affirms: "X does help." for a known subject, or "X help."."""
    found = _YES_NO.search(question)
    if not found:
        verbless = not re.search(rf"\b{_WH}\b", question, _FLAGS) and _VERBLESS.fullmatch(question)
        return f"{' is '.join(filter(None, verbless.groups()))}." if verbless else None
    if re.match(rf"{_WH}\b[^.:;?,]*$", question[: found.end()], _FLAGS):
        return None
    rest = question[found.end() :].rstrip("?. ")
    if re.match(rf"you\b|{_WH}\b", rest, _FLAGS) or re.search(rf"[,?] {_WH}\b", rest, _FLAGS):
        return None
    auxiliary, topic = found[1].lower(), question[: found.start()]
    known = "|".join(map(re.escape, ("there", "it", *subjects)))
    rest = re.sub(rf"^(?:{known})(?= )", lambda name: f"{name[0]} {auxiliary}", rest, flags=_FLAGS)
    statement = f"{topic}: {rest}." if topic else f"{rest}."
    return statement[0].upper() + statement[1:]


def wants_summary(question: str) -> bool:
    return _SUMMARY.search(question) is not None


def wants_list(question: str) -> bool:
    return bool(_LISTING.search(question)) and not (
        _HOW_IT_WORKS.search(question) or _TWO_PAPERS.search(question)
    )


def topic_of(request: str) -> str:
    """For "Which papers deal with X?" or "Summarise the work on X", the X."""
    return _EDGE_WORDS.sub("", " ".join(_REQUEST_WORDS.sub(" ", request).split()))


def compares(question: str) -> bool:
    return _COMPARING.search(question) is not None


def asks_of_each(question: str) -> bool:
    several = re.search(r"\b(?:they|their|them|these|those|both|all|every)\b", question, _FLAGS)
    return bool(several or compares(question)) and not asks_which_paper(question)


def asks_of_two_papers(question: str) -> bool:
    return _TWO_PAPERS.search(question) is not None


def without_comparing(question: str) -> str:
    text = " ".join(_COMPARING_WORDS.sub(" ", _TWO_PAPERS.sub(" ", question)).split())
    return text[:1].upper() + text[1:].rstrip(".? ") + "?"


def split_questions(question: str) -> list[str]:
    """The parts of "What does X do, and how does Y work?"."""
    parts = [part.rstrip("?, ") + "?" for part in _SECOND_QUESTION.split(question)]
    return [part[0].upper() + part[1:] for part in parts]


def wants_overview(aspect: str) -> bool:
    """Whether, the paper's name aside, the question is only "What is ...?"."""
    return _OVERVIEW.match(aspect) is not None


def wants_count(question: str) -> bool:
    return re.match(rf"{_HOW_MANY} (?:\S+ ){{0,3}}{PAPERS}\b", question, _FLAGS) is not None


def asks_which_paper(question: str) -> bool:
    return (
        re.match(rf"(?:which|what) (?:{PAPERS}|one|method|of|is)\b(?<!what is)", question, _FLAGS)
        is not None
    )


def starts_question(text: str) -> bool:
    return re.match(rf"(?:{_WH}|{AUXILIARY})\b", text, _FLAGS) is not None


def paper_described(question: str) -> str | None:
    """The X of "the paper on X" or "the X paper"."""
    after = re.search(rf"\b{PAPERS} (?:on|about|that|which|called|titled) (.+)", question, _FLAGS)
    found = after or re.search(rf".*\bthe (.+?) {PAPERS}\b", question, _FLAGS)
    return re.sub(r"(?: published| appear)?\W*$", "", found[1]) if found else None


def is_open_ended(question: str) -> bool:
    """Whether it asks for an account, which any abstract gives, and not for a particular."""
    return _OPEN_ENDED.search(question) is not None


def wants_problem(aspect: str) -> bool:
    """Whether, the paper's name aside, the question is only "What problem does ... address?"."""
    return _PROBLEM.match(aspect) is not None
