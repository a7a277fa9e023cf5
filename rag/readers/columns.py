"""Which column or key holds what, in the tables and JSON that tools export and people type."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from rag.readers.authors import split_authors
from rag.readers.entries import Entry, split_tags
from rag.readers.identifiers import find_year

# For each field, the names that it goes by, the most telling first.
_NAMES = {
    "key": "citationkey citekey bibtexkey bibkey key id paperid recordid pmid eid lensid "
    "utuniquewosid pui pubmedid",
    "title": "title titles articletitle documenttitle papertitle itemtitle primarytitle "
    "titleprimary displayname titel titre título titulo originaltitle paper",
    "abstract": "abstract abstracts abstractnote abstracttext paperabstract summary "
    "zusammenfassung résumé resumen resumo description text",
    "authors": "authorfullnames authors author authornames authorname creators autor autoren "
    "auteurs autores authorsprimary authorshipsauthordisplayname firstauthor",
    "date": "year publicationyear pubyear yearpublished yearofpublication jahr année año issued "
    "publicationdate datepublished dateofpublication pubdate published date earlyaccessdate",
    "venue": "venue journal journaltitle journalname publicationtitle sourcetitle containertitle "
    "journalbook booktitle proceedingstitle conference conferencename conferencetitle "
    "publication secondarytitle eventtitle zeitschrift journalref periodicalfull "
    "primarylocationsourcedisplayname",
    "doi": "doi itemdoi doilink doiurl",
    "arxiv": "arxivid arxiv eprint",
    "url": "url link articleurl externalurl fulltextlink pdflink embaselink sourceurls plink "
    "primarylocationlandingpageurl",
    "tags": "tags tag manualtags keywords keyword authorkeywords categories automatictags "
    "indexkeywords meshterms keywordsdisplayname",
    "note": "extra note",
}
_RANKED = {field: names.split() for field, names in _NAMES.items()}
_FIELD_OF = {name: field for field, names in _RANKED.items() for name in names}


@lru_cache(maxsize=1024)
def column_name(heading: str) -> str:
    """A heading without its case, spaces and punctuation: "Author(s)" is `authors`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def field_of(name: str) -> str | None:
    return _FIELD_OF.get(name)


def entry_from_columns(cells: Mapping[str, str], where: str) -> Entry:
    """Build an entry from cells keyed by `column_name`."""
    filled = {
        field: [cells[name] for name in names if cells.get(name, "").strip()]
        for field, names in _RANKED.items()
    }
    first = {field: values[0] if values else "" for field, values in filled.items()}
    # Beside an empty "Abstract", a "Summary" or a "Description" is the user's own note.
    abstract = next((cells[name] for name in _RANKED["abstract"] if name in cells), "")
    return Entry(
        where=where,
        key=first["key"],
        title=first["title"],
        abstract=abstract,
        authors=split_authors(first["authors"]),
        date=next((date for date in filled["date"] if find_year(date)), ""),
        venue=first["venue"],
        doi=first["doi"],
        arxiv=first["arxiv"],
        url=first["url"],
        tags=[tag for cell in filled["tags"] for tag in split_tags(cell)],
        note=first["note"],
    )
