"""Cut plain text or Markdown into headings, labelled fields and paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from markdown_it import MarkdownIt

from rag.readers.columns import column_name, field_of

_SECTION_NAME = (
    r"(?:(?P<opening>background|introduction|context|importance)|objectives?|aims?|purpose|design|"
    r"setting|participants|(?:materials and )?methods?|results|findings|discussion|conclusions?|"
    r"interpretation)"
)
SECTION = re.compile(rf"\**{_SECTION_NAME}\**:", re.IGNORECASE)
_LABELLED = re.compile(r"(?:[-*] )?\**([A-Za-z][\w() -]{1,24}?)\**::?\**(?:\s+(.*))?")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,4}[.)])\s+")
_FRONT_MATTER = re.compile(r"\A---\n(?=\w[\w -]*:)(.*?\n)---$", re.DOTALL | re.MULTILINE)
# Deeper than any Markdown heading: a short line that is a title by its looks alone.
_BARE_TITLE_LEVEL = 7
_TITLE_WORDS = 30
# No editor wraps this late, so a longer line is a paragraph of its own.
_UNWRAPPED_CHARS = 300


@dataclass(frozen=True)
class Block:
    """A paragraph, or with a `label` a field. A heading is a title with a `level`."""

    line: int
    text: str
    label: str = ""
    level: int = 0


def split_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    if front := _FRONT_MATTER.match(text):
        blocks += _front_matter(front[1])
        text = "\n" * front[0].count("\n") + text[front.end() :]
    # Lists, quotes and indented code are off: in wrapped text, "> 50%" may begin a line.
    parser = MarkdownIt("zero").enable(["heading", "lheading", "fence", "hr"])
    tokens = parser.parse(text)
    section = ""
    for opening, token in pairwise(tokens):
        if token.type != "inline" or token.map is None or not token.content:
            continue
        line = token.map[0] + 1
        if opening.type == "heading_open" and len(token.content) < _UNWRAPPED_CHARS:
            found = [Block(line, token.content, "title", int(opening.tag[1]))]
        else:
            found = list(_paragraphs(token.content.split("\n"), line))
        for block in found:
            if block.level and column_name(block.text) in ("abstract", "summary"):
                blocks.append(Block(block.line, "", "abstract"))
            elif block.level and SECTION.fullmatch(f"{block.text.rstrip(':')}:"):
                section = f"{block.text.rstrip(':')}: "
            else:
                blocks.append(block if block.label else replace(block, text=section + block.text))
                section = ""
    return blocks


def _front_matter(source: str) -> Iterator[Block]:
    """YAML's `name: value` lines, with lists in brackets or one item a line."""
    for name, value in re.findall(r"^(\w[\w -]*):(.*(?:\n[ -].*)*)", source, re.MULTILINE):
        field = field_of(column_name(name))
        if field in ("authors", "tags"):
            value = re.sub(r"\n\s*- |[\"'], *[\"']", ";", value).replace('"', "").strip(" []';")
        if field:
            yield Block(1, " ".join(value.split()).lstrip(">|- ").strip("\"'"), name)


def _paragraphs(lines: list[str], first_line: int) -> Iterator[Block]:
    """The blocks in a run of lines that has no blank line."""
    lines = [line.strip() for line in lines]
    if all(line.startswith(">") for line in lines):
        lines = [line.lstrip("> ") for line in lines]
    is_list = bool(_BULLET.match(lines[0]))
    runs: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(lines, first_line):
        labelled = _LABELLED.fullmatch(line)
        bullet = _BULLET.match(line) if is_list else None
        if (
            labelled
            and field_of(column_name(labelled[1]))
            and (not runs or labelled[1] != "Summary")
        ):
            runs.append((number, labelled[1], [labelled[2] or ""]))
        elif bullet or not runs or _breaks(runs[-1][1], runs[-1][2], line):
            runs.append((number, "", [line[bullet.end() :] if bullet else line]))
        else:
            runs[-1][2].append(line)
    for number, label, run in runs:
        text = " ".join(run).strip()
        if not label and len(run) == 1 and _looks_like_title(text):
            yield Block(number, text.strip("*"), "title", _BARE_TITLE_LEVEL)
        elif text or label:
            yield Block(number, text, label)


def _breaks(label: str, run: list[str], line: str) -> bool:
    """Whether a line starts a new block, and is not the last one's text wrapped."""
    last = run[-1]
    if len(last) > _UNWRAPPED_CHARS:
        return last.endswith((".", "?", "!", ")", '"', "”")) or len(line) > _UNWRAPPED_CHARS
    if label and field_of(column_name(label)) not in ("title", "abstract"):
        return bool(last)
    is_title = (
        len(run) == 1 and _looks_like_title(last) and field_of(column_name(label)) != "abstract"
    )
    # Had the text been wrapped, the next line's first word would have fitted on this one.
    return (
        is_title
        and not line[:1].islower()
        and len(last) + len(line.partition(" ")[0]) + 10 < len(line)
    )


def _looks_like_title(text: str) -> bool:
    ends_open = not text.rstrip("*\"”')").endswith((".", "!", "。", ",", ";"))
    return (
        bool(text)
        and ends_open
        and len(text.split()) <= _TITLE_WORDS
        and ". " not in text.replace("vs. ", "")
    )
