"""Fit Andantino's `weights.json` to self-play. Each run learns from the last, so run it a few times."""

import random

import numpy as np
from fitting import fit_logistic, self_play, write_weights

import linkboard as lb
from linkboard.catalog.andantino import weights
from linkboard.catalog.andantino.field import GRID_SIZE
from linkboard.compiled.shapes import ring_classes
from linkboard.compiled.structs import Array
from linkboard.game.game import states_of
from linkboard.lab.workers import all_cores, in_order

GAMES, NODES = 1500, 6000
CLASSES = int(ring_classes().max()) + 1
WINDOWS = 12


def features(game: lb.Game) -> Array:
    """What `evaluate` weighs: each side's open windows, and the rings of the open cells."""
    state = states_of(game)[0]
    rings = state.grid[state.open_cells[: state.open_count] % GRID_SIZE].astype(int) & 4095
    rings = (rings | rings << 12) >> 6 * int(state.color) & 4095
    windows = state.windows[[state.color, 1 - state.color]].ravel()
    return np.concatenate([windows, np.bincount(ring_classes()[rings], minlength=CLASSES)])


def samples_from(seed: int) -> list[tuple[Array, float]]:
    """One game, after a random start."""
    game, chance = lb.Game("andantino"), random.Random(seed)
    for _ in range(chance.randint(4, 8)):
        game.play(chance.choice(game.legal_moves()))
    return self_play(game, NODES, seed, features)


if __name__ == "__main__":
    games = in_order(samples_from, range(GAMES), all_cores())
    fitted = fit_logistic(
        [sample for game in games for sample in game], 3 * np.eye(WINDOWS + CLASSES)
    )
    write_weights(weights.PATH, windows=fitted[:WINDOWS].reshape(2, -1), rings=fitted[WINDOWS:])
