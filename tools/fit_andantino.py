"""Fit Andantino's `weights.json` to self-play. Each run learns from the last."""

import random

import numpy as np
from fitting import fit_logistic, self_play, write_weights

import linkboard as lb
from linkboard.catalog.andantino import weights
from linkboard.catalog.andantino.advice import ring_seen_by_mover, row_through, winning_cells
from linkboard.catalog.andantino.field import AndantinoState
from linkboard.compiled.jit import entry
from linkboard.compiled.shapes import ring_classes
from linkboard.compiled.structs import Array, Records
from linkboard.game.game import states_of
from linkboard.lab.workers import on_all_cores

GAMES, NODES = 2500, 4000
CLASSES = int(ring_classes().max()) + 1
WINDOWS, ROW_CLASSES = 12, weights.STRENGTHS**2


@entry
def _count_features(states: Records[AndantinoState], rings: Array, rows: Array) -> None:
    state = states[0]
    for slot in range(state.open_count):
        rings[slot] = ring_seen_by_mover(state, state.open_cells[slot])
        for axis in range(3):
            rows[3 * slot + axis] = row_through(state, state.open_cells[slot], axis)


def features(game: lb.Game) -> Array | None:
    """What `evaluate` weighs. It is never asked about a position with a threat in it."""
    states = states_of(game)
    state, count = states[0], int(states[0].open_count)
    rings, rows = np.zeros(count, np.int64), np.zeros(3 * count, np.int64)
    _count_features(states, rings, rows)
    state.color ^= 1
    if winning_cells(states):
        return None
    windows = state.windows[[1 - state.color, state.color]].ravel()
    by_ring = np.bincount(ring_classes()[rings], minlength=CLASSES)
    by_row = np.bincount(weights.row_classes()[rows], minlength=ROW_CLASSES)
    return np.concatenate([windows, by_ring, by_row]).astype(np.int16)


def samples_from(seed: int) -> list[tuple[Array, float]]:
    """One game, after a random start."""
    game, chance = lb.Game("andantino"), random.Random(seed)
    for _ in range(chance.randint(4, 8)):
        game.play(chance.choice(game.legal_moves()))
    return self_play(game, NODES, seed, features)


if __name__ == "__main__":
    samples = [sample for game in on_all_cores(samples_from, range(GAMES)) for sample in game]
    fitted = fit_logistic(samples, 3 * np.eye(WINDOWS + CLASSES + ROW_CLASSES))
    windows, rings, rows = np.split(fitted, [WINDOWS, WINDOWS + CLASSES])
    write_weights(weights.PATH, windows=windows.reshape(2, -1), rings=rings, rows=rows)
