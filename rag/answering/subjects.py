"""How a sentence names its paper. Names come from the record, never from the model."""

import re

from rag.records import Paper
from rag.retrieval.topic_names import key_phrase
from rag.text.naming import short_name
from rag.text.words import find_phrase, is_coined, names

_SUBJECT = re.compile(r"The (authors|paper)(?= )")


def plain_subject(paper: Paper) -> str:
    """The subject to write and check with: one that `attribute` can then tie to the paper."""
    return "The authors" if len(paper.authors) > 1 else "The paper"


def attribute(sentence: str, paper: Paper, *, again: bool = False) -> str:
    """The sentence, made to say which paper it is about. `again` if the last one said so."""
    name = short_name(paper)
    if name and find_phrase(name, sentence):
        return sentence
    subject = _SUBJECT.match(sentence)
    if subject and (again or name or subject[1] != "authors"):
        noun = subject[1]
        named = f"the same {noun}" if again else f"the {name} {noun}" if name else _reference(paper)
        return named[0].upper() + named[1:] + sentence[subject.end() :]
    first = sentence.split()[0].rstrip(",")
    if not is_coined(first) and first not in " ".join(names(paper.text)).split():
        sentence = sentence[0].lower() + sentence[1:]
    where = "the same paper" if again else f"the {name} paper" if name else _reference(paper)
    return f"In {where}, {sentence}"


def _reference(paper: Paper) -> str:
    """Not by author and year, which several papers of one library share."""
    phrase = None if paper.title else key_phrase(paper)
    return f"the paper on {phrase}" if phrase else f"“{paper.label}”"
