"""The numbers in a sentence, with their units and qualifiers."""

import re
from dataclasses import dataclass
from decimal import Decimal

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_SMALL += "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELT = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * step for step, word in enumerate(_TENS.split())
}
_SCALES = {"hundred": 2, "k": 3, "K": 3, "thousand": 3, "M": 6, "million": 6, "B": 9, "billion": 9}
_UNITS = {
    "%": r"%|per ?cent(?!age)",
    "points": r"(?:percentage )?points?\b|pp\b",
    "times": r"×|[xX]\b|times\b|fold\b",
    "seconds": r"s\b|sec(?:ond)?s?\b",
    "minutes": r"min(?:ute)?s?\b",
    "hours": r"h\b|hrs?\b|hours?\b",
}
_MEASURES = (
    r"(?:day|week|month|year|bit|byte)s?\b|[kmμµn]?(?:g|m|[lL]|Hz)\b|[KMGT]B\b|[mμµn]s\b|dB\b"
)
_BOUNDS = {
    "at most": r"up ?to|at most|as (?:much|high|many|large) as|no more than|(?:less|fewer) than|"
    r"under|below|within|a maximum of|<|≤",
    "at least": r"at least|as (?:few|little|low) as|(?:more|greater) than|over|above|exceeding|>|≥",
}
_NUMBER = re.compile(
    r"(?<![\w.^])(?<![A-Za-z]-)"
    r"(?:(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)"
    rf"|(?i:(?P<spelt>(?:{'|'.join(_SPELT)})(?:-(?:{'|'.join(_SMALL.split()[1:10])}))?)(?=\b|fold)))"
    r"(?: ?(?P<scale>[kKMB]|hundred|thousand|million|billion)\b)?(?P<plus>\+(?!\w)| or more)?"
)


@dataclass(frozen=True)
class Quantity:
    value: Decimal
    unit: str | None
    bound: str | None
    start: int
    end: int


def quantities(text: str) -> list[Quantity]:
    """Digits inside a name, as in "GPT-4", are not a quantity."""
    return [_read(text, match) for match in _NUMBER.finditer(text)]


def _read(text: str, match: re.Match[str]) -> Quantity:
    if match["digits"]:
        value = Decimal(match["digits"].replace(",", ""))
    else:
        value = Decimal(sum(_SPELT[word] for word in match["spelt"].lower().split("-")))
    before, after = text[: match.start()], text[match.end() :]
    unit, end = "$" if before.endswith("$") else None, match.end()
    for name, pattern in (*_UNITS.items(), (None, _MEASURES)):
        if found := re.match(rf"[ -]?({pattern})", after):
            unit, end = name or re.sub(r"(?<=\w{3})s$", "", found[1]), end + found.end()
            break
    bound = "at least" if match["plus"] else None
    for name, pattern in _BOUNDS.items():
        if re.search(rf"(?<!\w)(?:{pattern})(?: an?| by)? ?[$~+]?$", before, re.IGNORECASE):
            bound = bound or name
    return Quantity(value.scaleb(_SCALES.get(match["scale"], 0)), unit, bound, match.start(), end)
