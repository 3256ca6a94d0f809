"""What the commands that fit an evaluation share: self-play, and a logistic regression."""

import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import linkboard as lb
from linkboard.compiled.structs import Array
from linkboard.engine.analysis import Engine
from linkboard.engine.budget import budget_of
from linkboard.game.game import ruleset_of

# The share of a target that is the next position's, and so in the end the game's result.
FARSIGHT = 0.7
EXPLORING = 0.15

Row = TypeVar("Row")


def self_play(
    game: lb.Game, nodes: int, seed: int, features: Callable[[lb.Game], Array | None]
) -> list[tuple[Array, float]]:
    """Play on until the result is proven. Gives positions' features, each with the mover's score.

    Now and then a lesser step is played, for variety. Results do not carry back past one.
    """
    engine, chance, seen = Engine(ruleset_of(game), memory_mb=32), random.Random(seed), []
    while game.outcome is None and len(game.steps) < 200:
        found = engine.think(game, budget_of(None, nodes), seed)
        step = chance.choice(found.lines).steps[0] if chance.random() < EXPLORING else found.best
        seen.append((features(game), found.value, step == found.best and not found.proven))
        if found.proven:
            break
        game.play(step)
    return blend_with_later(seen)


def blend_with_later(seen: list[tuple[Row | None, float, bool]]) -> list[tuple[Row, float]]:
    """Mix each position's value with the next one's, where the best step led to it."""
    samples, target = [], 0.5
    for row, value, follows_on in reversed(seen):
        target = value + FARSIGHT * follows_on * (1 - target - value)
        samples += [] if row is None else [(row, target)]
    return samples


def fit_logistic(samples: list[tuple[Array, float]], pull: Array) -> Array:
    """The weights that best predict the scores. `pull` is the matrix of a quadratic penalty."""
    rows, scores = (np.array(column, float) for column in zip(*samples, strict=True))

    def cost(weights: Array) -> tuple[float, Array]:
        leads = rows @ weights
        loss = np.logaddexp(0, leads).sum() - scores @ leads + weights @ pull @ weights
        return loss, (expit(leads) - scores) @ rows + 2 * pull @ weights

    weights = minimize(cost, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
    explained = 1 - np.var(scores - expit(rows @ weights)) / np.var(scores)
    print(f"{len(samples):,} positions; the fit explains {explained:.0%} of their variance")
    return weights


def write_weights(path: Path, **tables: Array) -> None:
    """Write tables as JSON."""
    rounded = {name: np.round(table, 3).tolist() for name, table in tables.items()}
    path.write_text(json.dumps(rounded, separators=(",", ":")) + "\n", encoding="utf-8")
