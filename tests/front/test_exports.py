import csv
import io
import random
import re
import subprocess
from dataclasses import replace
from html import unescape

import pytest
from markdown_it import MarkdownIt
from pylatexenc.latexencode import get_builtin_uni2latex_dict

from rag.errors import RagError
from rag.export.formats import FORMATS, export, write_export
from rag.export.notebook import to_html
from rag.readers.files import read_paths
from rag.records import Answer, Citation, Claim, Coverage, Paper, Row, Seconds, Source, Table

HOSTILE = (
    r"=1+1 50% of $5 & #1 a_b^c ~ } { \input{absent} \end{document} ^^5c [x] "
    "<script>alert(1)</script> ![i](http://x/i.png) *b* `c` | \x1b[2J\nER  - \n"
    "α ≤ 𝒪(n²) ∈ ℝ → ∞ 深度 Глубина 🙂 Nguyễn"
)
PLAIN = Paper(
    id="aaaaaaaaaaaa",
    key="alpha_2021:moss",
    title="Moss & heat: 50% cooler in Zürich",
    label="Moss & heat: 50% cooler in Zürich",
    text="Roofs trap heat. We cool them by 3 degrees.",
    authors=("Älpha, A.", "Beta, B."),
    year=2021,
    venue="Roofs",
    doi="10.1000/a_b",
    tags=("moss", "heat"),
)
ODD = Paper(
    id="bbbbbbbbbbbb",
    key="odd key},%\\",
    title=HOSTILE,
    label=HOSTILE,
    text=HOSTILE,
    authors=(HOSTILE, "Research and Development, Unit, A, B"),
    venue=HOSTILE,
    url="http://x/}%#\\",
    tags=(HOSTILE,),
)
UNTITLED = Paper(id="cccccccccccc", key="ALPHA_2021:MOSS", label="Zeta", text="-2 is small.")
UNCITED = Paper(id="dddddddddddd", key="uncited", title="Uncited", label="Uncited", text="No.")

PAPERS = [PLAIN, ODD, UNTITLED]
SOURCES = tuple(Source(n, paper) for n, paper in enumerate([*PAPERS, UNCITED], start=1))
WRITTEN = Claim("Moss cools roofs.", "generated", (Citation(1, 17, 43),), theme=HOSTILE)
QUOTED = Claim(HOSTILE, "quoted", (Citation(2, 0, len(HOSTILE)),))
JOINT = Claim("[Both] agree.", "generated", (Citation(1, 0, 16), Citation(3, 0, 12)))
ANSWER = Answer(
    question=HOSTILE,
    status="answered",
    seconds=Seconds(0, 0, 0),
    claims=(WRITTEN, QUOTED, JOINT),
    sources=SOURCES,
    coverage=Coverage(3, 150, exact=False),
)
DECLINED = replace(ANSWER, status="not_found", claims=(), message="Nothing on that.", coverage=None)
TABLE = Table(
    ("=Result?", HOSTILE), (Row(SOURCES[0], (WRITTEN, None)), Row(SOURCES[1], (None, QUOTED)))
)
ITEMS = {"answer": ANSWER, "declined": DECLINED, "table": TABLE, "papers": PAPERS, "nothing": []}


def typeset(item, folder):
    """The text of the PDF that pdfLaTeX and BibTeX make of the export."""
    write_export(item, folder / "my notes.tex")
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-jobname=out", "my notes"]
    cites = "\\cite" in (folder / "my notes.tex").read_text(encoding="utf-8")
    steps = [latex, ["bibtex", "out"], latex, latex] if cites else [latex]
    for step in [*steps, ["pdftotext", "out.pdf", "-"]]:
        done = subprocess.run(step, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    assert "undefined" not in (folder / "out.log").read_text(errors="replace")
    return " ".join(done.stdout.split())


@pytest.mark.parametrize("name", ["answer", "declined", "table", "papers"])
def test_latex_compiles_and_prints_commands_as_text(name, tmp_path, require):
    require("pdflatex", "bibtex", "pdftotext")
    printed = typeset(ITEMS[name], tmp_path)
    assert r"\input{absent}" in printed and "50% of $5 & #1" in printed
    assert "α ≤" in printed and "[U+6DF1]" in printed and "Nguyen" in printed


def test_latex_compiles_with_every_symbol(tmp_path, require):
    require("pdflatex", "bibtex", "pdftotext")
    codes = {*get_builtin_uni2latex_dict(), *range(0x500), *range(0x1E00, 0x2400)}
    text = " ".join(f"x{chr(code)}" for code in sorted(codes))
    assert "∇" in typeset(replace(DECLINED, question="All", message=text), tmp_path)


def test_latex_cites_the_users_own_keys_and_lists_only_cited_papers():
    tex, bib = export(ANSWER, ".tex"), export(ANSWER, ".bib")
    assert r"Moss cools roofs~\cite{alpha_2021:moss}." in tex
    keys = re.findall(r"^@\w+\{(.*),$", bib, re.MULTILINE)
    assert keys == ["alpha_2021:moss", "odd-key", "ALPHA_2021:MOSS-cccccccccccc"]
    assert "title" not in bib.split("@")[-1]
    assert "@" not in export(DECLINED, ".bib")


def test_a_tex_export_never_overwrites_the_users_bib(tmp_path):
    own = tmp_path / "refs.bib"
    own.write_text("@misc{mine}")
    with pytest.raises(RagError, match="overwrite"):
        write_export(ANSWER, tmp_path / "refs.tex")
    assert own.read_text() == "@misc{mine}"
    for _ in range(2):
        written = write_export(ANSWER, tmp_path / "notes.TEX")
    assert [path.name for path in written] == ["notes.TEX", "notes.bib"]


@pytest.mark.parametrize("suffix", [".bib", ".ris", ".csv"])
def test_a_list_of_papers_can_be_imported_again(suffix, tmp_path):
    plain, _, untitled = read_paths(write_export(PAPERS, tmp_path / f"papers{suffix}"))
    for field in ("key", "title", "text", "year", "venue", "doi", "tags"):
        assert getattr(plain, field) == getattr(PLAIN, field)
    assert len(plain.authors) == 2 and "Älpha" in plain.authors[0]
    assert untitled.title is None


@pytest.mark.parametrize("name", ["answer", "declined", "table", "papers"])
def test_no_cell_runs_as_a_formula(name):
    text = export(ITEMS[name], ".csv").removeprefix("\ufeff")
    rows = list(csv.reader(io.StringIO(text)))
    assert len({len(row) for row in rows}) == 1
    assert any(cell.startswith("'=1+1") for row in rows for cell in row)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


def test_no_formula_appears_where_semicolons_separate_cells():
    text = export([replace(PLAIN, title="A;=1+1", text='B;"@SUM(1)')], ".csv")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=";") for cell in row]
    assert len(cells) > 2 and not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_markdown_shows_any_text_as_it_is():
    renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    pieces = [*"\\`*_[]()<>$|~#&!-+=.:)1 a", "&amp;", "<b>", "1. ", "---", "    ", "```"]
    generator = random.Random(0)
    for _ in range(500):
        text = "".join(generator.choices(pieces, k=generator.randint(1, 6))).strip() or "a"
        page = renderer.render(export(replace(DECLINED, question="Q", message=text), ".md"))
        body = re.fullmatch(r"<h1>Q</h1>\n<p>([^<]*)</p>\n", page)
        assert body and unescape(body[1]) == text, (text, page)


def test_markdown_marks_quotations_and_gives_the_evidence():
    page = export(ANSWER, ".md")
    assert "Moss cools roofs. [1]" in page and "agree. [1, 3]" in page
    assert "From =1+1" in page and "“=1+1" in page
    assert "> We cool them by 3 degrees." in page
    assert "[3] Zeta (derived label)" in page and "Uncited" not in page
    assert "Covers 3 of about 150 matching papers." in page
    table = MarkdownIt("commonmark").enable("table").render(export(TABLE, ".md"))
    assert table.count("<td>") == 6 and table.count("<td>not stated</td>") == 2


def test_notebook_html_marks_cited_sentences_and_holds_no_markup_of_a_paper():
    page = to_html(ANSWER)
    assert "<mark>We cool them by 3 degrees.</mark>" in page
    assert "<script" not in page and "&lt;script&gt;" in page


@pytest.mark.parametrize("suffix", FORMATS)
def test_no_export_holds_a_control_character(suffix):
    for item in ITEMS.values():
        assert not re.search(r"[\x00-\x09\x0b\x0c\x0e-\x1f]", export(item, suffix))
