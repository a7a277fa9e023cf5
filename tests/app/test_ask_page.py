"""The Ask page, in Chromium."""

import re

from app_driver import FINISHED, ask, go_to, send, wait_for_models
from playwright.sync_api import expect

FORCES = "By how much does EquiformerV2 improve forces and energies?"
QUERIES = "How many queries does YOQO need?"


def highlighted(turn):
    return turn.locator(".reader article:visible mark.on")


def download(page, within, name):
    within.get_by_text("Export").click()
    with page.expect_download() as saved:
        within.get_by_role("button", name=name).click()
    return saved.value.suggested_filename, saved.value.path().read_text(encoding="utf-8")


def test_evidence_comes_first_and_a_citation_opens_its_sentence(visit, holding):
    page = visit()
    wait_for_models(page)
    expect(page.locator(".scope")).to_contain_text("57 abstracts")
    turn = page.locator(".turn")
    with holding():
        send(page, FORCES)
        expect(turn.locator(".sources li").first).to_contain_text("EquiformerV2 derived label")
        expect(turn.locator(".prose")).to_have_count(0)
    expect(turn).to_have_attribute("data-status", "answered")
    page.wait_for_url(re.compile(r"conversation=\d+$"))

    turn.get_by_label("Close the abstract").first.click()
    expect(turn.locator(".reader")).to_be_hidden()
    turn.locator(".prose .cite").first.press("Enter")
    sentence = highlighted(turn).filter(has_text="up to 9% on forces, 4% on energies")
    expect(sentence).to_be_in_viewport()
    assert sentence.bounding_box()["x"] > turn.locator(".prose .cite").first.bounding_box()["x"]
    assert "Equivariant Transformers such as" not in "".join(highlighted(turn).all_inner_texts())

    turn.get_by_role("button", name="Copy").click()
    expect(turn.get_by_text("Copied")).to_be_visible()
    assert "9%" in page.evaluate("navigator.clipboard.readText()")
    key = re.search(r"\\cite\{(.+?)\}", download(page, turn, "(.tex)")[1])[1]
    name, bibliography = download(page, turn, "(.bib)")
    assert name == "references.bib" and f"{{{key}," in bibliography

    page.set_viewport_size({"width": 400, "height": 800})
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    turn.locator(".prose .cite").first.click()
    expect(sentence).to_be_in_viewport()
    assert turn.evaluate("turn => turn.scrollWidth <= turn.clientWidth")


def test_examples_follow_ups_and_both_ways_of_declining(visit):
    page = visit()
    example = page.locator(".examples button").first
    question = example.inner_text()
    example.click()
    expect(page.locator(FINISHED).get_by_role("heading", name=question)).to_be_visible()
    silent = ask(page, "What learning rate does DPZero use?")
    expect(silent).to_have_attribute("data-status", "not_stated")
    expect(silent.locator(".sources li").first).to_contain_text("DPZero")
    expect(ask(page, "What problem does it solve?").locator(".interpreted")).to_contain_text(
        "DPZero"
    )
    absent = ask(page, "What is the capital of Australia?")
    expect(absent).to_have_attribute("data-status", "not_found")
    expect(absent.locator(".prose, .interpreted")).to_have_count(0)


def test_two_tabs_ask_at_once(visit, holding):
    asked = {"EquiformerV2": (visit(), FORCES), "YOQO": (visit(), QUERIES)}
    with holding():
        for page, question in asked.values():
            send(page, question)
            expect(page.locator(".sources")).to_be_visible()
    for name, (page, _) in asked.items():
        expect(page.locator(".turn")).to_have_attribute("data-status", "answered")
        expect(page.locator(".prose .cite").first).to_have_attribute("title", name)


def test_a_reload_or_a_stop_in_mid_answer_leaves_the_next_question_working(visit, holding):
    page = visit()
    with holding():
        send(page, FORCES)
        expect(page.locator(".sources")).to_be_visible()
        page.wait_for_url(re.compile("asking="))
        page.reload()
        expect(page.get_by_text("Writing and checking")).to_be_visible()
    expect(page.locator(".turn")).to_have_attribute("data-status", "answered")

    with holding():
        send(page, "What is CogBench?")
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_text("Stopped before it was finished")).to_be_visible()
    expect(ask(page, QUERIES).locator(".prose .cite").first).to_have_attribute("title", "YOQO")
    expect(page.locator(".question")).to_have_text([FORCES, QUERIES])


def test_filters_are_in_view_and_excluded_papers_are_not_cited(visit):
    page = visit()
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("combobox", name="Venue").click()
    page.get_by_role("option", name="ICML").click()
    expect(page.locator(".scope")).to_contain_text(re.compile(r"\d+ of 57 abstracts"))
    page.keyboard.press("Escape")
    turn = ask(page, FORCES)
    expect(turn).to_contain_text("Within: venue ICML")
    expect(turn.locator(".sources li", has_text="ICLR")).to_have_count(0)
    go_to(page, "Library")
    page.get_by_label("Remove the filter: venue ICML").click()
    expect(page.get_by_text("Pick all 57")).to_be_visible()


def test_without_models_the_app_says_so_and_old_citations_still_open(visit, start_app, tmp_path):
    question = "What does EquiformerV2 improve on forces?"
    before = highlighted(ask(visit(), question)).all_inner_texts()
    with start_app(RAG_MODELS=str(tmp_path), RAG_OFFLINE="1") as restarted:
        page = visit(address=restarted)
        expect(page.get_by_text("Models missing")).to_be_visible()
        expect(page.locator(".notice.fault")).to_contain_text("rag models pull")
        page.get_by_role("button", name=question, exact=True).click()
        expect(highlighted(page.locator(".turn"))).to_have_text(before)
        assert before
        page.get_by_label(f"Delete the conversation: {question}").press("Enter")
        expect(page.locator(".welcome")).to_be_visible()
        expect(page.get_by_role("button", name=question)).to_have_count(0)
