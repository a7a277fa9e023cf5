"""Choose a file's reader: by its content where that is plain, else by its name.

Databases give RIS, MEDLINE and tables the same `.txt`, so the name alone does not tell.
"""

import re
from collections.abc import Iterator

from rag.readers.decoding import decode
from rag.readers.entries import Broken, Entry, Unreadable

_HEAD_CHARS = 20_000
_MARKS = {
    "json": r'\A\s*(?:\[\s*)?\{\s*"',
    "xml": r"\A\s*<(?:\?xml|!DOCTYPE Pubmed|Pubmed)",
    "medline": r"^(?:PMID- *\d|OWN - ERIC)",
    "ris": r"^ *TY {1,2}- ",
    "wos": r"^PT [A-Z] *\n(?:\n)?[A-Z]\w ",
    "bibtex": r"^[ \t]*@[A-Za-z]+ *[{(][^\n=]*[,=]",
}
_SUFFIXES = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".bib", ".bibtex", ".biblatex"), "bibtex"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "table"),
    **dict.fromkeys((".txt", ".text", ".md", ".markdown"), "text"),
    **dict.fromkeys((".nbib", ".medline"), "medline"),
    ".ris": "ris",
    ".ciw": "wos",
    ".xml": "xml",
}
# Layouts for people to read, which would otherwise come in as paragraphs of nonsense.
_REFUSED = {
    r"^%0 \w|^Reference Type: +\w": "this EndNote style is not read; export as RefMan (RIS)",
    r"^RT [A-Z].*\n[A-Z]\w ": "RefWorks' tagged format is not read; export as RIS",
    r"(?s)\A\s*1[.:] .*\bPMID: \d": 'this PubMed layout is not read; save in the format "PubMed"',
    r"\A\s*Scopus\s+EXPORT DATE": "Scopus's plain text is not read; export as RIS or CSV",
    r"\A\s*Record #\d+ of \d+": "Cochrane's plain text is not read; export as RIS",
}
_UNKNOWN = "not a format that can be read; export as RIS, BibTeX or CSV"


def read_bytes(data: bytes, suffix: str) -> Iterator[Entry | Broken]:
    """Each reader is imported here, when a file first needs it, so that commands start quickly."""
    if b"%PDF-" in data[:1024] and (suffix == ".pdf" or data.startswith(b"%PDF-")):
        from rag.readers.pdf import read_pdf

        return iter([read_pdf(data)])
    if suffix == ".pdf":
        raise Unreadable("not a PDF, despite its name; download it again")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("an old or password-protected Office file; save it as .xlsx or CSV")
    if data.startswith(b"PK") and suffix in (".xlsx", ".xlsm", ".xls", ".csv"):
        from rag.readers.xlsx import read_xlsx

        return read_xlsx(data)
    if suffix in (".zip", ".gz", ".tgz", ".7z"):
        raise Unreadable("an archive; unpack it first")
    return _read_text(_unpasted(decode(data)), suffix)


def _unpasted(text: str) -> str:
    """Undo what copying from a web page adds: no-break spaces, and a code fence around it all."""
    text = text.replace("\xa0", " ")
    fenced = text.startswith("```") and text.count("```") == 2 and text.rstrip().endswith("```")
    return re.sub(r"^```.*", "", text, flags=re.MULTILINE) if fenced else text


def _read_text(text: str, suffix: str) -> Iterator[Entry | Broken]:
    from rag.readers import bibtex, delimited, json_text, plain_text, pubmed_xml, tagged

    readers = {
        "json": json_text.read_json,
        "xml": pubmed_xml.read_pubmed_xml,
        "medline": tagged.read_medline,
        "ris": tagged.read_ris,
        "wos": tagged.read_wos,
        "bibtex": bibtex.read_bibtex,
        "table": delimited.read_delimited,
        "text": plain_text.read_plain_text,
    }
    head, named = text[:_HEAD_CHARS], _SUFFIXES.get(suffix)
    marks = [
        (found.start(), kind)
        for kind, mark in _MARKS.items()
        if (found := re.search(mark, head, re.MULTILINE))
    ]
    kind = min(marks)[1] if marks else named
    if suffix in (".md", ".markdown"):
        # A note may well quote a BibTeX entry.
        kind = "text"
    elif kind in ("text", None) or named == "table":
        for mark, reason in _REFUSED.items():
            if named != "table" and re.search(mark, head, re.MULTILINE):
                raise Unreadable(reason)
        score, _, header = delimited.find_header(head)
        if score > 1 and max(map(len, header)) < 100:
            kind = "table"
    if kind is None:
        raise Unreadable(_UNKNOWN)
    return readers[kind](text)
