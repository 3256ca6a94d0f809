"""Fit Strands' `shapes.json`, which Tangle shares, to the engine's own play.

The engine plays itself, and a softmax over the cells on offer is fitted to the shares of its
search. Each run learns from the weights that the last one left, so run it a few times.
"""

import random

import numpy as np
from fitting import write_weights
from scipy.optimize import minimize

import linkboard as lb
from linkboard.catalog.strands.evaluator import WEIGHTS_PATH
from linkboard.compiled.grid import EMPTY
from linkboard.compiled.shapes import ring_classes
from linkboard.compiled.structs import Array
from linkboard.engine.budget import BudgetTracker, budget_of
from linkboard.engine.tree_search import TreeSearch
from linkboard.game.game import ruleset_of, states_of
from linkboard.lab.arena import opening
from linkboard.lab.workers import on_all_cores

SPECS = ("strands", "tangle:seed={seed},swap=off")
GAMES, NODES = 150, 2000
# Once a game is decided, the search's choices are noise.
UNDECIDED = 0.42
PULL_TO_ZERO = 0.5
# Playouts do better when they are surer of themselves than the fit is.
SHARPNESS = 2.0
CLASSES = int(ring_classes().max()) + 1
MOST_STONES = 9


def features(game: lb.Game, codes: Array) -> Array:
    """For each cell, its ring's class; and at the start of a turn, the stones that it gives."""
    state, color = states_of(game)[0], game.colors.index(game.to_move or "")
    contents = state.cells[state.neighbors[codes]]
    own, enemy = ((contents != 1 - side) & (contents != EMPTY) for side in (color, 1 - color))
    rings = (own + 64 * enemy) @ (1 << np.arange(6))
    stones = np.zeros_like(codes)
    if state.number == 0:
        stones = np.minimum(state.numbers[codes], state.empty_with[state.numbers[codes]])
    return np.stack([ring_classes()[rings], CLASSES + stones], axis=1)


def self_play(job: tuple[str, int]) -> list[tuple[Array, Array]]:
    """One game's choices, each as the cells' features and their shares of the search."""
    spec, seed = job
    game, chance, choices = (
        opening(lb.Game(spec.format(seed=seed)), 2, seed),
        random.Random(seed),
        [],
    )
    ruleset = ruleset_of(game)
    search = TreeSearch(ruleset, 1, 64 << 20)
    while game.outcome is None:
        found = search.search(states_of(game), BudgetTracker(budget_of(None, NODES)), seed)
        shares = found.shares
        cells = [step for step in game.legal_moves() if step != "end"]
        if abs(found.value - 0.5) > UNDECIDED:
            break
        target = np.array([shares.get(cell, 0.0) for cell in cells])
        codes = np.array([ruleset.code_of(cell) for cell in cells])
        choices.append((features(game, codes), target / target.sum()))
        game.play(chance.choices(list(shares), [share**2 for share in shares.values()])[0])
    return choices


def fit(choices: list[tuple[Array, Array]]) -> Array:
    """The weights that make the search's choices likeliest."""
    rows, target = (np.concatenate(parts) for parts in zip(*choices, strict=True))
    choice_of = np.repeat(np.arange(len(choices)), [len(shares) for _, shares in choices])
    count = CLASSES + MOST_STONES + 1

    def cost(weights: Array) -> tuple[float, Array]:
        odds = np.exp(weights[rows].sum(axis=1))
        chances = odds / np.bincount(choice_of, odds)[choice_of]
        slope = sum(np.bincount(column, chances - target, count) for column in rows.T)
        loss = -target @ np.log(chances) + PULL_TO_ZERO * weights @ weights
        return loss, slope + 2 * PULL_TO_ZERO * weights

    return minimize(cost, np.zeros(count), jac=True, method="L-BFGS-B").x


if __name__ == "__main__":
    jobs = [(spec, seed) for seed in range(GAMES) for spec in SPECS]
    choices = [choice for game in on_all_cores(self_play, jobs) for choice in game]
    weights = fit(choices)
    write_weights(WEIGHTS_PATH, rings=SHARPNESS * weights[:CLASSES], stones=weights[CLASSES:])
    print(f"{WEIGHTS_PATH.name} fitted to {len(choices):,} choices in {len(jobs)} games")
