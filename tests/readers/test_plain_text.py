from collections import Counter
from pathlib import Path

import pytest

from rag.readers.files import read_paths

SEEDS = Path(__file__).parents[2] / "seeds"
LONG = " ".join(["Kelp grows in cold water near the coast."] * 9)


def test_the_sample_is_57_untitled_abstracts_with_venue_and_year():
    records = list(read_paths([SEEDS]))
    assert Counter((r.venue, r.year, r.title) for r in records) == {
        ("ICLR", 2024, None): 38,
        ("ICML", 2024, None): 19,
    }


@pytest.mark.parametrize(
    ("text", "papers"),
    [
        (
            "One line\nwrapped here.\n\nAnother.",
            [(None, "One line wrapped here."), (None, "Another.")],
        ),
        ("Seen in\n> 50% of cases.", [(None, "Seen in > 50% of cases.")]),
        (f"{LONG}\n{LONG}", [(None, LONG)] * 2),
        ("- First one.\n- Second one.", [(None, "First one."), (None, "Second one.")]),
        (f"Counting Kelp\n\n{LONG}", [("Counting Kelp", LONG)]),
        (f"Counting Kelp\n{LONG}", [("Counting Kelp", LONG)]),
        (f"# Kelp statistics, 2020\n{LONG}", [("Kelp statistics, 2020", LONG)]),
        ("# Kelp\n\nFirst part.\n\nSecond part.", [("Kelp", "First part. Second part.")]),
        (f"# Seaweed\n\n{LONG}\n\n{LONG}\n\n{LONG}", [(None, LONG)] * 3),
        ("Background: Why.\n\nResults: What.", [(None, "Background: Why. Results: What.")]),
        (
            "Kelp, text, author and year were noted.",
            [(None, "Kelp, text, author and year were noted.")],
        ),
    ],
)
def test_layouts(read, text, papers):
    assert [(record.title, record.text) for record in read("a.txt", text)] == papers


def test_a_heading_gives_its_venue_and_year_until_the_next(read):
    records = read("a.md", "# NeurIPS 2023\nFirst.\n\n# Acl 2022 Papers\n\n## Kelp\nSecond.")
    assert [(r.venue, r.year, r.where) for r in records] == [
        ("NeurIPS", 2023, "line 2"),
        ("Acl", 2022, "line 6"),
    ]


def test_front_matter(read):
    (record,) = read(
        "a.md",
        '---\ntitle: "Kelp: A Count"\nauthors:\n  - Doe, Jane\n  - Rick Roe\ntags: [a, b]\n'
        "year: 2021\n---\n# Kelp: A Count\n\nWe count kelp.",
    )
    assert (record.title, record.text, record.year) == ("Kelp: A Count", "We count kelp.", 2021)
    assert (record.authors, record.tags) == (("Jane Doe", "Rick Roe"), ("a", "b"))
