"""What is skipped is named, and the rest still arrives."""

import io
import json
import os
import zipfile

import pytest

from rag.errors import RagError
from rag.readers import limits
from rag.readers.files import read_paths
from rag.records import Problem


def outline(items):
    return [item.where if isinstance(item, Problem) else item.title for item in items]


@pytest.mark.parametrize(
    ("name", "text", "where", "reason"),
    [
        ("a.bib", "@misc{a,title={A}}\n@misc{x,title={X}\n@misc{b,title={B}}", "line 2", "brace"),
        (
            "a.bib",
            "@misc{a,title={A}}\n@misc{x,title={X} year=1}\n@misc{b,title={B}}",
            "line 2",
            "comma",
        ),
        ("a.bib", "@misc{a,title={A}}\n@misc{x,year=1}\n@misc{b,title={B}}", "line 2", "no title"),
        ("a.jsonl", '{"title":"A"}\n{"title":\n{"title":"B"}', "line 2", "not valid JSON"),
        ("a.jsonl", '{"title":"A"}\n\n42\n{"title":"B"}', "line 3", "not a JSON object"),
        ("a.json", '[\n {"title":"A"},\n {"title" 1},\n {"title":"B"}\n]', "line 3", "not valid"),
        ("a.json", '[{"title":"A"},{"year":1},{"title":"B"}]', "line 1, record 2", "no title"),
        ("a.csv", 'title,year\nA,1\n"X,2\n"B",3', "line 3", "quotation mark"),
        ("a.csv", "title,year\nA,1\nX, Y,2\nB,3", "line 3", "3 cells under 2"),
        (
            "a.ris",
            "TY  - GEN\nTI  - A\nER  -\nTY  - GEN\nER  -\nTY  - GEN\nTI  - B\nER  -",
            "line 4",
            "no title",
        ),
        ("a.nbib", "PMID- 1\nTI  - A\n\nPMID- 2\n\nPMID- 3\nTI  - B", "line 4", "no title"),
    ],
)
def test_one_broken_record_costs_only_itself(read, name, text, where, reason):
    items = read(name, text)
    assert outline(items) == ["A", where, "B"]
    assert items[1].file.endswith(name)
    assert reason in items[1].reason


@pytest.mark.parametrize(
    ("name", "text", "where"),
    [
        ("a.ris", "TY  - GEN\nTI  - A\nER  -\nTY  - GEN\nTI  - Cut sh", "line 4"),
        (
            "a.xml",
            "<PubmedArticleSet><PubmedArticle><ArticleTitle>A</ArticleTitle></PubmedArticle>\n<Pub",
            "line 2",
        ),
    ],
)
def test_a_file_cut_short_keeps_its_whole_records(read, name, text, where):
    assert outline(read(name, text)) == ["A", where]


def test_json_on_one_line_says_when_the_rest_is_lost(read):
    record, problem = read("a.json", '[{"title":"A"},{"title" 1},{"title":"B"}]')
    assert record.title == "A"
    assert "column 25" in problem.reason
    assert "nothing after it was read" in problem.reason


def test_a_repeated_key_or_field_drops_nothing(read):
    records = read(
        "a.bib",
        "@misc{k,title={A}}\n@misc{k,title={B}}\n@misc{k,title={C},keywords={x},keywords={y}}",
    )
    assert [(record.key, record.title) for record in records] == [("k", t) for t in "ABC"]
    assert records[2].tags == ("x", "y")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.bib", "", "empty"),
        ("a.bib", "just words", "no records"),
        ("a.csv", "title,year\n", "no records"),
        ("a.csv", "name,age\nA,1\n", '"Title" or "Abstract"'),
        ("a.txt", bytes(range(256)) * 4, "not text"),
        ("a.py", "print(1)", "not a format"),
        ("a.pdf", "<html>Sign in</html>", "not a PDF"),
        ("a.pdf", "%PDF-1.4 and no more", "damaged"),
        ("a.xlsx", "PK and no more", "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        ("a.zip", "PK", "unpack"),
        ("a.xml", "<xml><records/></xml>", "no PubMed articles"),
        ("a.txt", "%0 Journal Article\n%T A title\n", "RIS"),
        ("a.txt", "1. J Ex. 2020;1:1.\n\nA title.\n\nPMID: 1\n", 'format "PubMed"'),
    ],
)
def test_an_unreadable_file_is_one_problem_that_names_the_cause(read, name, content, reason):
    (problem,) = read(name, content)
    assert reason in problem.reason


def test_a_folder_is_read_whole_but_for_clutter(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "a.png").write_bytes(bytes(range(256)))
    (tmp_path / "inner" / "b.bib").write_text("@misc{b,title={B}}")
    (tmp_path / ".DS_Store").write_text("clutter")
    (tmp_path / "~$lock.xlsx").write_text("clutter")
    if os.name == "posix":
        (tmp_path / "inner" / "loop").symlink_to(tmp_path)
    assert outline(read_paths([tmp_path])) == ["whole file", "B"]


def test_an_empty_folder_says_so(tmp_path):
    assert outline(read_paths([tmp_path])) == ["whole folder"]


def test_a_missing_path_is_refused_before_anything_is_read(tmp_path):
    with pytest.raises(RagError, match=r"absent\.bib does not exist"):
        read_paths([tmp_path, tmp_path / "absent.bib"])


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.ris").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    (problem,) = read_paths([tmp_path])
    assert "limit of 500 MB" in problem.reason


@pytest.mark.parametrize(
    ("field", "limit"),
    [
        ("title", limits.MAX_TITLE_CHARS),
        ("abstract", limits.MAX_ABSTRACT_CHARS),
        ("venue", limits.MAX_METADATA_CHARS),
    ],
)
def test_a_record_is_kept_up_to_its_limit(read, field, limit):
    lines = [json.dumps({"title": "T", field: "x" * size}) for size in (limit, limit + 1)]
    kept, refused = read("a.jsonl", "\n".join(lines))
    assert not isinstance(kept, Problem)
    assert f"limit of {limit:,}" in refused.reason


@pytest.mark.parametrize("depth", [limits.MAX_NESTING + 1, 100_000])
def test_deep_nesting_is_refused(read, depth):
    deep = '{"title":"X","x":' + "[" * depth + "]" * depth + "}"
    problem, record = read("a.jsonl", deep + '\n{"title":"B"}')
    assert (problem.reason, record.title) == (limits.TOO_DEEP, "B")
    (problem,) = read("a.xml", "<a>" * depth + "</a>" * depth)
    assert problem.reason == limits.TOO_DEEP


def test_xml_entities_are_not_expanded(read, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private")
    for value in ('"text"', f'SYSTEM "{other.as_uri()}"'):
        (problem,) = read(
            "a.xml",
            f"<!DOCTYPE x [<!ENTITY e {value}>]>"
            "<PubmedArticle><ArticleTitle>&e;</ArticleTitle></PubmedArticle>",
        )
        assert "entities" in problem.reason


def test_bibtex_strings_do_not_expand_without_end(read):
    doubling = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(40))
    *problems, record = read("a.bib", "@string{s0 = {x}}\n" + doubling + "@misc{b,title={B}}")
    assert "limit" in problems[0].reason
    assert record.title == "B"


def test_a_workbook_that_unpacks_too_far_is_refused(read):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 5_000_000)
    (problem,) = read("a.xlsx", out.getvalue())
    assert f"limit of {limits.MAX_EXPANSION} times" in problem.reason
