"""Train the two networks that foresee the size of a proof: `proof_costs.py GAME SAMPLES KEPT`.

They go on from the shipped ones, or from nothing. A short best-first search gives a better guess at
a position's size than the network that guides it, and so is its next target. The attacker then
takes a cheap step, and the defender is drawn to dear ones, which is where a proof's work lies.

The searches keep their table for KEPT samples. With 1 the networks learn about any position. With
many, the searches add up to deep ones, and teach them most about the proof of the first position.
"""

import math
import sys
from pathlib import Path

import numpy as np
import torch

from linkboard import catalog
from linkboard.catalog.ruleset import Ruleset
from linkboard.engine.one_ply import random_step
from linkboard.learning.training.model import Learner, random_tables
from linkboard.learning.training.replay import Replay
from linkboard.learning.training.selfplay import KEPT_STEPS, SAMPLE, Games, first_position
from linkboard.learning.weights import COST_FILES, Weights
from linkboard.native import entries
from linkboard.native.node_counter import NodeCounter
from linkboard.native.rule_hooks import NO_STEP, ONGOING, State, StepList
from linkboard.native.structs import Array, Records, allocate
from linkboard.solver.best_first import UNPROVABLE, BestFirst
from linkboard.solver.table import ProofTable

NODES = 100
SAMPLES_A_ROUND = 2000
WINDOW = 200_000
BATCH = 512
REUSE = 6
BYTES_A_SEARCH = 64 * NODES
MOST_COST = 32.0
"""The logarithm of a size that counts as hopeless."""
LONGEST = 80
"""The most steps in a line."""
FINE_PACE = 0.3
STRAYING = 0.05
RANDOM_OPENINGS = 0.35
LONGEST_OPENING = 14
ATTACKER = 0
# Powers of the sizes, for the attacker and the defender: the policy to learn, and that to play.
TARGET_POWERS = (-2.0, 1.0)
PLAYING_POWERS = (-4.0, 0.8)


def cost_loss(guesses: torch.Tensor, costs: torch.Tensor) -> torch.Tensor:
    """Errors count for less in a dear position, and not at all above a hopeless one."""
    guesses = torch.where(costs >= MOST_COST, guesses.clamp(max=MOST_COST), guesses)
    errors = torch.nn.functional.huber_loss(guesses, costs, reduction="none", delta=2.0)
    return (errors / (1 + 0.1 * costs) ** 2).mean() / 3


def shares_by(sizes: Array, power: float) -> Array:
    logits = power * np.log(sizes)
    shares = np.exp(logits - logits.max())
    return shares / shares.sum()


class Lines:
    """Lines of play, and for the attacker and the defender their samples."""

    def __init__(self, ruleset: Ruleset, kept: int) -> None:
        self.ruleset = ruleset
        self.chance = np.random.default_rng(kept)
        self.table = ProofTable(BYTES_A_SEARCH * kept, full_size=True)
        self.kept = kept
        self.searches = 0
        self.counters = allocate(NodeCounter)
        self.lists = allocate(StepList)

    def look(self, states: Records[State]) -> None:
        if self.searches % self.kept == 0:
            self.table.entries.view(np.int64)[:] = 0
        self.counters[0] = (0, 0, NODES)
        self.searches = self.searches + 1
        self.search.run(states, self.counters)

    def note(self, start: int, side: int, steps: Array, sizes: Array) -> None:
        shares = shares_by(sizes, TARGET_POWERS[side])
        best = np.argsort(-shares)[:KEPT_STEPS]
        kept = np.zeros((2, KEPT_STEPS))
        kept[:, : len(best)] = steps[best], shares[best]
        cost = min(math.log(self.search.root.proof_size), MOST_COST)
        if side == ATTACKER and cost >= MOST_COST:
            # A hopeless attack says nothing about which step is best.
            kept[1] = 0
        self.samples[side].append((start, len(self.steps) - start, NO_STEP, cost, *kept, 0))

    def opening(self) -> Records[State]:
        """The first player attacks from the start, or either does after some random steps."""
        states = first_position(self.ruleset)
        is_random = self.chance.random() < RANDOM_OPENINGS
        states[0].seed = self.chance.integers(1 << 62)
        attacker = self.chance.integers(2)
        length = self.chance.integers(LONGEST_OPENING)
        self.search.query.attacker = attacker if is_random else 0
        for _ in range(length if is_random else 0):
            if states[0].result == ONGOING:
                self.take(states, random_step(states, self.lists))
        return states

    def take(self, states: Records[State], step: int) -> None:
        self.steps.append(step)
        entries.try_step(states, self.lists, step)

    def play_one(self) -> None:
        start = len(self.steps)
        states = self.opening()
        root = self.search.root
        while states[0].result == ONGOING and len(self.steps) - start < LONGEST:
            self.look(states)
            side = int(states[0].color ^ self.search.query.attacker)
            count = root.steps.count
            steps = root.steps.steps[:count]
            sizes = root.proof_sizes[:count]
            if count > 1:
                self.note(start, side, steps, sizes)
            if root.cost >= UNPROVABLE or root.proof_size < 3:
                return
            power = PLAYING_POWERS[side] * (0.1 if self.chance.random() < STRAYING else 1)
            logits = power * np.log(sizes) + self.chance.gumbel(size=count)
            self.take(states, int(steps[logits.argmax()]))

    def play(self, costs: tuple[Weights, Weights]) -> list[Games]:
        self.search = BestFirst(self.ruleset, self.table, self.ruleset.evaluation.weights, costs)
        self.steps: list[int] = []
        self.samples: tuple[list[tuple], list[tuple]] = ([], [])
        while sum(map(len, self.samples)) < SAMPLES_A_ROUND:
            self.play_one()
        steps = np.array(self.steps, np.int32)
        return [Games(self.ruleset.spec, steps, np.array(own, SAMPLE)) for own in self.samples]


def train(ruleset: Ruleset, samples: int, kept: int) -> list[Weights]:
    torch.set_num_threads(1)
    evaluation = ruleset.evaluation
    chance = np.random.default_rng(0)
    lines = Lines(ruleset, kept)
    rounds = 0
    starts = (random_tables(evaluation.features, evaluation.layers, seed) for seed in range(2))
    starts = [weights.tables for weights in evaluation.cost_weights or ()] or starts
    learners = [Learner(tables, cost_loss) for tables in starts]
    replays = [Replay(BATCH), Replay(BATCH)]
    pace = FINE_PACE if evaluation.cost_weights else 1.0
    while True:
        attack, defence = (
            Weights(evaluation.weights_name, each.tables, evaluation.features.blocks)
            for each in learners
        )
        left = 1 - rounds * SAMPLES_A_ROUND / samples
        if left <= 0:
            return [attack, defence]
        played = lines.play((attack, defence))
        for games, replay, learner in zip(played, replays, learners, strict=True):
            replay.add([games], WINDOW)
            for _ in range(math.ceil(REUSE * len(games.samples) / BATCH)):
                losses = learner.step(replay.draw(chance), pace * min(1.0, 0.03 + 2 * left))
        rounds += 1
        if rounds % 50 == 0:
            print(f"{rounds * SAMPLES_A_ROUND:,} samples. {losses}", flush=True)


if __name__ == "__main__":
    name, samples, kept = sys.argv[1:]
    trained = train(catalog.ruleset_for(name), int(samples), int(kept))
    for weights, file in zip(trained, COST_FILES, strict=True):
        weights.save(Path(catalog.__file__).with_name(name) / file)
