"""Summaries, comparison tables and checking a draft, in Chromium."""

import csv

from app_driver import FINISHED
from playwright.sync_api import expect


def test_a_summary_states_its_coverage_and_offers_the_rest(visit):
    page = visit("library?library=sample")
    expect(page.locator(".papers input")).to_have_count(20)
    for box in page.locator(".papers input").all()[:11]:
        box.check()
    expect(page.locator(".picked")).to_contain_text("11 papers picked")
    page.locator(".picked").get_by_role("button", name="Summarise").click()
    summaries = page.locator(FINISHED)
    expect(summaries.locator(".coverage")).to_contain_text("10 of 11")
    left_out = summaries.locator(".weaker input").get_attribute("value")
    page.get_by_role("button", name="Summarise the rest").click()
    expect(summaries).to_have_count(2)
    expect(summaries.last.locator(".prose .cite").first).to_have_attribute("data-paper", left_out)


def test_a_topic_is_summarised_and_its_papers_can_be_picked(visit):
    page = visit("summarise?library=sample")
    page.get_by_role("textbox", name="Topic").fill("pruning")
    page.keyboard.press("Enter")
    summary = page.locator(FINISHED)
    expect(summary).to_have_attribute("data-status", "answered")
    summary.locator(".prose .cite[title=DIMAP]").first.click()
    expect(summary.locator("article:visible h3")).to_contain_text("DIMAP")
    expect(summary.locator("article:visible mark.on").first).to_be_visible()
    summary.get_by_label("Pick DIMAP").check()
    page.get_by_text("Limit to the picked paper").click()
    expect(page.locator(".scope")).to_contain_text("1 of 57 abstracts")


def test_a_table_cites_each_cell_in_its_own_paper(visit):
    page = visit("summarise?library=sample")
    page.get_by_text("Comparison", exact=True).click()
    for name in ("DIMAP", "FMP"):
        page.get_by_placeholder("Find a paper to add").fill(name)
        page.keyboard.press("Enter")
        page.locator(".suggestions").get_by_role("button", name=name).click()
        expect(page.get_by_label(f"Unpick {name}")).to_be_visible()
    column = "How many GPUs does it use?"
    page.get_by_test_id("stMultiSelect").get_by_role("combobox").fill(column)
    page.get_by_role("option", name=column).click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.get_by_role("button", name="Copy")).to_be_visible()
    expect(page.locator("thead th").last).to_have_text(column)
    for row, name in zip(page.locator("tbody tr").all(), ("DIMAP", "FMP"), strict=True):
        expect(row.locator("td").last).to_have_text("Not stated")
        row.locator(".cite").first.click()
        expect(page.locator("article:visible h3")).to_contain_text(name)
        expect(page.locator("article:visible mark.on").first).to_be_visible()
    page.get_by_text("Export").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="(.csv)").click()
    rows = list(csv.reader(saved.value.path().read_text(encoding="utf-8").splitlines()))
    assert len(rows) == 3 and column in rows[0]


def test_each_sentence_of_a_draft_gets_a_verdict_and_its_evidence(visit):
    page = visit("check?library=sample")
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Your draft").fill(
        "EquiformerV2 improves energies by 9%. "
        "EquiformerV2 outperforms previous methods by up to 9% on forces. "
        "Moss cools roofs \\cite{nobody2020}."
    )
    page.keyboard.press("Control+Enter")
    expect(page.locator(".check")).to_have_count(3)
    wrong, right, unknown = page.locator(".check").all()
    expect(wrong.locator(".verdict")).to_contain_text("Contradicted")
    expect(right.locator(".verdict")).to_contain_text("Supported")
    expect(unknown.locator(".verdict")).to_contain_text("Not stated")
    expect(unknown.locator("code")).to_have_text("nobody2020")
    wrong.locator(".cite").first.click()
    expect(page.locator("article:visible mark.on", has_text="4% on energies")).to_be_visible()
