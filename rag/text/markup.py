"""HTML, JATS and Markdown in running text, rewritten as plain text.

Only well-formed tags of known names count, so `p<0.05 and x>3` and `<mask>` stay as they are.
"""

import html
import re

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_TAG = re.compile(
    r"""<(?P<close>/?)(?P<prefix>[a-z][a-z0-9]*:)?(?P<name>[a-z][a-z0-9-]*)"""
    r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*+\s*(?P<empty>/?)>""",
    re.IGNORECASE,
)
_BLOCK = re.compile(r"p|br|div|sec|li|ul|ol|list|list-item|abstract|abstracttext|tr|td|th|table")
_HEADING = re.compile(r"title|h[1-6]|st")
_INLINE = re.compile(
    r"[abiu]|em|it|strong|span|font|sub|inf|sup|sc|scp|tt|code|small|italic|bold|underline|"
    r"monospace|roman|ext-link|uri|url|email|xref|label|named-content|styled-content|alternatives|"
    r"(?:inline|disp)-(?:formula|graphic)|formula|tex|tex-math|math|semantics|annotation|"
    r"m(?:i|n|o|row|text|sub|sup|subsup|frac|sqrt|style|space|over|under|fenced)"
)
# A formula given twice, as MathML and as TeX, is read once.
_SECOND_FORMULA = re.compile(
    r"<((?:\w+:)?(?:annotation|tex-math))\b[^<>]*>[^<]*</\1>", re.IGNORECASE
)
_MATHML_PAIR = re.compile(r"<((?:\w+:)?m(sup|frac))>\s*(<([\w:]+)[^<>]*>.{0,300}?</\4>)")
_PLAIN_SUPERSCRIPT = re.compile(r"(?:st|nd|rd|th|TM|[®™†‡*+−-]|\d[+−-])?\s*<")
_BLOCK_END, _HEADING_END = "\x00", "\x01"

_EMPHASIS = re.compile(
    r"(?<![\w*^)\]])(\*{1,3}|_{1,3})(?=[^\s*_,.;:)=<])([^*]{1,400}?)(?<=[^\s*_^(])\1(?![\w*])"
)
_BOLD_LETTERS = re.compile(r"\*\*([^\W\d_][\w-]{0,30})\*\*")
_CODE = re.compile(r"(?<![\w`])`([^`'\s][^`']{0,200})`(?![\w`])")
_LINK = re.compile(r"!?\[([^\[\]]{1,300})\]\(((?:https?://|www\.)[^\s()]+)\)")
_AUTOLINK = re.compile(r"<(https?://[^\s<>]+)>")


def strip_html(text: str) -> str:
    # Exports often escape text that was already escaped.
    for _ in range(2):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" not in text:
        return text
    if re.search(r"<(?:\w+:)?math\b", text):
        text = _SECOND_FORMULA.sub("", text)
        text = _MATHML_PAIR.sub(lambda m: m[3] + ("^" if m[2] == "sup" else "/"), text)
    closed = {tag["name"].lower() for tag in _TAG.finditer(text) if tag["close"]}
    text = _TAG.sub(lambda tag: _replace_tag(tag, closed), text)
    text = re.sub(r"^[\s\x00]*(?:abstract|summary)[\s:.]*\x01", "", text, flags=re.IGNORECASE)
    text = re.sub(r"(?<=[^\s:.?!\x00\x01]) ?\x01", ": ", text)
    text = re.sub(r"(?<=[\w%)]) ?\x00[\s\x00]*+(?=[A-Z])", ". ", text)
    return text.replace(_BLOCK_END, " ").replace(_HEADING_END, " ")


def _replace_tag(tag: re.Match[str], closed: set[str]) -> str:
    name = tag["name"].lower()
    if name not in closed and not tag["empty"] and name not in ("p", "br"):
        return tag[0]
    if _BLOCK.fullmatch(name):
        return _BLOCK_END
    if _HEADING.fullmatch(name):
        return _HEADING_END if tag["close"] else _BLOCK_END
    if name == "sup" and not tag["close"]:
        # 10<sup>6</sup> must not become 106.
        attached = tag.string[max(tag.start() - 1, 0) : tag.start()]
        is_power = attached.isalnum() or attached == ")"
        return "^" if is_power and not _PLAIN_SUPERSCRIPT.match(tag.string, tag.end()) else ""
    return "" if tag["prefix"] or _INLINE.fullmatch(name) else tag[0]


def strip_markdown(text: str) -> str:
    if "](" in text:
        text = _LINK.sub(
            lambda m: m[2] if m[1] in m[2] and "/" in m[1] else f"{m[1]} ({m[2]})", text
        )
    if "<" in text:
        text = _AUTOLINK.sub(r"\1", text)
    if "`" in text:
        text = _CODE.sub(r"\1", text)
    if "*" in text or "_" in text:
        text = _BOLD_LETTERS.sub(r"\1", text)
        # Twice, for emphasis inside emphasis.
        text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    return text
