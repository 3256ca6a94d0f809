"""Fit Mirador's `weights.json` to self-play. Each run learns from the last."""

import random

import numpy as np
from fitting import fit_logistic, self_play, write_weights

import linkboard as lb
from linkboard.catalog.mirador.evaluation import LEVELS, TERMS, WEIGHTS_PATH, find_terms
from linkboard.catalog.mirador.state import MiradorState
from linkboard.compiled.jit import entry
from linkboard.compiled.structs import Array, Records
from linkboard.game.game import states_of
from linkboard.lab.workers import on_all_cores

GAMES, NODES = 800, 300
SMOOTHING = 8.0


@entry
def _terms_of(states: Records[MiradorState], out: Array) -> None:
    find_terms(states[0], out)


def features(game: lb.Game) -> Array:
    """A one for the level of each term."""
    levels = np.zeros(TERMS, np.int64)
    _terms_of(states_of(game), levels)
    return np.eye(LEVELS)[levels].ravel()


def samples_from(seed: int) -> list[tuple[Array, float]]:
    """One game, after a random start."""
    game, chance = lb.Game("mirador:swap=off"), random.Random(seed)
    for _ in range(chance.randint(1, 4)):
        game.play(chance.choice([step for step in game.legal_moves() if "declare" not in step]))
    return self_play(game, NODES, seed, features)


if __name__ == "__main__":
    samples = [sample for game in on_all_cores(samples_from, range(GAMES)) for sample in game]
    # Rare levels should follow the trend of their neighbours.
    bends = np.kron(np.eye(TERMS), np.diff(np.eye(LEVELS), 2, axis=0))
    pull = SMOOTHING * bends.T @ bends + 0.01 * np.eye(TERMS * LEVELS)
    write_weights(WEIGHTS_PATH, terms=fit_logistic(samples, pull).reshape(TERMS, LEVELS))
