"""Lessons and puzzles, in the browser."""

from collections import Counter

import pytest

from linkboard.catalog.exercises import lessons_of, puzzles_of
from linkboard.coach import puzzles
from tests.app.screen import STONES, call, click_cell, expect, place_on
from tests.plain import referee_for
from tests.plain.challenge import can_break
from tests.support import every_game, on, played


def begin(page, address):
    page.goto(address)
    page.wait_for_selector("body[data-attempts]")
    return page


def wrong_step(puzzle):
    legal = played(puzzle.game, puzzle.steps).legal_moves()
    return min(step for step in set(legal) - set(puzzle.winning) if not step.isalpha())


def click_in(page, puzzle, cell):
    position = call(page, "POST /api/app/position", {"game": puzzle.game, "steps": puzzle.steps})
    page.mouse.click(*place_on(page, position, cell))


def judged(client, name, number, step, steps=()):
    body = {"steps": steps, "step": step}
    return client.post(f"/api/app/catalog/{name}/puzzles/{number}", json=body).json()


@every_game
def test_a_lesson_page_and_a_puzzle_play_to_their_ends(name, open_page, server):
    page = open_page()
    for address in (f"learn.html?game={name}&page=2", f"puzzles.html?game={name}&page=8"):
        begin(page, server + address)
        while not page.locator("#next.primary").count():
            before = page.locator("body").get_attribute("data-attempts")
            page.click("#reveal")
            expect(page.locator("body")).not_to_have_attribute("data-attempts", before)
            assert page.locator("#problem").inner_text() == ""
        expect(page.locator("#praise")).not_to_be_empty()


def test_a_lesson_says_why_a_step_is_wrong_and_takes_any_that_is_right(open_page, server):
    page = open_page()
    lesson = lessons_of("mirador")[0]
    for cell in ("k8", "h8", "c13"):
        begin(page, f"{server}learn.html?game=mirador&page=1")
        click_cell(page, lesson.game, "m3")
        expect(page.locator("#problem")).to_contain_text("m3 shares no row or column with c8")
        click_cell(page, lesson.game, cell)
        expect(page.locator("#praise")).to_have_text(lesson.then)


def test_a_lesson_marks_the_stones_that_it_speaks_of(open_page, server):
    page = begin(open_page(), f"{server}learn.html?game=torus&page=2")
    expect(page.locator("#board .marks > g")).to_have_count(2)


def test_a_puzzle_refutes_a_losing_step_on_the_board_and_accepts_a_winning_one(open_page, server):
    page = begin(open_page(), f"{server}puzzles.html?game=hex&page=9")
    puzzle = puzzles_of("hex")[8]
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
    refuted = judged(client, name, 8, wrong_step(puzzles_of(name)[8]))
    assert refuted["verdict"] in ("lost", "drawn", "stopped")
    assert refuted["follows"]
    monkeypatch.setattr(puzzles, "PROVING_SECONDS", 1e-9)
    hardest = len(puzzles_of(name)) - 1
    winning_step = puzzles_of(name)[hardest].winning[0]
    assert judged(client, name, hardest, winning_step)["verdict"] in ("undecided", "right")


def plain_after(puzzle, steps):
    plain = referee_for(puzzle.game)
    for step in [*puzzle.steps, *steps]:
        assert step in plain.legal()
        plain.play(step)
    return plain


@pytest.mark.slow
def test_a_corner_is_decided_in_every_mirador_puzzle_and_a_loss_is_played_out(client):
    tries = [(0, "x13"), (0, "x10")]
    verdicts = []
    for number, puzzle in enumerate(puzzles_of("mirador")):
        legal = played(puzzle.game, puzzle.steps).legal_moves()
        tries.append((number, next(step for step in ("a1", "z1", "a26") if step in legal)))
    for number, step in tries:
        puzzle = puzzles_of("mirador")[number]
        answer = judged(client, "mirador", number, step)
        verdicts.append(answer["verdict"])
        if answer["verdict"] == "lost":
            *to_the_declaration, end = answer["follows"]
            plain = plain_after(puzzle, [step, *to_the_declaration])
            assert end == "end"
            assert plain.phase == "challenge"
            assert plain.player == len(puzzle.steps) % 2
            assert not can_break(plain, plain.color)
    assert Counter(verdicts) == {"lost": len(tries) - 1, "right": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "number", "step"), [on("mirador", 10, "a1"), on("andantino", 9, "0,5")]
)
def test_a_slow_win_is_right_and_can_be_played_to_its_end(name, number, step, client):
    puzzle = puzzles_of(name)[number]
    answer = judged(client, name, number, step)
    steps = [step, *answer["follows"]]
    while answer["verdict"] == "right":
        answer = judged(client, name, number, None, steps)
        steps += answer["follows"]
    assert answer["verdict"] == "solved"
    assert len(steps) > 2 * puzzle.turns
    plain = plain_after(puzzle, steps)
    if plain.result:
        _, winner, _ = plain.outcome()
        assert winner == len(puzzle.steps) % 2
    else:
        assert not can_break(plain, plain.color)


def test_a_win_that_is_out_of_the_solvers_reach_is_not_called_wrong(client, monkeypatch):
    verdicts = []
    for nodes in (1, 300):
        monkeypatch.setattr(puzzles, "PROVING_NODES", nodes)
        verdicts.append(judged(client, "andantino", 9, "0,5")["verdict"])
    assert verdicts == ["undecided", "stopped"]


def test_a_step_with_no_proven_result_is_neither_praised_nor_called_wrong(open_page, server):
    page = begin(open_page(), f"{server}puzzles.html?game=hex&page=9")
    puzzle = puzzles_of("hex")[8]
    verdicts = ["stopped", "undecided"]
    page.route(
        "**/puzzles/8", lambda route: route.fulfill(json={"verdict": verdicts.pop(), "follows": []})
    )
    for words in ("The solver cannot tell who wins", "finds no quick win, and cannot tell"):
        click_in(page, puzzle, puzzle.winning[0])
        expect(page.locator("#remark")).to_contain_text(words)
        expect(page.locator("#problem")).to_be_empty()
        expect(page.locator("#praise")).to_be_empty()
    page.click("text=Try again")
    expect(page.locator("#remark")).to_be_empty()
