import pytest

from rag.readers.authors import split_authors
from rag.readers.decoding import decode
from rag.readers.identifiers import find_arxiv_id, find_doi, find_url, find_year


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Doe, Jane; Roe, Rick", ["Jane Doe", "Rick Roe"]),
        ("Jane Doe, Rick Roe, and Pat Poe", ["Jane Doe", "Rick Roe", "Pat Poe"]),
        ("Doe, J., Roe, R. A., & Poe, P.", ["J. Doe", "R. A. Roe", "P. Poe"]),
        ("Doe J.A., van Roe R.", ["J.A. Doe", "R. van Roe"]),
        ("Doe JA, Roe R.", ["JA Doe", "R Roe"]),
        ("Doe, Jane and Roe, Rick", ["Jane Doe", "Rick Roe"]),
        ("van der Roe, Rick A.", ["Rick A. van der Roe"]),
        ("Roe, Rick, Jr.", ["Rick Roe Jr."]),
        ("Doe, Roe, Poe", ["Doe", "Roe", "Poe"]),
        ("Doe et al.", ["Doe"]),
        ("Example AI", ["Example AI"]),
        ("", []),
    ],
)
def test_authors(cell, names):
    assert split_authors(cell) == names


@pytest.mark.parametrize(
    ("field", "doi"),
    [
        ("https://dx.doi.org/10.5555/AB%2F1", "10.5555/ab/1"),
        ("(doi: 10.5555/ab).", "10.5555/ab"),
        ("10.5555/S0140(20)30183-5", "10.5555/s0140(20)30183-5"),
        ("10.5555/1:2&lt;3::AID&gt;3.0.CO;2-X", "10.5555/1:2<3::aid>3.0.co;2-x"),
        ("n/a", None),
    ],
)
def test_dois(field, doi):
    assert find_doi(field) == doi


def test_only_a_resolver_address_gives_a_doi():
    assert find_doi("", "https://doi.org/10.5555/ab") == "10.5555/ab"
    assert find_doi("", "https://example.org/10.5555/ab/full") is None


@pytest.mark.parametrize(
    ("field", "mention", "arxiv_id"),
    [
        ("2101.00010v2", "", "2101.00010"),
        ("math.GT/0309136", "", "math/0309136"),
        ("", "https://arxiv.org/pdf/2101.00010v1.pdf", "2101.00010"),
        ("", "10.48550/arxiv.2101.00010", "2101.00010"),
        ("", "arXiv preprint arXiv:2101.00010", "2101.00010"),
        ("", "10.5555/2101.00010", None),
        ("11459040", "", None),
    ],
)
def test_arxiv_ids(field, mention, arxiv_id):
    assert find_arxiv_id(field, mention) == arxiv_id


@pytest.mark.parametrize(
    "date",
    ["2021", "2021.0", "2,021", "3/4/2021", "Jun2021", "20210304", "2021a", "2021-22", "44259"],
)
def test_years(date):
    assert find_year(date) == 2021


@pytest.mark.parametrize("date", ["in press", "n.d.", "0000", "12345"])
def test_a_year_is_not_guessed(date):
    assert find_year(date) is None


def test_only_web_addresses_are_kept():
    assert find_url("www.example.org/a; https://example.org/b") == "https://www.example.org/a"
    assert find_url("javascript:alert(1)") is None


@pytest.mark.parametrize("text", ["Müller", "αvβ3 or αvβ5 binding", "Søren’s £5", "深度学习"])
def test_a_few_letters_are_enough_to_decode(text):
    assert decode(text.encode()) == text


def test_bibtex_names_and_cross_references(read):
    paper, _ = read(
        "a.bib",
        r"""@inproceedings{a, title = {A}, crossref = {p}, eprint = {2101.00010v2},
          % author = {Commented, Out},
          author = {{Example, Sample and Sons} and Roe, Jr., Rick and Pat Po\ss and others},
          abstract = {Takes \$O(n{\textbackslash}log n)\$, or 5--10{\%} less.}}
        @proceedings{p, title = {Example Workshop}, year = {2020}}""",
    )
    assert paper.authors == ("Example, Sample and Sons", "Rick Roe Jr.", "Pat Poß")
    assert (paper.venue, paper.year, paper.arxiv_id) == ("Example Workshop", 2020, "2101.00010")
    assert paper.text == "Takes O(n log n), or 5–10% less."


def test_a_wrapped_ris_line_is_not_taken_for_a_tag(read):
    (record,) = read("a.ris", "TY  - GEN\nAB  - We use\nAI - based tools.\nER  -")
    assert record.text == "We use AI - based tools."


def test_quotation_marks_in_web_of_science_are_text(read):
    records = read("a.txt", 'PT\tAU\tTI\nJ\tDoe, J\t"Open quote\nJ\tRoe, R\tA 5"\n')
    assert [record.title for record in records] == ['"Open quote', 'A 5"']


def test_a_note_does_not_stand_in_for_an_empty_abstract(read):
    (record,) = read("a.csv", "Title,Abstract,Description\nA,,read this soon\n")
    assert record.text == ""
