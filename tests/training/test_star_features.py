"""What the torus game's network is told about the star."""

import numpy as np
import pytest

import linkboard as lb
from linkboard.catalog.torus.features import FEATURES
from linkboard.game.game import ruleset_of, states_of
from linkboard.learning.features import NO_FEATURE
from linkboard.learning.graph import Graph, gather_steps, make_graph
from linkboard.learning.training.replay import Replay
from linkboard.learning.training.selfplay import SAMPLE, Games
from linkboard.native.jit import entry
from linkboard.native.rule_hooks import NO_STEP, StepList
from linkboard.native.structs import allocate, duplicate

# White has the star, d3, and an upright loop. Black has left only d2 to join them.
SETUP = {"white": "f1 e1 d1 c2 b2 a2 d3", "black": "f3 e4 d5 c5 b4 a3 e2 c3 e3 d4 c4"}
LEVELS = 12


@entry
def _describe(states, evaluators, lists, graphs):
    gather_steps(states[0], lists[0], is_thorough=False)
    make_graph(states[0], evaluators[0], lists[0], graphs[0])


def star_levels(game):
    """For each of the four measures beside the star, the cells whose level is above 0."""
    graphs = allocate(Graph)
    evaluators = duplicate(ruleset_of(game).evaluation.evaluator)
    _describe(states_of(game), evaluators, allocate(StepList), graphs)
    names = list(FEATURES.blocks)
    first = 1 + sum(FEATURES.blocks[name] for name in names[: names.index("star_measure")])
    used = graphs[0].slots_used
    rows = graphs[0].features[: len(game.board.cells), used - 4 : used]
    levels = (np.array(rows) - first) % LEVELS
    return [
        {cell: level for cell, level in zip(game.board.cells, measure, strict=True) if level}
        for measure in levels.T
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("to_move", "whose"), [("white", 0), ("black", 1)])
def test_the_fills_find_the_stars_group_and_the_cell_that_links_it_to_a_loop(to_move, whose):
    levels = star_levels(lb.Game("torus:size=3,rules=decisive", setup=SETUP, to_move=to_move))
    with_star, links = levels[whose], levels[2 + whose]
    assert with_star["d3"] == with_star["d2"] == LEVELS - 1
    assert with_star["d1"] == with_star["a2"] < LEVELS - 1
    assert with_star.keys().isdisjoint(SETUP["black"].split())
    assert links.keys() == {"d2"}
    assert levels[1 - whose] == levels[3 - whose] == {}


@pytest.mark.slow
def test_a_batch_of_mixed_rules_gives_no_star_to_the_positions_that_have_none():
    sample = np.zeros(1, SAMPLE)
    sample["detour"] = NO_STEP
    no_steps = np.zeros(0, np.int32)
    specs = [lb.Game(f"torus:size=2,rules={rules}").spec for rules in ("decisive", "west")]
    replay = Replay(batch_size=16)
    replay.add([Games(spec, no_steps, sample) for spec in specs], most=2)
    batch = replay.draw(np.random.default_rng(0))
    last_slot = batch.features[: batch.node_count, batch.slots_used - 1]
    assert last_slot[0] != NO_FEATURE
    assert last_slot[-1] == NO_FEATURE
