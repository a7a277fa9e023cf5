"""What a paper calls itself, and its sentences told in the third person."""

import re
from functools import lru_cache

from rag.records import Paper
from rag.text.labels import method_name
from rag.text.words import is_coined

_LONGEST_NAME_WORDS = 4


def full_text(paper: Paper) -> str:
    return ". ".join(filter(None, (paper.title, paper.text)))


@lru_cache(maxsize=1024)
def short_name(paper: Paper) -> str | None:
    """The name of the paper's method, from "Name: a title" or else from the abstract."""
    head = _title_head(paper)
    if head and (is_coined(head) or " " not in head) and head.lower() in paper.text.lower():
        return head
    return method_name(paper.text)


def own_names(paper: Paper) -> list[str]:
    """Its title, the title's head, its method's name, and that name spelt out."""
    name = short_name(paper)
    found = [paper.title, _title_head(paper), name, method_name(paper.text)]
    if name:
        capitalised = r"(?:[A-Z][\w-]* (?:(?:of|and|for|with|on|via|based on) )?){1,7}[A-Z][\w-]*"
        escaped = re.escape(name)
        spelt = re.search(
            rf"({capitalised}) \({escaped}\)|{escaped} \(({capitalised})\)", paper.text
        )
        found.append(spelt and (spelt[1] or spelt[2]))
    return list(dict.fromkeys(filter(None, found)))


def _title_head(paper: Paper) -> str | None:
    head, colon, _ = (paper.title or "").partition(": ")
    return head if colon and len(head.split()) <= _LONGEST_NAME_WORDS else None
