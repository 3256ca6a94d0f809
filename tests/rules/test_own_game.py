"""A game that the general layers have never met: it captures, and has its own word and reason."""

import pytest

import linkboard as lb
from linkboard.catalog.hex import rules
from linkboard.catalog.hex.ruleset import Hex
from linkboard.catalog.ruleset import COMMON_REASONS, Reason
from linkboard.compiled import contract
from linkboard.compiled.grid import EMPTY, add_cells_with, add_empty_cells
from linkboard.game import game as game_module
from linkboard.game.game import start_of, status_of, view_of
from tests.support import played

YIELD, BY_YIELDING = -2, 2


class ShovingState(rules.HexState):
    """On Hex's board, a stone captures the one east of it. One at a1 slides on to c3."""


@contract.implements(contract.list_steps, ShovingState)
def list_steps(state, out):
    add_empty_cells(state, out)
    contract.add(out, YIELD)


@contract.implements(contract.list_stones, ShovingState)
def list_stones(state, color, out):
    add_cells_with(state, color, out)


@contract.implements(contract.apply_step, ShovingState)
def apply_step(state, step):
    if step == YIELD:
        contract.finish(state, 1 - state.color, BY_YIELDING)
        return
    state.cells[step or 8] = state.color
    if step % 3 < 2:
        state.cells[step + 1] = EMPTY
    contract.end_turn(state)


class Shoving(Hex):
    state_type = ShovingState


@pytest.fixture(autouse=True)
def ruleset(monkeypatch):
    made = Shoving({"size": "3", "swap": "off"})
    made.words, made.reasons = ("swap", "yield"), list(COMMON_REASONS)
    monkeypatch.setattr(game_module, "ruleset_for", lambda spec: made)
    return made


def test_stones_come_from_the_state_in_the_order_of_their_latest_placing():
    game = played("hex", "b2 a2", setup={"white": ["c1", "a3"]})
    assert list(game.stones.items()) == [("c1", "white"), ("a3", "white"), ("a2", "white")]
    for step in ("b1", "a1", "b2", "c1"):
        game.play(step)
    assert list(game.stones) == ["a3", "a2", "b2", "c1", "c3"]
    assert view_of(game).last == ["c1"]
    game.undo()
    game.undo()
    assert view_of(game).last == []


def test_observations_lose_a_captured_stone():
    env = lb.BatchEnv("hex", 1)
    assert env.steps[9:] == ("swap", "yield")
    env.step([env.steps.index("b2")])
    own, other = env.step([env.steps.index("a2")]).observations[0, :2]
    assert (own.sum(), other.sum(), other[1, 0]) == (0, 1, 1)


def test_words_and_reasons_are_read_from_the_ruleset_when_they_are_used(ruleset):
    game = played("hex", "yield")
    ruleset.reasons.append(Reason("yielded", "as the other gave way"))
    assert game.outcome.reason == "yielded"
    assert status_of(game) == "White wins as the other gave way."


def test_looking_at_a_start_leaves_it_with_no_state():
    start = start_of(played("hex", "b2", setup={"white": ["c1"]}))
    assert (start.stones, start.phase, start.outcome) == ({"c1": "white"}, "play", None)
    assert "_states" not in vars(start)
