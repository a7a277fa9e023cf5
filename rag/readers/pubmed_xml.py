"""PubMed's XML, read one article at a time."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from rag.readers.entries import Entry, Unreadable
from rag.readers.limits import MAX_NESTING, TOO_DEEP

_ARTICLES = ("PubmedArticle", "PubmedBookArticle")


def read_pubmed_xml(text: str) -> Iterator[Entry]:
    depth = count = 0
    try:
        for event, element in iterparse(io.StringIO(text.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > MAX_NESTING:
                raise Unreadable(TOO_DEEP, f"record {count + 1}")
            if event == "end" and element.tag in _ARTICLES:
                count += 1
                yield _entry(element, f"record {count}")
                element.clear()
    except DefusedXmlException:
        raise Unreadable("it declares XML entities, which are never expanded") from None
    except ParseError as fault:
        reason = f"not valid XML ({fault}); nothing after that place was read"
        raise Unreadable(reason, f"line {fault.position[0]}") from None
    if not count:
        raise Unreadable("this XML holds no PubMed articles; export as RIS or BibTeX instead")


def _entry(record: Element, where: str) -> Entry:
    def first(*paths: str) -> str:
        return next((text for path in paths if (text := _markup(record.find(path)))), "")

    title, book = first(".//ArticleTitle", ".//VernacularTitle"), first(".//BookTitle")
    sections = record.findall(".//Abstract/AbstractText") or record.findall(
        ".//OtherAbstract[1]/AbstractText"
    )
    return Entry(
        where=where,
        key=first("*/PMID"),
        title=title or book,
        # Labels mark where a new section begins, which the first one does not need.
        abstract=" ".join([*map(_markup, sections[:1]), *map(_section, sections[1:])]),
        authors=[
            _author(author)
            for names in record.iter("AuthorList")
            if names.get("Type") != "editors"
            for author in names
            if author.get("ValidYN") != "N"
        ],
        date=first(".//PubDate/Year", ".//PubDate/MedlineDate", ".//ArticleDate/Year"),
        venue=first(".//Journal/Title") or (book if title else ""),
        # The reference list holds other papers' DOIs under the same tag, deeper down.
        doi=first("*/ArticleIdList/ArticleId[@IdType='doi']", ".//ELocationID[@EIdType='doi']"),
        tags=[
            _markup(tag)
            for path in (".//Keyword", ".//MeshHeading/DescriptorName")
            for tag in record.findall(path)
        ],
    )


def _markup(element: Element | None) -> str:
    """An element's content with its inline tags, so that cleaning can tell 10^6 from 106."""
    if element is None:
        return ""
    for inner in element.iter():
        inner.tag = inner.tag.rpartition("}")[2]
    children = "".join(tostring(child, encoding="unicode") for child in element)
    return ((element.text or "") + children).strip()


def _section(section: Element) -> str:
    label, text = section.get("Label", "").rstrip(": "), _markup(section)
    return f"{label}: {text}" if label and label != "UNLABELLED" else text


def _author(author: Element) -> str:
    given = author.findtext("ForeName") or author.findtext("Initials")
    parts = (given, author.findtext("LastName"), author.findtext("Suffix"))
    return " ".join(filter(None, parts)) or _markup(author.find("CollectiveName"))
