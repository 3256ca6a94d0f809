"""The app's uses of a published record: its page of strategy, and its downloads."""

import io
import re

import pytest
from pypdf import PdfReader

import linkboard as lb
from linkboard import catalog
from linkboard.records.files import parse_records
from tests.app.screen import SHORT_PHONE, expect, from_menu
from tests.app.tables import upload
from tests.app.test_analysis_page import opened
from tests.app.test_published import CURRENT
from tests.plugins.files import EXAMPLES
from tests.records.test_paper import words_of
from tests.support import NAMES

MISTAKE = {"turn": 1, "player": 0, "played": ["a1"], "better": ["b2"], "proven": True}
REVIEW = {
    "steps": ["a1", "b2"],
    "standings": [
        {"turns": turns, "value": float(not turns), "proven": True} for turns in range(3)
    ],
    "mistakes": [MISTAKE | {"value": 0, "better_value": 1}],
    "is_done": True,
}


@pytest.mark.parametrize(
    ("change", "is_used"), [({}, True), ({"is_done": False}, False), ({"steps": ["a1"]}, False)]
)
def test_a_download_has_the_review_if_that_is_finished_and_of_the_game(change, is_used, client):
    tree = upload(client, '[Game "hex:size=3,swap=off"] a1 b2')["tree"]
    body = {"tree": tree, "review": REVIEW | change}
    page, pdf = (
        client.post(f"/api/app/records/file/{suffix}", json=body).raise_for_status()
        for suffix in ("html", "pdf")
    )
    assert ("Better was b2" in page.text) == is_used
    assert ('class="chances"' in page.text) == is_used
    assert ("After 1. a1?" in words_of(PdfReader(io.BytesIO(pdf.content)))) == is_used


def test_a_mistake_before_the_first_turn_is_refused(client):
    tree = upload(client, '[Game "hex:size=3,swap=off"] a1 b2')["tree"]
    review = REVIEW | {"mistakes": [REVIEW["mistakes"][0] | {"turn": 0}]}
    refusal = client.post("/api/app/records/file/html", json={"tree": tree, "review": review})
    assert refusal.status_code == 422
    assert "count from 1" in refusal.json()["detail"]


def test_a_reviewed_game_is_downloaded_as_a_page_that_steps(open_page, server, tmp_path):
    page = opened(open_page(), server, "a1 c2 {Mine.} a2 b3")
    page.click("#review")
    page.wait_for_selector("#next-mistake")
    from_menu(page, "#export")
    expect(page.locator("#as-sgf")).to_be_visible()
    with page.expect_download() as download:
        page.click("#exporter [value=html]")
    assert download.value.suggested_filename == "hex.html"
    download.value.save_as(tmp_path / "hex.html")
    page.goto((tmp_path / "hex.html").as_uri())
    page.click(".chances")
    expect(page.locator("span[aria-current]")).to_contain_text("Mine.")
    expect(page.locator(".variation").first).to_be_visible()


def test_each_game_has_a_page_of_strategy_whose_diagrams_play(open_page, server):
    page = open_page(**SHORT_PHONE)
    for name in NAMES:
        page.goto(server)
        page.click(f".card [href='strategy.html?game={name}']")
        records = list(parse_records(catalog.file_of(name, "strategy.lbr")))
        expect(page.locator("h2")).to_have_text([record.tags["Title"] for record in records])
        for viewer, record in zip(page.locator("game-viewer").all(), records, strict=True):
            turns = int(record.tags.get("Diagram", 0))
            if turns < len(record.game.turns):
                viewer.get_by_label("Next move").press("Enter")
                turns += 1
            expect(viewer.locator(CURRENT)).to_have_text(re.compile(rf"^{turns}\. "))
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        links = page.locator("#onward a").evaluate_all("all => all.map(link => link.href)")
        places = ("#", "learn.html?game=", "puzzles.html?game=")
        assert links == [f"{server}{place}{name}" for place in places]


def test_the_keys_step_only_the_diagram_that_has_the_focus(open_page, server):
    page = open_page()
    page.goto(f"{server}strategy.html?game=mirador")
    page.wait_for_selector("game-viewer")
    first, second = page.locator(".status").all()[:2]
    before = [first.text_content(), second.text_content()]
    page.locator(".diagram").nth(1).click()
    page.keyboard.press("End")
    assert first.text_content() == before[0]
    assert second.text_content() != before[1]
    page.keyboard.press("Home")
    assert second.text_content() == before[1]


def test_a_designers_game_says_that_it_has_no_page_of_strategy(client):
    lb.load_game(EXAMPLES / "y.py")
    refusal = client.get("/api/app/catalog/y/strategy")
    assert (refusal.status_code, refusal.json()["detail"]) == (404, "Y has no page of strategy")
    assert client.get("/api/app/about").json()["with_strategy"] == NAMES
