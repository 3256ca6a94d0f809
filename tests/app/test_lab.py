"""The lab: its studies, and its page for painting layouts."""

import json
import re
import shutil
import time

import pytest

import linkboard as lb
from linkboard.server.guard import Sharing
from tests.app.screen import answer, expect, places_of
from tests.app.tables import connect
from tests.support import ROOT

LAB = "/api/app/lab"
GUEST = {"X-Visitor": "a guest's own secret"}


def client_for(data, sharing=None):
    return connect(data, sharing, GUEST)


def place_on_canvas(page, cell):
    (place,) = places_of(page, "strands:size=4", cell, "#canvas")
    return place


def test_a_shared_servers_lab_is_the_owners(tmp_path):
    with client_for(tmp_path, Sharing("http://localhost/")) as client:
        owner = {"X-Visitor": client.app.state.parts.database.owner_key}
        assert client.get(f"{LAB}/studies", headers=owner).json() == []
        assert client.get(f"{LAB}/studies").status_code == 403
        assert client.post(f"{LAB}/studies", json={"specs": ["hex"]}).status_code == 403
        assert client.delete(f"{LAB}/studies/{'a' * 32}").status_code == 403
    with client_for(tmp_path) as client:
        assert client.get(f"{LAB}/studies").status_code == 200
        assert client.get(f"{LAB}/studies", headers={"Via": "a proxy"}).status_code == 403
        assert client.post(f"{LAB}/studies", json={"specs": ["game.lbr"]}).status_code == 422


def test_the_frozen_order_of_format_1_is_listed(tmp_path):
    shutil.copytree(ROOT / "tests/frozen/study-1", tmp_path / "studies" / ("a" * 32))
    with client_for(tmp_path) as client:
        [study] = client.get(f"{LAB}/studies").json()
    assert study["state"] == "stopped"
    assert study["played"] == 3
    assert study["order"]["total"] == 3


@pytest.mark.slow
def test_one_study_runs_at_a_time_and_goes_on_after_a_restart(tmp_path):
    order = {"specs": ["hex:size=4"], "games": 20, "top_level": 2, "quick": True}
    with client_for(tmp_path) as client:
        started = client.post(f"{LAB}/studies", json=order).json()
        study = f"{LAB}/studies/{started['id']}"
        assert client.post(f"{LAB}/studies", json=order).status_code == 409
        assert client.get(f"{study}/report.html").status_code == 404
    with client_for(tmp_path) as client:
        (log,) = tmp_path.glob("studies/*/log.txt")
        log.write_text("resource_tracker.py:254: UserWarning: 6 leaked semaphore objects")
        (listed,) = client.get(f"{LAB}/studies").json()
        assert listed["state"] == "stopped"
        assert listed["problem"] == ""
        client.post(f"{study}/resume")
        while client.get(f"{LAB}/studies").json()[0]["state"] == "running":
            time.sleep(0.2)
        assert "Is Hex fair?" in client.get(f"{study}/report.html").text
        assert client.get(f"{study}/summary.md").text.startswith("## Is Hex fair?")
        assert client.get(f"{study}/summary.png").headers["content-type"] == "image/png"
        assert client.get(f"{study}/order.json").status_code == 422
        assert client.delete(study).status_code == 204
    assert list((tmp_path / "studies").iterdir()) == []


def test_browser_paints_a_layout_studies_it_and_plays_it(open_page, server):
    page = open_page()
    page.goto(f"{server}lab.html")
    expect(page.locator("#canvas svg")).to_be_visible()
    page.select_option("[name='option:size']", "4")
    page.get_by_role("button", name="7", exact=True).click()
    expect(page.locator("#spec")).to_have_value(re.compile("=4334/"))
    page.mouse.click(*place_on_canvas(page, "a1"))
    painted = "7337/32223/322223/7221227/322223/32223/7337"
    expect(page.locator("#spec")).to_have_value(re.compile(painted))
    page.focus("#canvas")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    painted = "7777/72227/722227/7221227/722227/72227/7777"
    expect(page.locator("#spec")).to_have_value(re.compile(painted))
    x, y = place_on_canvas(page, "d4")
    for brush, middle in (("No cell", "722.227"), ("3", "7223227"), ("No cell", "722.227")):
        page.get_by_role("button", name=brush, exact=True).click()
        page.mouse.click(x + 6, y - 5)
        expect(page.locator("#spec")).to_have_value(re.compile(re.escape(middle)))
    painted = painted.replace("1", ".")
    for menu, away, back in (("#game", "hex", "strands"), ("[name='option:size']", "5", "4")):
        page.select_option(menu, away)
        expect(page.locator("#spec")).not_to_have_value(re.compile(painted))
        page.reload()
        page.wait_for_selector("#canvas svg")
        page.select_option(menu, back)
        expect(page.locator("#spec")).to_have_value(re.compile(painted))
    page.select_option("[name='option:swap']", label="Pie rule")
    expect(page.locator("#spec")).to_have_value(re.compile(f"{painted}.*swap=on"))
    page.fill("#games", "")
    expect(page.locator("#precision")).to_contain_text("Give a whole number of games")
    page.fill("#games", "6")
    page.click("#start")
    page.get_by_role("link", name="Read the report").click()
    expect(page.locator("code")).to_contain_text(painted)
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    page.go_back()
    expect(page.locator("#spec")).to_have_value(re.compile(painted))
    page.click("#play")
    expect(page.locator("#board svg")).to_contain_text("7")


def test_a_painted_layout_outlasts_a_shuffle_and_another_tab(open_page, server):
    page = open_page()
    shelf = (ROOT / "tests/frozen/shelf-1.json").read_text()
    page.context.add_init_script(f"localStorage['linkboard:shelf'] ??= {json.dumps(shelf)}")
    page.goto(f"{server}lab.html")
    page.select_option("[name='option:size']", "4")
    expect(page.locator("#spec")).to_have_value(re.compile("=4334/"))
    other = page.context.new_page()
    other.goto(page.url)
    for tab, number in ((other, "8"), (page, "7")):
        expect(tab.locator("#spec")).to_have_value(re.compile("=4334/"))
        tab.get_by_role("button", name=number, exact=True).click()
        tab.mouse.click(*place_on_canvas(tab, "a1"))
        expect(tab.locator("#spec")).to_have_value(re.compile(f"={number}33{number}/"))
    for seed in ("1", "2"):
        page.fill("[name='option:seed']", seed)
        page.keyboard.press("Tab")
        if seed == "1":
            answer(page, "Shuffle")
        expect(page.locator("#spec")).to_have_value(lb.Game(f"strands:size=4,seed={seed}").spec)
    page.reload()
    expect(page.locator("#shelved option")).to_have_count(3)
    for start in ("7337/32223/", "8338/32223/"):
        page.click("#restore")
        expect(page.locator("#spec")).to_have_value(re.compile(f"={start}"))
    page.select_option("#shelved", label="2 · Size 2")
    page.click("#restore")
    expect(page.locator("#spec")).to_have_value(re.compile("=33/323/33"))
