"""Self-play positions for Andantino's network to learn from."""

import random
from typing import NamedTuple

import numpy as np
from fitting import EXPLORING, blend_with_later

import linkboard as lb
from linkboard.catalog.andantino.advice import winning_cells
from linkboard.catalog.andantino.field import AndantinoState
from linkboard.catalog.andantino.network import FEATURES_A_CELL, FULLEST_WINDOW, Network, describe
from linkboard.compiled.jit import entry
from linkboard.compiled.structs import Array, Records
from linkboard.engine.analysis import Engine
from linkboard.engine.budget import budget_of
from linkboard.game.game import ruleset_of, states_of

NODES, LONGEST_GAME = 6000, 90
# Most positions that a search judges follow a poor step, so the samples need such positions too.
STRAYING = 0.7


class Sample(NamedTuple):
    """Each open cell's features, the counts of windows, the best cell or -1, and the score."""

    cells: Array
    windows: Array
    best: int
    score: float


@entry
def _describe_all(
    states: Records[AndantinoState], networks: Records[Network], cells: Array
) -> None:
    for slot in range(len(cells)):
        describe(states[0], networks[0], states[0].open_cells[slot], cells[slot])


def sample_of(game: lb.Game, found: lb.Analysis) -> Sample | None:
    """The network is never asked about a position with a threat in it."""
    states = states_of(game)
    state, color = states[0], int(states[0].color)
    cells = np.zeros((state.open_count, FEATURES_A_CELL), np.int16)
    _describe_all(states, ruleset_of(game).evaluator, cells)
    for side in (1 - color, color):
        state.color = side
        if winning_cells(states):
            return None
    names = ruleset_of(game).names_of(state.open_cells[: state.open_count].tolist())
    best = names.index(found.best) if found.value > 0 else -1
    windows = state.windows[[color, 1 - color], 1 : FULLEST_WINDOW + 1].ravel()
    return Sample(cells, windows, best, found.value)


def samples_from(seed: int) -> list[Sample]:
    """One game, after a random start. Each position may also give one that it did not lead to."""
    game, chance, budget = lb.Game("andantino"), random.Random(seed), budget_of(None, NODES)
    engine, line, strays = Engine(ruleset_of(game), memory_mb=16, brief=True), [], []
    for _ in range(chance.randint(3, 8)):
        game.play(chance.choice(game.legal_moves()))
    while game.outcome is None and len(game.steps) < LONGEST_GAME:
        found = engine.think(game, budget, seed)
        step = (
            chance.choice(found.lines[:3]).steps[0] if chance.random() < EXPLORING else found.best
        )
        line.append((sample_of(game, found), found.value, step == found.best and not found.proven))
        stray = game.copy()
        stray.play(chance.choice(game.legal_moves()))
        if stray.outcome is None and chance.random() < STRAYING:
            strays.append(sample_of(stray, engine.think(stray, budget, seed)))
        if found.proven and chance.random() < 0.5:
            break
        game.play(step)
    played = [sample._replace(score=score) for sample, score in blend_with_later(line)]
    return played + [sample for sample in strays if sample]
