"""Self-play: games, and for each position in them a score and a policy to learn."""

import math
import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkboard.catalog import ruleset_for
from linkboard.catalog.ruleset import Ruleset
from linkboard.engine.one_ply import random_step
from linkboard.engine.tree import new_tree
from linkboard.engine.tree_search import TreeSearch, prepare_for_network
from linkboard.learning.predictor import predictor_for
from linkboard.learning.training import gumbel
from linkboard.learning.weights import Weights
from linkboard.native import entries
from linkboard.native.rule_hooks import DRAWN, NO_STEP, ONGOING, PIE_OFF, State, StepList
from linkboard.native.structs import Array, Records, allocate, duplicate
from linkboard.search.budget import BudgetTracker, budget_of

KEPT_STEPS = 24
SAMPLE = np.dtype(
    [
        ("start", "i4"),
        ("ply", "i2"),
        ("detour", "i4"),
        ("score", "f4"),
        ("steps", "i4", KEPT_STEPS),
        ("shares", "f2", KEPT_STEPS),
        ("length", "i2"),
    ]
)
"""The position after `ply` steps from `start` in a list, and then any `detour`; its mover's
`score`; and the likeliest steps with their `shares` of the policy, which may add up to less than 1.
If the game's ending is to be learnt too, `length` is how many steps it had.
"""

_TREE_MEMORY = 8 << 20
# A position's score is mostly that of the searches that followed it, and in the end the result.
_LATER = 0.75
# Most positions that a search judges follow a poor step, so some samples must too.
_DETOURS = 0.12
_OPENING_TRIES, _ACCEPTING = 5, 0.4
_DECIDED, _STOPPING = 0.43, 0.25
# Few games stay close to the end, yet that is where close ones are won. So most are forked: played
# again from where one side got ahead, with a poorer step for that side.
_AHEAD, _FORKS = 0.3, 0.87
_PLAYOUTS_A_SIMULATION = 24


class Games(NamedTuple):
    """Games on one board: all their steps' codes, end to end, and their samples."""

    spec: str
    steps: Array
    samples: Array


@dataclass(frozen=True)
class Job:
    """Play whole games until there are `samples` or more. With no weights, playouts judge."""

    spec: str
    weights: Weights | None
    simulations: int
    samples: int
    seed: int


class _Choice(NamedTuple):
    step: int
    score: float
    proven: bool
    steps: Array
    shares: Array


class _Opening(NamedTuple):
    states: Records[State]
    steps: list[int]


def first_position(ruleset: Ruleset) -> Records[State]:
    """Self-play leaves out the pie rule. Its even openings teach what to offer."""
    states = duplicate(ruleset.start)
    states[0].pie = PIE_OFF
    return states


class _NetworkPlayer:
    def __init__(self, ruleset: Ruleset, weights: Weights) -> None:
        self._tuning = ruleset.tuning
        self._predictor = predictor_for(ruleset.evaluation.evaluator_for(weights), weights)
        self._tree, self._walks = new_tree(_TREE_MEMORY, with_rave=False)
        self._walks[0].sharpness = 1.0
        self._starts, self._lists = allocate(ruleset.position_type), allocate(StepList)

    def choose(self, states: Records[State], simulations: int) -> _Choice:
        prepare_for_network(self._tree, self._walks[0], self._tuning)
        work = self._starts, self._tree, self._walks, self._lists
        found, out = gumbel.choose(states, self._predictor, *work, simulations), self._lists[0]
        return _Choice(*found, out.steps[: out.count], out.weights[: out.count])


class _PlayoutPlayer:
    """A better teacher than a network that knows nothing yet."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._search = TreeSearch(ruleset, 1, 4 * _TREE_MEMORY, ruleset.evaluation.evaluator)

    def choose(self, states: Records[State], simulations: int) -> _Choice:
        tracker = BudgetTracker(budget_of(None, _PLAYOUTS_A_SIMULATION * (simulations + 1)))
        states[0].seed += 1
        found = self._search.search(states, tracker, int(states[0].seed))
        shares = {found.best: 1.0} if found.proven else found.shares
        codes, parts = (
            np.array(list(map(self._ruleset.notation.code_of, shares))),
            np.array([*shares.values()]),
        )
        best = self._ruleset.notation.code_of(found.best) or 0
        return _Choice(best, found.value, found.proven, codes, parts / parts.sum())


class _SelfPlay:
    def __init__(self, job: Job) -> None:
        self._ruleset = ruleset = ruleset_for(job.spec)
        self._player = (
            _NetworkPlayer(ruleset, job.weights) if job.weights else _PlayoutPlayer(ruleset)
        )
        self._simulations, self._chance = job.simulations, random.Random(job.seed)
        self._lists = allocate(StepList)
        self._turning_point: tuple[_Opening, Array] | None = None
        self.steps: list[int] = []
        self.samples: list[Array] = []

    def _random_opening(self, turns: int) -> _Opening:
        states, steps = first_position(self._ruleset), []
        state = states[0]
        state.seed = self._chance.getrandbits(63)
        while state.result == ONGOING:
            accept, color = self._ruleset.phases[state.phase].accept, int(state.color)
            if turns <= 0 and not accept:
                break
            accepts = accept and self._chance.random() < _ACCEPTING
            code = self._ruleset.notation.code_of(accept) if accept and accepts else None
            steps.append(random_step(states, self._lists) if code is None else code)
            entries.try_step(states, self._lists, steps[-1])
            turns -= state.color != color
        return _Opening(states, steps)

    def _detour(self, before: _Opening, sample: Array) -> _Opening:
        """One more step: any of the likely ones, or now and then any at all."""
        states, likely = duplicate(before.states), sample["steps"][sample["shares"] > 0]
        states[0].seed = self._chance.getrandbits(63)
        is_wild = self._chance.random() < 0.3 or not len(likely)
        step = random_step(states, self._lists) if is_wild else int(self._chance.choice(likely))
        entries.try_step(states, self._lists, step)
        return _Opening(states, [*before.steps, step])

    def _bias(self, opening: _Opening) -> float:
        if opening.states[0].result != ONGOING:
            return math.inf
        return abs(self._player.choose(opening.states, self._simulations // 4).score - 0.5)

    def _opening(self) -> _Opening:
        """The most even of a few. A game that is won from the start has little to teach."""
        point, self._turning_point = self._turning_point, None
        if point and self._chance.random() < _FORKS:
            return min((self._detour(*point) for _ in range(_OPENING_TRIES)), key=self._bias)
        most = self._ruleset.tuning.opening_turns + 1
        tries = range(self._chance.randint(1, _OPENING_TRIES))
        return min(
            (self._random_opening(self._chance.randint(0, most)) for _ in tries), key=self._bias
        )

    def _note(self, choice: _Choice, start: int, detour: int = NO_STEP) -> Array:
        sample = np.zeros((), SAMPLE)
        sample["start"], sample["ply"] = start, len(self.steps) - start
        sample["detour"], sample["score"] = detour, choice.score
        # Where every step loses, the search has no opinion worth learning.
        if choice.score > 0:
            best = np.argsort(-choice.shares)[:KEPT_STEPS]
            sample["steps"][: len(best)] = choice.steps[best]
            sample["shares"][: len(best)] = choice.shares[best]
        self.samples.append(sample)
        return sample

    def _note_detour(self, here: _Opening, sample: Array) -> None:
        states, steps = self._detour(here, sample)
        if states[0].result == ONGOING:
            choice = self._player.choose(states, self._simulations)
            self._note(choice, int(sample["start"]), steps[-1])

    def _watch_lead(self, here: _Opening, sample: Array) -> None:
        """Keep the first position of the latest lead in which the leader was to move."""
        if abs(sample["score"] - 0.5) < _AHEAD:
            self._turning_point = None
        elif sample["score"] > 0.5 and self._turning_point is None:
            self._turning_point = _Opening(duplicate(here.states), here.steps), sample

    def play_game(self) -> None:
        (states, opening), start, line = self._opening(), len(self.steps), []
        self.steps += opening
        state, score = states[0], 0.5
        while state.result == ONGOING:
            choice = self._player.choose(states, self._simulations)
            here, sample = _Opening(states, self.steps[start:]), self._note(choice, start)
            line.append((sample, int(state.color)))
            self._watch_lead(here, sample)
            score = abs(int(state.color) - choice.score)
            is_decided = abs(score - 0.5) > _DECIDED and self._chance.random() < _STOPPING
            if choice.proven or is_decided:
                break
            if self._chance.random() < _DETOURS:
                self._note_detour(here, sample)
            entries.try_step(states, self._lists, choice.step)
            self.steps.append(choice.step)
        else:
            score = 0.5 if state.result >= DRAWN else 1.0 - int(state.result)
        while self._ruleset.evaluation.learns_endings and state.result == ONGOING:
            self.steps.append(self._player.choose(states, 0).step)
            entries.try_step(states, self._lists, self.steps[-1])
        for sample, color in reversed(line):
            sample["length"] = (len(self.steps) - start) * self._ruleset.evaluation.learns_endings
            score += (1 - _LATER) * (abs(color - float(sample["score"])) - score)
            sample["score"] = abs(color - score)


def play_games(job: Job) -> Games:
    """Do a job. The same one gives the same games."""
    playing = _SelfPlay(job)
    # A game may be so short that it has no samples, so the games are counted too.
    for _ in range(job.samples):
        if len(playing.samples) < job.samples:
            playing.play_game()
    return Games(job.spec, np.array(playing.steps, np.int32), np.array(playing.samples, SAMPLE))
