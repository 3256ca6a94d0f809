"""Fit Andantino's `weights.json` to self-play. Each run learns from the last."""

import numpy as np
from andantino_samples import Sample, samples_from
from fitting import write_weights
from rich.progress import track
from scipy.sparse import csr_array
from scipy.special import expit

from linkboard.catalog.andantino import network
from linkboard.compiled.structs import Array
from linkboard.lab.workers import on_all_cores

GAMES, HELD_OUT = 10_000, 10_000
EPOCHS, BATCH = 20, 256
RATE, WARM_UP, DECAY = 0.004, 200, 0.1
# How much naming the best cell counts, beside judging the position.
CHOICE_SHARE = 0.3

Weights = dict[str, Array]


def random_weights(chance: np.random.Generator) -> Weights:
    """Small enough that a sum over all the open cells starts near 1."""
    shapes = {
        "first": (0.03, (network.FEATURES, network.UNITS)),
        "policy": (0.1, (network.UNITS,)),
        "windows": (0.02, (2 * network.FULLEST_WINDOW, network.UNITS)),
        "second": (0.1, (network.UNITS, network.SECOND_UNITS)),
        "bias": (0.1, (network.SECOND_UNITS,)),
        "score": (0.1, (network.SECOND_UNITS,)),
    }
    return {name: chance.normal(0, *shape).astype(np.float32) for name, shape in shapes.items()}


class Pass:
    """A batch of samples, run through the network as `network.py` runs one."""

    def __init__(self, weights: Weights, samples: list[Sample]) -> None:
        cells, windows, best, scores = zip(*samples, strict=True)
        self.weights, self.best = weights, np.array(best)
        self.windows, self.scores = np.array(windows, np.float32), np.array(scores, np.float32)
        counts, columns = list(map(len, cells)), np.concatenate(cells).ravel()
        self.starts, self.owners = np.cumsum(counts) - counts, np.arange(len(cells)).repeat(counts)
        rows = np.arange(0, len(columns) + 1, network.FEATURES_A_CELL)
        ones = np.ones(len(columns), np.float32)
        self.features = csr_array((ones, columns, rows), (len(rows) - 1, network.FEATURES))
        self.units = np.maximum(self.features @ weights["first"], 0)
        self.sums = np.add.reduceat(self.units, self.starts) + self.windows @ weights["windows"]
        self.second = np.maximum(self.sums @ weights["second"] + weights["bias"], 0)
        self.errors = expit(self.second @ weights["score"]) - self.scores

    def choice_errors(self) -> Array:
        """Each cell's chance of being chosen, less 1 for the best. A lost position has no best."""
        odds, known = np.exp(self.units @ self.weights["policy"]), self.best >= 0
        errors: Array = odds * (known / np.add.reduceat(odds, self.starts))[self.owners]
        errors[(self.starts + self.best)[known]] -= 1
        return CHOICE_SHARE * errors

    def slopes(self) -> Weights:
        """The gradient of the two cross-entropies."""
        weights, choices = self.weights, self.choice_errors()
        by_second = np.outer(self.errors, weights["score"]) * (self.second > 0)
        by_sums = by_second @ weights["second"].T
        by_units = (by_sums[self.owners] + np.outer(choices, weights["policy"])) * (self.units > 0)
        return {
            "first": self.features.T @ by_units,
            "policy": choices @ self.units,
            "windows": self.windows.T @ by_sums,
            "second": self.sums.T @ by_second,
            "bias": by_second.sum(axis=0),
            "score": self.errors @ self.second,
        }


def train(samples: list[Sample]) -> Weights:
    """Adam with weight decay, at a rate that falls to nothing."""
    chance = np.random.default_rng(0)
    weights = random_weights(chance)
    means, squares = ({name: 0 * table for name, table in weights.items()} for _ in range(2))
    order = np.concatenate([chance.permutation(len(samples)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH)
    for number, batch in enumerate(batches):
        rate = RATE * min(number / WARM_UP, 1 - number / len(batches))
        for name, slope in Pass(weights, [samples[index] for index in batch]).slopes().items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.005 * (slope**2 - squares[name])
            step = means[name] / (np.sqrt(squares[name]) + 0.01)
            weights[name] -= rate * (step + DECAY * weights[name])
    return {name: table.astype(float) for name, table in weights.items()}


if __name__ == "__main__":
    games = track(on_all_cores(samples_from, range(GAMES)), "Self-play", GAMES)
    samples = [sample for game in games for sample in game]
    fitted = train(samples[HELD_OUT:])
    unseen = Pass(fitted, samples[:HELD_OUT])
    explained = 1 - np.var(unseen.errors) / np.var(unseen.scores)
    print(f"{len(samples):,} positions; the fit explains {explained:.0%} of unseen ones' variance")
    write_weights(network.WEIGHTS_PATH, **fitted)
