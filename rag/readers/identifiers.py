"""One spelling for each DOI, arXiv id, address and year, however a file writes it."""

import datetime
import html
import re
from urllib.parse import unquote

from rag.text.clean import tidy

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/[^\s\"]+")
_DOI_ADDRESS = re.compile(r"https?://(?:[\w.]+\.)?doi\.org/", re.IGNORECASE)
# https://info.arxiv.org/help/arxiv_identifier.html
_ARXIV_ID = r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[a-z-]+)?/\d{7})(?:v\d+)?(?!\d)"
_ARXIV_MENTION = re.compile(
    rf"(?:arxiv\.org/(?:abs|pdf|html)/|arxiv[:.] ?|^abs/){_ARXIV_ID}", re.IGNORECASE
)
_URL = re.compile(r"(?:https?://|ftp://|www\.)\S+", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(1[4-9]\d\d|20\d\d)(?:[01]\d[0-3]\d(?:\d{6})?)?(?!\d)")
# A date that has lost its format in a spreadsheet is a count of days: these span 1970 to 2050.
_SERIAL_DAYS = range(25_569, 55_000)
_GROUPED_YEAR = re.compile(r"([12])[,.'’ ](\d{3})(?:[.,]0+)?")


def find_doi(field: str, url: str | None = None) -> str | None:
    """The DOI, bare and in lower case, from its own field or else from a doi.org address."""
    for text in (field, url if url and _DOI_ADDRESS.match(url) else ""):
        if match := _DOI.search(unquote(html.unescape(tidy(text)))):
            doi = match[0].rstrip(".,;")
            # A DOI may hold brackets, as in 10.1016/s0140-6736(20)30183-5, but only in pairs.
            for opening, closing in ("()", "[]", "<>"):
                if opening not in doi:
                    doi = doi.rstrip(closing)
            return doi.lower()
    return None


def find_arxiv_id(field: str, *mentions: str | None) -> str | None:
    """The id without its version, from its own field or else from text that names arXiv."""
    match = re.match(_ARXIV_ID, field.strip(), re.IGNORECASE)
    for text in (field, *mentions):
        match = match or _ARXIV_MENTION.search(text or "")
    # The subject class of an old id, as in math.GT/0309136, is not part of it.
    return re.sub(r"\.[a-z-]+/", "/", match[1].lower()) if match else None


def find_url(field: str) -> str | None:
    """The first web address. Other schemes, such as `javascript:` and `file:`, are dropped."""
    match = _URL.search(tidy(field))
    if match is None:
        return None
    url = re.split(r";(?=https?://)", match[0])[0].rstrip(",;")
    return f"https://{url}" if url.lower().startswith("www.") else url


def find_year(date: str) -> int | None:
    date = tidy(date)
    if grouped := _GROUPED_YEAR.fullmatch(date):
        date = grouped[1] + grouped[2]
    if date.isascii() and date.isdigit() and len(date) == 5 and int(date) in _SERIAL_DAYS:
        return (datetime.date(1899, 12, 30) + datetime.timedelta(int(date))).year
    match = _YEAR.search(date)
    return int(match[1]) if match else None
