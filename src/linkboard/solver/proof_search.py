"""What the three proof searches have in common, as Python drives them."""

import functools
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from linkboard.catalog.ruleset import Ruleset
from linkboard.game.game import Game, states_of
from linkboard.native.node_counter import NodeCounter, idle_counter
from linkboard.native.rule_hooks import NO_STEP, State, StepList
from linkboard.native.structs import Array, Records, allocate
from linkboard.search.budget import BudgetTracker
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.query import Query
from linkboard.solver.result import DISPROVEN, NO_ANSWER, PROVEN, Reply
from linkboard.solver.table import ProofTable


class Ranking(NamedTuple):
    """The codes of a position's steps, from the most promising, and any costs that they have."""

    codes: Array
    costs: Array | None = None


class ProofSearch(ABC):
    """One thread's search. Making one compiles it, so that no clock pays for that."""

    query: Query

    def __init__(self, ruleset: Ruleset, table: ProofTable) -> None:
        self.ruleset = ruleset
        self._table = table
        self._saved = allocate(ruleset.position_type, MAX_PLY + 1)
        self._answer = self.run(ruleset.start, idle_counter())

    @abstractmethod
    def run(self, states: Records[State], counters: Records[NodeCounter]) -> int:
        """Answer the `query` on this thread, without growing the table."""

    @abstractmethod
    def ranking(self) -> Ranking:
        """How the steps of the position stood when the latest search stopped with no answer."""

    def prepare(self, game: Game, attacker: int, depth: int = MAX_PLY) -> None:
        """Set the `query`, for this position or any that follows from it."""
        self.query.attacker = attacker
        self.query.depth = depth

    def _run_and_grow(self, states: Records[State], counters: Records[NodeCounter]) -> None:
        """Search, pausing to grow the table whenever it may be filling."""
        counter = counters[0]
        limit = int(counter.limit)
        while True:
            spent_before = int(counter.spent)
            room = self._table.room
            counter.limit = limit if room is None else min(limit, spent_before + room)
            self._answer = self.run(states, counters)
            self._table.nodes += int(counter.spent) - spent_before
            if self._answer != NO_ANSWER or counter.stop or counter.spent >= limit:
                return
            self._table.grow(counter)

    def answer(self, states: Records[State], tracker: BudgetTracker) -> int:
        """Answer the `query` within a budget."""
        self._answer = NO_ANSWER
        if not tracker.is_spent:
            tracker.spend([functools.partial(self._run_and_grow, states)])
        return self._answer

    def ask(self, game: Game, attacker: int, depth: int, tracker: BudgetTracker) -> Reply:
        """Whether a player can force a win within `depth` steps, or by a verdict after them."""
        if game.outcome:
            return Reply(PROVEN if game.outcome.player == attacker else DISPROVEN, step=None)
        self.prepare(game, attacker, depth)
        answer = self.answer(states_of(game), tracker)
        if answer == NO_ANSWER or self.query.step == NO_STEP:
            return Reply(answer, step=None)
        (step,) = self.ruleset.notation.names_of([int(self.query.step)])
        return Reply(answer, step)


def ranked_by_weight(steps: StepList) -> Ranking:
    """A list's steps, from the heaviest."""
    order = np.argsort(-steps.weights[: steps.count], kind="stable")
    return Ranking(steps.steps[order])
