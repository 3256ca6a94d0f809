"""Self-play: games, and for each position in them a score and a policy to learn."""

import math
import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkboard.catalog import ruleset_for
from linkboard.catalog.ruleset import Ruleset
from linkboard.engine.one_ply import random_step
from linkboard.engine.tree import Workspace, new_tree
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
        ("start", "i4"),  # Where the sample's game starts in `Games.steps`.
        ("ply", "i2"),  # How many of that game's steps lead to the position.
        ("detour", "i4"),  # One more step, which the game did not take, or `NO_STEP`.
        ("score", "f4"),  # The mover's score.
        ("steps", "i4", KEPT_STEPS),  # The likeliest steps.
        ("shares", "f2", KEPT_STEPS),  # Their shares of the policy, which may add up to under 1.
        ("length", "i2"),  # The game's steps in all if its ending is to be learnt, or else 0.
    ]
)
"""One position and its targets. Training folders store these, so the fields must stay."""

_NETWORK_TREE_BYTES = 8 << 20
_PLAYOUT_TREE_BYTES = 32 << 20
_PLAYOUTS_A_SIMULATION = 24

# A position's target is its own search's score, blended with this much of the next one's target.
_NEXT_TARGET_WEIGHT = 0.75

# A game starts from the most even of up to this many openings, or of this many forks.
_OPENING_TRIES = 12
_FORK_TRIES = 5
# Random replies leave few openings even, and none like those of real games. So in this share of
# the openings only the first turn is random, and the rest are drawn from the network's policy.
_PLAUSIBLE_CHANCE = 0.6
# How often a random opening accepts an offer, such as a bid for a colour.
_ACCEPT_CHANCE = 0.4

# Most positions that a search judges follow a poor step, so some samples must too. Such a detour
# is usually one of the likely steps, and sometimes any step at all.
_DETOUR_CHANCE = 0.12
_WILD_DETOUR_CHANCE = 0.3

# A game whose score is this far from even has little left to teach, and may stop at each step.
_DECIDED_LEAD = 0.43
_STOP_CHANCE = 0.25

# Few games stay close to the end, yet that is where close games are won. So most games are forks:
# they start where one side of the last game gained a clear lead, with a poorer step for that side.
_CLEAR_LEAD = 0.3
_FORK_CHANCE = 0.75


class Games(NamedTuple):
    """Games on one board: the codes of all their steps, end to end, and their samples."""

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


def play_games(job: Job) -> Games:
    """Do a job. The same job always gives the same games."""
    self_play = _SelfPlay(job)
    # A game may be so short that it has no samples, so the number of games has a limit too.
    for _ in range(job.samples):
        self_play.play_game()
        if len(self_play.samples) >= job.samples:
            break
    return Games(job.spec, np.array(self_play.steps, np.int32), np.array(self_play.samples, SAMPLE))


def first_position(ruleset: Ruleset) -> Records[State]:
    """The start of a game with no pie rule. The even openings of self-play teach what to offer."""
    states = duplicate(ruleset.start)
    states[0].pie = PIE_OFF
    return states


class _Choice(NamedTuple):
    """What a search found: its step, the mover's score, and a policy of steps and their shares."""

    step: int
    score: float
    proven: bool
    steps: Array
    shares: Array


class _NetworkPlayer:
    def __init__(self, ruleset: Ruleset, weights: Weights) -> None:
        self._tuning = ruleset.tuning
        self._predictor = predictor_for(ruleset.evaluation.evaluator_for(weights), weights)
        self._tree = new_tree(_NETWORK_TREE_BYTES, with_rave=False)
        self._workspaces = allocate(Workspace)
        self._workspaces[0].sharpness = 1.0
        self._starts = allocate(ruleset.position_type)
        self._policies = allocate(StepList)

    def choose(self, states: Records[State], simulations: int) -> _Choice:
        prepare_for_network(self._tree, self._workspaces[0], self._tuning)
        step, score, proven = gumbel.choose(
            states,
            self._predictor,
            self._starts,
            self._tree,
            self._workspaces,
            self._policies,
            simulations,
        )
        policy = self._policies[0]
        count = policy.count
        return _Choice(step, score, proven, policy.steps[:count], policy.weights[:count])


class _PlayoutPlayer:
    """The search by playouts, which is a better teacher than a network that knows nothing yet."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._notation = ruleset.notation
        self._search = TreeSearch(
            ruleset, threads=1, memory=_PLAYOUT_TREE_BYTES, evaluators=ruleset.evaluation.evaluator
        )

    def choose(self, states: Records[State], simulations: int) -> _Choice:
        budget = budget_of(seconds=None, nodes=_PLAYOUTS_A_SIMULATION * (simulations + 1))
        states[0].seed += 1
        found = self._search.search(states, BudgetTracker(budget), int(states[0].seed))
        policy = {found.best: 1.0} if found.proven else found.shares
        steps = np.array([self._notation.code_of(step) for step in policy])
        shares = np.array(list(policy.values()))
        best = self._notation.code_of(found.best)
        assert best is not None
        return _Choice(best, found.value, found.proven, steps, shares / shares.sum())


class _Line(NamedTuple):
    """A position, and the steps that lead to it from the start of the game."""

    states: Records[State]
    steps: list[int]


class _TurningPoint(NamedTuple):
    """Where the mover first had a lead that then lasted, and that position's sample."""

    line: _Line
    sample: Array


class _Searched(NamedTuple):
    """A sample on a game's main line, and the colour that was to move."""

    sample: Array
    color: int


def _seen_by(color: int, score: float) -> float:
    """Turn colour 0's score into this colour's. The same turns this colour's into colour 0's."""
    return abs(color - score)


class _SelfPlay:
    """Plays games one after another, and collects their `steps` and `samples`."""

    def __init__(self, job: Job) -> None:
        self._ruleset = ruleset_for(job.spec)
        self._player: _NetworkPlayer | _PlayoutPlayer
        if job.weights:
            self._player = _NetworkPlayer(self._ruleset, job.weights)
        else:
            self._player = _PlayoutPlayer(self._ruleset)
        self._simulations = job.simulations
        self._chance = random.Random(job.seed)
        self._lists = allocate(StepList)
        self._turning_point: _TurningPoint | None = None
        self.steps: list[int] = []
        self.samples: list[Array] = []

    def play_game(self) -> None:
        line = self._opening()
        state = line.states[0]

        # 1. Search and play, until the game is over or has no more to teach.
        searched: list[_Searched] = []
        final_score = 0.5
        while state.result == ONGOING:
            color = int(state.color)
            choice = self._player.choose(line.states, self._simulations)
            sample = self._add_sample(choice, ply=len(line.steps))
            searched.append(_Searched(sample, color))
            self._watch_lead(line, sample)
            final_score = _seen_by(color, choice.score)
            is_given_up = self._is_given_up(final_score)
            if choice.proven or is_given_up:
                break
            if self._chance.random() < _DETOUR_CHANCE:
                self._sample_detour(line, sample)
            self._play(line, choice.step)
        if state.result != ONGOING:
            final_score = 0.5 if state.result >= DRAWN else 1.0 - int(state.result)

        # 2. If the network is to foresee the final board, play on to it with no search.
        if self._ruleset.evaluation.learns_endings:
            while state.result == ONGOING:
                self._play(line, self._player.choose(line.states, simulations=0).step)
            for sample, _ in searched:
                sample["length"] = len(line.steps)

        # 3. Pass the final score back through the game. It is kept as colour 0's.
        target = final_score
        for sample, color in reversed(searched):
            own_score = _seen_by(color, float(sample["score"]))
            target += (1 - _NEXT_TARGET_WEIGHT) * (own_score - target)
            sample["score"] = _seen_by(color, target)
        self.steps += line.steps

    def _play(self, line: _Line, step: int) -> None:
        entries.try_step(line.states, self._lists, step)
        line.steps.append(step)

    def _is_given_up(self, score: float) -> bool:
        return abs(score - 0.5) > _DECIDED_LEAD and self._chance.random() < _STOP_CHANCE

    def _add_sample(self, choice: _Choice, ply: int, detour: int = NO_STEP) -> Array:
        sample = np.zeros((), SAMPLE)
        # The game that is being played joins `steps` only at its end.
        sample["start"] = len(self.steps)
        sample["ply"] = ply
        sample["detour"] = detour
        sample["score"] = choice.score
        # Where every step loses, the search has no policy worth learning.
        if choice.score > 0:
            likeliest = np.argsort(-choice.shares)[:KEPT_STEPS]
            sample["steps"][: len(likeliest)] = choice.steps[likeliest]
            sample["shares"][: len(likeliest)] = choice.shares[likeliest]
        self.samples.append(sample)
        return sample

    def _detour(self, line: _Line, sample: Array) -> _Line:
        """A copy of the line with one more step, drawn with no regard to the sample's shares."""
        detour = _Line(duplicate(line.states), list(line.steps))
        detour.states[0].seed = self._chance.getrandbits(63)
        likely = sample["steps"][sample["shares"] > 0]
        if self._chance.random() < _WILD_DETOUR_CHANCE or len(likely) == 0:
            self._play(detour, random_step(detour.states, self._lists))
        else:
            self._play(detour, int(self._chance.choice(likely)))
        return detour

    def _sample_detour(self, line: _Line, sample: Array) -> None:
        detour = self._detour(line, sample)
        if detour.states[0].result == ONGOING:
            choice = self._player.choose(detour.states, self._simulations)
            self._add_sample(choice, ply=len(line.steps), detour=detour.steps[-1])

    def _watch_lead(self, line: _Line, sample: Array) -> None:
        """Keep the game's turning point up to date, for the next game to fork from."""
        if abs(sample["score"] - 0.5) < _CLEAR_LEAD:
            self._turning_point = None
        elif sample["score"] > 0.5 and self._turning_point is None:
            copy = _Line(duplicate(line.states), list(line.steps))
            self._turning_point = _TurningPoint(copy, sample)

    def _opening(self) -> _Line:
        """The most even of a few openings. A game that is won from the start teaches little."""
        point = self._turning_point
        self._turning_point = None
        if point and self._chance.random() < _FORK_CHANCE:
            openings = [self._detour(point.line, point.sample) for _ in range(_FORK_TRIES)]
        else:
            tries = self._chance.randint(1, _OPENING_TRIES)
            is_plausible = self._chance.random() < _PLAUSIBLE_CHANCE
            openings = [self._random_opening(is_plausible) for _ in range(tries)]
        return min(openings, key=self._unevenness)

    def _random_opening(self, is_plausible: bool) -> _Line:
        """A few turns of random steps, and more while an offer is waiting for an answer."""
        turns_left = self._chance.randint(0, self._ruleset.tuning.opening_turns + 1)
        line = _Line(first_position(self._ruleset), [])
        state = line.states[0]
        state.seed = self._chance.getrandbits(63)
        is_first_turn = True
        while state.result == ONGOING:
            accept = self._ruleset.phases[state.phase].accept
            if turns_left <= 0 and not accept:
                break
            color = int(state.color)
            step = None
            if accept and self._chance.random() < _ACCEPT_CHANCE:
                step = self._ruleset.notation.code_of(accept)
            if step is None and is_plausible and not (accept or is_first_turn):
                step = self._plausible_step(line)
            if step is None:
                step = random_step(line.states, self._lists)
            self._play(line, step)
            if state.color != color:
                turns_left -= 1
                is_first_turn = False
        return line

    def _plausible_step(self, line: _Line) -> int:
        """A step drawn from a flattened policy, so that second choices are often played too."""
        choice = self._player.choose(line.states, simulations=0)
        return int(self._chance.choices(choice.steps, np.sqrt(choice.shares).tolist())[0])

    def _unevenness(self, opening: _Line) -> float:
        """How far a quick search puts the position from even."""
        if opening.states[0].result != ONGOING:
            return math.inf
        return abs(self._player.choose(opening.states, self._simulations // 4).score - 0.5)
