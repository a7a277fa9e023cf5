"""Authors' names, rewritten with the given name first."""

import re

_SUFFIX = re.compile(r"(?:Jr|Sr)\.?|II|III|IV|2nd|3rd")
_COMPANY = re.compile(r"\b(?:Inc|Ltd|LLC|GmbH|Group|Committee|Consortium|University|Department)\b")
_NOT_A_NAME = re.compile(r"\s*\(\d{6,}\)|,?\s*\b(?:et al\b\.?|and others$)")
_STRONG_SEPARATOR = re.compile(r"(?<!&amp)(?<!\\)[;|\n]")


def given_first(name: str) -> str:
    """Turn "Doe, Jane" into "Jane Doe". An organisation's name stays as it is."""
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    parts = [part for part in parts if part not in suffixes]
    if len(parts) != 2 or _COMPANY.search(name):
        return name.strip(" ,")
    return " ".join([parts[1], parts[0], *suffixes])


def initials_first(name: str) -> str:
    """Turn "Doe JA", as PubMed and Scopus write it, into "JA Doe"."""
    family, initials = _split_initials(name)
    return f"{initials} {family}" if initials else given_first(name)


def split_authors(text: str) -> list[str]:
    """The names in one cell, whether parted by semicolons, "and" or commas."""
    text = _NOT_A_NAME.sub("", text).strip(" ;\n")
    if _STRONG_SEPARATOR.search(text):
        names = _STRONG_SEPARATOR.split(text)
    else:
        names = [name for part in re.split(r" and | & ", text) for name in _split_at_commas(part)]
    names = [name.strip().removeprefix("and ") for name in names if name.strip()]
    # Alone, "Meta AI" is a name and not Mr Meta; in a list of the same shape it is.
    with_initials = sum(bool(_split_initials(name)[1]) for name in names)
    if with_initials * 2 > len(names) and (len(names) > 1 or text.endswith(".")):
        if text.count(".") == 1:
            names[-1] = names[-1].removesuffix(".")
        return [initials_first(name) for name in names]
    return [given_first(name) for name in names]


def _is_initials(text: str) -> bool:
    letters = re.sub(r"[-. ]", "", text)
    dotted = bool(re.fullmatch(r"(?:[^\W\d]\.[- ]?)+[^\W\d]?", text))
    return letters.isalpha() and letters.isupper() and (len(letters) <= 3 or dotted)


def _split_initials(name: str) -> tuple[str, str]:
    family, _, last = name.strip().rpartition(" ")
    has_initials = family and "," not in name and _is_initials(last) and last not in ("II", "III")
    return (family, last) if has_initials else (name, "")


def _split_at_commas(text: str) -> list[str]:
    pieces = [piece.strip() for piece in text.split(",") if piece.strip()]
    if len(pieces) % 2 and all(
        piece.istitle() and piece.isalpha() and len(piece) > 2 for piece in pieces
    ):
        return pieces
    names: list[str] = []
    for piece in pieces:
        if names and (_SUFFIX.fullmatch(piece) or _continues(names[-1], piece)):
            names[-1] += f", {piece}"
        else:
            names.append(piece)
    return names


def _continues(family: str, given: str) -> bool:
    """Whether two pieces around a comma are one person."""
    if "," in family or _split_initials(family)[1]:
        return False
    one_word = " " not in family or " " not in given
    return one_word or family[0].islower() or _is_initials(given.rpartition(" ")[2])
