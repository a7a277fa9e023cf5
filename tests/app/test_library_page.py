"""The Library page, in Chromium."""

import json
import re
from dataclasses import replace

from app_driver import ask, go_to
from playwright.sync_api import expect

from rag.api import Workspace
from rag.library.importing import add
from rag.records import Record

MOSS = {
    "id": "alpha2021moss",
    "title": "Moss roofs and summer heat",
    "abstract": "We planted moss on 40 roofs. Moss lowered the indoor temperature by 3 degrees.",
    "year": 2021,
}
BEES = {
    "id": "beta2023bees",
    "title": "How bees find their way in fog",
    "abstract": "We tracked 200 bees in fog. The bees followed hedges home.",
    "year": 2023,
}


def drop(page, **files):
    """Each keyword is a file's name, and its value the records in it."""
    payloads = [
        {
            "name": f"{name}.jsonl",
            "mimeType": "application/json",
            "buffer": "\n".join(map(json.dumps, records)).encode(),
        }
        for name, records in files.items()
    ]
    page.locator("input[type=file]").set_input_files(payloads)


def create(page, name):
    page.get_by_role("button", name="New library").click()
    page.get_by_role("textbox", name="Name").fill(name)
    page.get_by_role("button", name="Create").click()


def titles(page):
    return page.locator(".papers h3")


def test_import_receipt_filter_and_removal(visit):
    page = visit("library?library=sample")
    drop(page, first=[MOSS, {"year": 2020}], second=[BEES, MOSS, {"title": "A title alone"}])
    receipt = page.locator(".receipt")
    expect(receipt).to_contain_text("5 records read")
    expect(receipt.locator(".counts button")).to_have_text(
        ["3 added", "0 updated", "1 already here", "1 skipped"]
    )
    expect(page.locator(".scope")).to_contain_text("in “default”")
    receipt.get_by_role("button", name="skipped").click()
    expect(receipt.locator(".problems")).to_contain_text("first.jsonl, line 2")
    receipt.get_by_role("button", name="1 record").click()
    expect(titles(page)).to_have_text(["A title alone"])
    receipt.get_by_role("button", name="already here").click()
    expect(titles(page)).to_have_text([MOSS["title"]])
    expect(page.locator(".papers code")).to_contain_text("alpha2021moss")

    go_to(page, "Ask")
    expect(ask(page, "How many roofs were planted with moss?")).to_contain_text(MOSS["title"])
    go_to(page, "Library")
    page.get_by_text("By year").click()
    page.get_by_label("2023: 1 paper").click()
    expect(titles(page)).to_have_text([BEES["title"]])
    page.get_by_label("Remove the filter: in 2023").click()
    page.get_by_label(f"Pick {MOSS['title']}").check()
    page.get_by_role("button", name="Remove…").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(titles(page)).to_have_text(["A title alone", BEES["title"]])
    go_to(page, "Ask")
    expect(page.locator(".conversations")).to_contain_text("What you ask is kept here")
    expect(page.get_by_text(MOSS["title"])).to_have_count(0)

    page.get_by_role("combobox", name="Library").click()
    page.get_by_role("option", name="sample").click()
    expect(page.locator(".scope")).to_contain_text("57 abstracts in the sample")


def test_a_cancelled_import_keeps_what_arrived_and_a_rerun_finishes_it(visit, holding):
    page = visit("library?library=sample")
    create(page, "../outside")
    expect(page.get_by_role("alert")).to_contain_text("letters, digits")
    create(page, "Long import")
    expect(page.get_by_text("This library has no papers yet")).to_be_visible()
    records = [{"title": f"Note {n}", "doi": f"10.1000/{n}"} for n in range(300)]
    with holding():
        drop(page, notes=records)
        expect(page.locator(".receipt")).to_contain_text("0 of 300 papers")
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator(".receipt")).to_contain_text("Import cancelled")
    drop(page, notes=records)
    expect(page.locator(".counts")).to_contain_text(re.compile(r"44 added.*256 already here", re.S))
    page.get_by_test_id("stPagination").get_by_role("button", name="15").click()
    expect(titles(page).last).to_have_text("Note 0")


def test_search_more_like_this_and_asking_about_a_region_of_the_map(visit):
    page = visit("library?library=sample")
    page.get_by_placeholder("Search by topic").fill("equivarient transformer forces")
    page.keyboard.press("Enter")
    expect(titles(page).first).to_contain_text("EquiformerV2")
    expect(page.locator(".papers mark").first).to_be_visible()
    page.get_by_role("button", name="More like this").first.click()
    expect(page.locator(".listing")).to_contain_text("More like EquiformerV2")
    expect(titles(page).filter(has_text="EquiformerV2")).to_have_count(0)

    page.get_by_text("Topic map").click()
    page.locator(".map button").first.press("Enter")
    expect(page.locator(".listing")).to_contain_text("Topic:")
    size = titles(page).count()
    page.locator(".map svg").scroll_into_view_if_needed()
    island = page.locator(".map path").first.bounding_box()
    page.mouse.move(island["x"] - 2, island["y"] - 2)
    page.mouse.down()
    page.mouse.move(island["x"] + island["width"] + 2, island["y"] + island["height"] + 2)
    page.mouse.up()
    expect(page.locator(".listing")).to_have_text(f"A region of the map · {size} papers")
    page.get_by_role("button", name="Ask about these").click()
    expect(ask(page, "How many papers are there?").locator(".prose")).to_contain_text(str(size))


def test_markup_in_a_paper_or_a_question_stays_text(visit, settings, models, home):
    """The paper goes in as a finished record, since the readers would strip some of this."""
    markup = (
        "<script>window.hacked=1</script> <img src=x onerror='window.hacked=1'> "
        '![pixel](http://foreign.invalid/pixel.png) **bold** :smile: "><b>'
    )
    text = f"The Zorblax kit costs $5 to buy and $10 to run 🙂. Its manual says {markup} here."
    paper = Record(
        file="", where="", title=f"Zorblax {markup}", text=text, url="javascript:window.hacked=1"
    )
    paper = replace(paper, venue=markup, authors=(markup,), tags=(markup,), key=markup)
    library = replace(settings, home=home, library="mark__up")
    with Workspace.open(library, models=models, writing=True) as workspace:
        add(workspace.store, [paper])

    def assert_inert():
        assert page.evaluate("window.hacked") is None
        assert not page.locator(".view :is(img, a), .katex, img[src*=foreign]").count()

    page = visit("library?library=mark__up")
    expect(titles(page)).to_have_text([paper.title])
    page.locator(".papers summary").click()
    expect(page.locator("p.abstract")).to_have_text(text)
    page.get_by_text("Topic map").click()
    expect(page.locator(".map button")).to_be_visible()
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("combobox", name="Venue").click()
    page.get_by_role("option", name=markup).click()
    expect(page.locator(".scope")).to_contain_text(markup)
    assert_inert()

    page.keyboard.press("Escape")
    go_to(page, "Ask")
    turn = ask(page, "How much does the Zorblax kit cost to buy?")
    expect(turn.locator(".abstract")).to_have_text(text)
    expect(turn.locator("mark.on").first).to_have_text(
        re.compile(r"^The Zorblax .*\$10 to run 🙂\.")
    )
    ask(page, f"Is $x$ {markup} there?")
    assert_inert()
