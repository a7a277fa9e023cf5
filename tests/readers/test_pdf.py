TITLE = [(18, 72, 720, "Counting Kelp in Sonar"), (18, 72, 698, "Images at Low Cost")]
BYLINE = [(11, 72, 670, "Anna Example and Bo Placeholder")]
ABSTRACT = [
    "Surveys of kelp are slow, and low-cost sonar is now com-",
    "mon on small boats that work along the coast. We use low-",
    "cost sonar to count plants in each image, and compare the",
    "counts with those that divers made at the same twelve sites.",
    "They agree to within 8% at every depth.",
]
TEXT = (
    "Surveys of kelp are slow, and low-cost sonar is now common on small boats that work along "
    "the coast. We use low-cost sonar to count plants in each image, and compare the counts with "
    "those that divers made at the same twelve sites. They agree to within 8% at every depth."
)


def column(lines, *, top):
    return [(10, 72, top - 12 * row, line) for row, line in enumerate(lines)]


def pdf(*pages):
    """A PDF of pages of (size, x, y, text). Readers rebuild the table of offsets that it lacks."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 792]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        drawn = "\n".join(f"BT/F {size} Tf {x} {y} Td({text})Tj ET" for size, x, y, text in page)
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_title_abstract_and_doi_behind_a_cover_sheet(read):
    page = [
        (20, 72, 760, "Example Letters"),
        (8, 72, 745, "https://doi.org/10.5555/Kelp"),
        *TITLE,
        *BYLINE,
        (12, 72, 630, "Abstract"),
        *column([*ABSTRACT, "Keywords: kelp", "1 Introduction"], top=612),
    ]
    (record,) = read("a.pdf", pdf([(24, 72, 700, "Downloaded from a repository")], page))
    assert record.title == "Counting Kelp in Sonar Images at Low Cost"
    assert (record.text, record.doi, record.where) == (TEXT, "10.5555/kelp", "page 2")
    assert (record.authors, record.year) == ((), None)


def test_an_abstract_without_a_heading(read):
    body = column(["Kelp forests shelter many of the fish that we eat."], top=520)
    (record,) = read("a.pdf", pdf([*TITLE, *BYLINE, *column(ABSTRACT, top=630), *body]))
    assert record.text == TEXT


def test_the_introduction_is_not_taken_for_an_abstract(read):
    (record,) = read("a.pdf", pdf([*TITLE, *column(["1 Introduction", *ABSTRACT], top=630)]))
    assert (record.title, record.text) == ("Counting Kelp in Sonar Images at Low Cost", "")


def test_a_scan_says_that_it_needs_ocr(read):
    (problem,) = read("a.pdf", pdf([]))
    assert "OCR" in problem.reason
