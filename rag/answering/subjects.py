"""How a sentence names its paper. Names come from the record, never from the model."""

import re

from rag.records import Paper
from rag.text.naming import short_name
from rag.text.words import find_phrase, is_coined

THE_AUTHORS, THE_PAPER = "The authors", "The paper"
_LOWERED = re.compile(r"[A-Z][a-z]*\b(?![-\d]| [A-Z])")


def name_of(paper: Paper) -> str:
    """Its method's name, else its authors, else its label."""
    return short_name(paper) or _reference(paper)


def plain_subject(paper: Paper) -> str:
    """The subject to write and check with: one that the paper's reference can then replace."""
    return THE_AUTHORS if len(paper.authors) > 1 else THE_PAPER


def attribute(sentence: str, paper: Paper) -> str:
    """The sentence, made to say which paper it is about."""
    name, subject = short_name(paper), plain_subject(paper)
    if name and find_phrase(name, sentence):
        return sentence
    if sentence.startswith(f"{subject} ") and not name:
        return _reference(paper) + sentence.removeprefix(subject)
    first = _LOWERED.match(sentence)
    if first and not is_coined(first[0]) and f" {first[0]}" not in paper.text.replace(". ", "."):
        sentence = sentence[0].lower() + sentence[1:]
    return f"In {f'the {name} paper' if name else _reference(paper)}, {sentence}"


def _reference(paper: Paper) -> str:
    if not paper.authors:
        return f"“{paper.label}”"
    first, *others = (author.split()[-1] for author in paper.authors)
    people = " and ".join([first, *others]) if len(others) < 2 else f"{first} et al."
    return f"{people} ({paper.year})" if paper.year else people
