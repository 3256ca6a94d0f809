"""Lessons and puzzles, in the browser."""

import pytest
from playwright.sync_api import expect

from linkboard.catalog.exercises import lessons_of, puzzles_of
from linkboard.engine import puzzles
from tests.app.screen import STONES, call, click_cell, place_on
from tests.support import every_game, played


def begin(page, address):
    page.goto(address)
    page.wait_for_selector("body[data-attempts]")
    return page


def wrong_step(puzzle):
    legal = played(puzzle.game, puzzle.steps).legal_moves()
    return min(step for step in set(legal) - set(puzzle.winning) if not step.isalpha())


def click_in(page, puzzle, cell):
    position = call(page, "app/position", {"game": puzzle.game, "steps": puzzle.steps})
    page.mouse.click(*place_on(page, position, cell))


@every_game
def test_a_lesson_page_and_a_puzzle_play_to_their_ends(name, open_page, server):
    page = open_page()
    for address in (f"learn.html?game={name}&page=2", f"puzzles.html?game={name}&page=8"):
        begin(page, server + address)
        while page.locator("#reveal").is_enabled():
            before = page.locator("body").get_attribute("data-attempts")
            page.click("#reveal")
            expect(page.locator("body")).not_to_have_attribute("data-attempts", before)
            assert page.locator("#problem").inner_text() == ""
        expect(page.locator("#praise")).not_to_be_empty()


@pytest.mark.xdist_group("mirador")
def test_a_lesson_says_why_a_step_is_wrong_and_takes_any_that_is_right(open_page, server):
    page, lesson = open_page(), lessons_of("mirador")[0]
    for cell in ("k8", "h8", "c13"):
        begin(page, f"{server}learn.html?game=mirador&page=1")
        click_cell(page, lesson.game, "m3")
        expect(page.locator("#problem")).to_contain_text("m3 shares no row or column with c8")
        click_cell(page, lesson.game, cell)
        expect(page.locator("#praise")).to_have_text(lesson.then)


@pytest.mark.xdist_group("torus")
def test_a_lesson_marks_the_stones_that_it_speaks_of(open_page, server):
    page = begin(open_page(), f"{server}learn.html?game=torus&page=2")
    expect(page.locator("#board .marks > g")).to_have_count(2)


@pytest.mark.xdist_group("hex")
def test_a_puzzle_refutes_a_losing_step_on_the_board_and_accepts_a_winning_one(open_page, server):
    page, puzzle = begin(open_page(), f"{server}puzzles.html?game=hex&page=9"), puzzles_of("hex")[8]
    stones = page.locator(STONES)
    before = stones.count()
    click_in(page, puzzle, wrong_step(puzzle))
    expect(page.locator("#problem")).to_contain_text("your opponent wins, as the board shows")
    expect(stones.nth(before + 1)).to_be_visible()
    page.click("text=Try again")
    expect(stones).to_have_count(before)
    click_in(page, puzzle, puzzle.winning[-1])
    expect(page.locator("#praise")).to_have_text("Right. Go on.")


@every_game
def test_the_solver_answers_a_wrong_step_but_not_one_that_it_had_no_time_for(
    name, client, monkeypatch
):
    def verdict(number, step):
        path = f"/api/app/catalog/{name}/puzzles/{number}"
        return client.post(path, json={"steps": [], "step": step}).json()

    refuted = verdict(8, wrong_step(puzzles_of(name)[8]))
    assert refuted["verdict"] in ("lost", "drawn", "stopped")
    assert refuted["follows"]
    monkeypatch.setattr(puzzles, "PROVING_SECONDS", 1e-9)
    hardest = puzzles_of(name)[-1]
    assert verdict(len(puzzles_of(name)) - 1, hardest.winning[0])["verdict"] in (
        "undecided",
        "right",
    )


@pytest.mark.xdist_group("hex")
def test_the_page_does_not_call_a_step_wrong_for_want_of_time(open_page, server):
    page, puzzle = begin(open_page(), f"{server}puzzles.html?game=hex&page=9"), puzzles_of("hex")[8]
    undecided = {"verdict": "undecided", "follows": []}
    page.route("**/puzzles/8", lambda route: route.fulfill(json=undecided))
    click_in(page, puzzle, puzzle.winning[0])
    expect(page.locator("#praise")).to_contain_text("may well be right")
    expect(page.locator("#problem")).to_be_empty()
