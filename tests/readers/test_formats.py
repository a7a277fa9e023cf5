"""One contract for every format: each fixture holds the same three papers."""

import csv
import io
import random
from pathlib import Path

import openpyxl
import pytest

from rag.readers.files import read_paths
from rag.records import Problem, Record

FOLDER = Path(__file__).parent / "fixtures"
FIXTURES = sorted(FOLDER.iterdir())
PAPERS = [
    (
        "KelpNet: Counting Kelp in Sonar Images",
        "Surveys cost under $50 a site. We propose KelpNet, which finds 80% of plants (p<0.05).",
        ("Anna Exämple", "Bo van Placeholder"),
        2021,
        "Journal of Examples",
        "10.5555/kelp_1",
        ("kelp", "sonar"),
    ),
    (
        "Tides, Moons and Naïve Models",
        "Tides follow the moon. METHODS: We watched 12 beaches.",
        ("Cy Sample",),
        2019,
        "Example Workshop",
        None,
        (),
    ),
    ("A Note Without an Abstract", "", ("Cy Sample",), 2020, None, None, ()),
]
every_fixture = pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.name)


def papers(items):
    return [
        item
        if isinstance(item, Problem)
        else (item.title, item.text, item.authors, item.year, item.venue, item.doi, item.tags)
        for item in items
    ]


def scopus_rows():
    return list(csv.reader(io.StringIO((FOLDER / "scopus.csv").read_text("utf-8"))))


@every_fixture
def test_every_format_gives_the_same_papers(path):
    records = list(read_paths([path]))
    assert papers(records) == PAPERS
    assert len({record.where for record in records}) == 3


@every_fixture
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8-sig", "\r\n"), ("cp1252", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")],
)
def test_saving_again_changes_nothing(read, path, encoding, newline):
    text = "\n" + path.read_text("utf-8") + "\n\n"
    assert papers(read(path.name.upper(), text.replace("\n", newline).encode(encoding))) == PAPERS


@every_fixture
def test_pasting_from_a_web_page_changes_nothing(read, path):
    text = path.read_text("utf-8").replace("\n", " \n").replace(" ", "\xa0")
    assert papers(read(path.name, f"```text\n{text}```\n")) == PAPERS


@pytest.mark.parametrize("name", ["medline.txt", "papers.ris"])
def test_tags_that_have_lost_their_alignment(read, name):
    text = (FOLDER / name).read_text("utf-8")
    text = text.replace("AB  -", "AB  –").replace("  ", " ").replace("\n   ", "\n")
    assert papers(read(name, text)) == PAPERS


@pytest.mark.parametrize("name", ["papers.bib", "papers.ris", "scopus.csv", "csl.json"])
def test_an_export_named_txt_is_recognised(read, name):
    assert papers(read("export.txt", (FOLDER / name).read_bytes())) == PAPERS


@pytest.mark.parametrize("name", ["papers.ris", "medline.txt", "wos_tagged.txt", "scopus.csv"])
def test_exports_joined_into_one_file(read, name):
    once = (FOLDER / name).read_text("utf-8").encode("utf-8-sig")
    assert papers(read(name, once + once)) == PAPERS * 2


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_a_table_with_a_title_empty_rows_and_any_separator(read, delimiter):
    header, *rows = scopus_rows()
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(
        [["Title", "My search"], [], [f" {name.upper()} " for name in header], [""] * 9, *rows]
    )
    assert papers(read("typed.csv", out.getvalue())) == PAPERS


def test_every_sheet_of_a_workbook_that_holds_papers(read):
    header, *rows = scopus_rows()
    book = openpyxl.Workbook()
    book.active.append(["Notes on the search"])
    for name, part in (("First", rows[:2]), ("Second", rows[2:])):
        sheet = book.create_sheet(name)
        for row in [["Results"], header, *([*row[:3], float(row[3]), *row[4:]] for row in part)]:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    records = read("search.xlsx", out.getvalue())
    assert papers(records) == PAPERS
    assert records[2].where == "sheet Second, row 3"


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("papers.bib", "one2021"),
        ("papers.ris", "one2021"),
        ("zotero.csv", "one2021"),
        ("csl.json", "one2021"),
        ("papers.jsonl", "one2021"),
        ("medline.txt", "1"),
        ("pubmed.xml", "1"),
        ("wos_tagged.txt", "WOS:1"),
        ("wos_table.txt", "WOS:1"),
        ("openalex.json", "W1"),
        ("arxiv.json", "2103.00010"),
    ],
)
def test_the_users_own_key_is_kept(name, key):
    assert next(read_paths([FOLDER / name])).key == key


def test_arxiv_records_have_their_id_without_its_version():
    records = read_paths([FOLDER / "arxiv.json"])
    assert [record.arxiv_id for record in records] == ["2103.00010", "1906.00001", "2001.00002"]


@every_fixture
def test_a_damaged_file_gives_records_and_problems_but_never_an_exception(read, path):
    rng = random.Random(path.name)
    text = path.read_text("utf-8")
    for _ in range(25):
        damaged = text
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(damaged))
            junk = rng.choice(["", "\n", *'{}[]",;\t\\$<>&#@:', "null", "\x00"])
            damaged = damaged[:at] + junk + damaged[at + rng.choice([0, 1, 30]) :]
        items = read(path.name, damaged)
        assert items
        for item in items:
            assert item.where
            assert (item.title or item.text) if isinstance(item, Record) else item.reason
