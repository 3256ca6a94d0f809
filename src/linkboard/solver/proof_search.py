"""Driving the three proof searches from Python. Each answers whether a player can force a win."""

import functools
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from linkboard.catalog.ruleset import Ruleset
from linkboard.game.canonical import zones_for
from linkboard.game.game import Game, live_states_of, ruleset_of, states_of
from linkboard.learning.graph import Graph
from linkboard.learning.network import Network, network_of, shapes_of
from linkboard.learning.predictor import Predictor
from linkboard.learning.weights import Weights
from linkboard.native.facts import ZONE_CELLS
from linkboard.native.node_counter import NodeCounter, idle_counter
from linkboard.native.rule_hooks import NO_STEP, State, StepList
from linkboard.native.structs import Array, Records, allocate, uninitialized
from linkboard.search.budget import BudgetTracker
from linkboard.search.ordering import MAX_PLY
from linkboard.solver import best_first, depth_first, zones
from linkboard.solver.query import Question
from linkboard.solver.table import FORCED, NOTHING, STOPPED, carry_over, new_table

_SMALL_TABLE = 2 << 20
_ENTRIES_A_SLICE = 1 << 12
_BEST_FIRST_SALT = 0x14057B7EF767814F


class ProofTable:
    """What searches have found. Several threads may share one that has its `full_size` at once."""

    def __init__(self, memory: int, full_size: bool = False) -> None:
        # Fresh memory is slow to touch, so the table starts small. Growing holds two for a moment.
        self._sizes = [int(memory * 0.75)]
        while self._sizes[-1] > _SMALL_TABLE and not full_size:
            self._sizes.append(self._sizes[-1] // 4)
        self.entries = new_table(self._sizes.pop())
        self.nodes = 0
        carry_over(self.entries, 0, 0, self.entries)

    @property
    def room(self) -> int | None:
        """After how many more nodes it should grow, if it still can."""
        return max(len(self.entries) - self.nodes, 1) if self._sizes else None

    def grow_to_full_size(self) -> None:
        """Make it fit for threads to share."""
        del self._sizes[1:]
        if self._sizes:
            self.grow(allocate(NodeCounter)[0])

    def grow(self, counter: NodeCounter) -> None:
        """Copy in slices, since a large table takes longer than a deadline allows."""
        larger = new_table(self._sizes[-1])
        for start in range(0, len(self.entries), _ENTRIES_A_SLICE):
            if counter.stop:
                return
            carry_over(self.entries, start, start + _ENTRIES_A_SLICE, larger)
        self.entries = larger
        self._sizes.pop()


class Reply(NamedTuple):
    """The answer to one question, and the mover's best step in its light."""

    answer: int
    step: str | None


class ProofSearch(ABC):
    """One thread's search. Making one compiles it, so that no clock pays for that."""

    question: Question

    def __init__(self, ruleset: Ruleset, table: ProofTable) -> None:
        self.ruleset, self._table = ruleset, table
        self._saved = allocate(ruleset.position_type, MAX_PLY + 1)
        self._answer = self.run(ruleset.start, idle_counter())

    @abstractmethod
    def run(self, states: Records[State], counters: Records[NodeCounter]) -> int:
        """Answer the `question`, on this thread and with the table as large as it is."""

    @abstractmethod
    def ranking(self) -> tuple[Array, Array | None]:
        """After a search with no answer, the steps from the best, and any costs that they have."""

    def prepare(self, game: Game, attacker: int, depth: int = MAX_PLY) -> None:
        """Get ready for a question about this position, or any that follows from it."""
        self.question.attacker, self.question.depth = attacker, depth

    def _search(self, states: Records[State], counters: Records[NodeCounter]) -> None:
        """Ask the question, pausing to grow the table whenever it may be filling."""
        counter, limit, table = counters[0], int(counters[0].limit), self._table
        while True:
            began, room = int(counter.spent), table.room
            counter.limit = limit if room is None else min(limit, began + room)
            self._answer = self.run(states, counters)
            table.nodes += int(counter.spent) - began
            if self._answer != NOTHING or counter.stop or counter.spent >= limit:
                return
            table.grow(counter)

    def answer(self, states: Records[State], tracker: BudgetTracker) -> int:
        """Answer the `question` within a budget."""
        self._answer = NOTHING
        if not tracker.is_spent:
            tracker.spend([functools.partial(self._search, states)])
        return self._answer

    def ask(self, game: Game, attacker: int, depth: int, tracker: BudgetTracker) -> Reply:
        """Whether a player can force a win within `depth` steps, or by a verdict after them."""
        if game.outcome:
            return Reply(FORCED if game.outcome.player == attacker else STOPPED, None)
        self.prepare(game, attacker, depth)
        answer = self.answer(states_of(game), tracker)
        code = NO_STEP if answer == NOTHING else int(self.question.step)
        return Reply(answer, None if code == NO_STEP else self.ruleset.notation.names_of([code])[0])


def _by_weight(steps: StepList) -> Array:
    return steps.steps[np.argsort(-steps.weights[: steps.count], kind="stable")]


def _network_for(weights: Weights | None) -> Network:
    """With no weights, an empty one that is never run."""
    empty = {name: np.zeros(shape) for name, shape in shapes_of(1, 0).items()}
    return network_of(weights.tables if weights else empty)


class DepthFirst(ProofSearch):
    """Ordering steps by playouts makes a node of an open board cost thousands of an ending's. With
    `even_nodes` it is done only in endings, so that a budget of nodes bounds the time."""

    question: depth_first.DepthQuestion

    def __init__(
        self, ruleset: Ruleset, table: ProofTable, weights: Weights | None, even_nodes: bool = False
    ) -> None:
        self._evaluator, self._even_nodes = ruleset.evaluation.own_evaluator(weights), even_nodes
        self._questions = allocate(depth_first.DepthQuestion)
        self._lists = uninitialized(StepList, MAX_PLY)
        self.question = self._questions[0]
        self.question.looks_ahead = not ruleset.traits.deepens
        super().__init__(ruleset, table)

    def prepare(self, game: Game, attacker: int, depth: int = MAX_PLY) -> None:
        super().prepare(game, attacker, depth)
        samples = not self._even_nodes or self.ruleset.solving.is_ending(live_states_of(game)[0])
        self.question.ordering_playouts = self.ruleset.tuning.ordering_playouts * samples
        self.question.skipped_steps, self._lists[0].count = False, 0

    def run(self, states: Records[State], counters: Records[NodeCounter]) -> int:
        work = self._table.entries, self._lists, self._saved
        return depth_first.ask(states, self._evaluator, self._questions, *work, counters)

    def ranking(self) -> tuple[Array, None]:
        return _by_weight(self._lists[0]), None


class ByZones(ProofSearch):
    """For a monotone game. It always searches to the end."""

    question: zones.ZoneQuestion

    def __init__(self, ruleset: Ruleset, table: ProofTable, weights: Weights | None) -> None:
        self._predictor = Predictor(
            ruleset.evaluation.own_evaluator(weights), uninitialized(Graph), _network_for(weights)
        )
        self._questions = allocate(zones.ZoneQuestion)
        self._frames = uninitialized(zones.Frame, MAX_PLY)
        self.question = self._questions[0]
        self.question.network_steps = ruleset.tuning.network_steps if weights else MAX_PLY
        self._zones, self._numbered_for = allocate(ruleset.solving.zones_type), dict[str, str]()
        super().__init__(ruleset, table)
        # Cells are numbered from the stones, and listing those must not compile on the clock.
        _ = Game(ruleset.spec).stones

    def prepare(self, game: Game, attacker: int, depth: int = MAX_PLY) -> None:
        """The numbering of the cells, and so the table, is kept while it serves."""
        super().prepare(game, attacker, depth)
        is_small = len(self.ruleset.board.cells) <= ZONE_CELLS
        stones = {} if is_small else game.stones
        if not (self._zones[0].is_numbered and self._numbered_for.items() <= stones.items()):
            self._zones, self.question.salt = zones_for(game)
            self._numbered_for = stones
            self.question.numbered = np.bitwise_or.reduce(self._zones[0].bits)
        self._frames[0].steps.count = 0

    def run(self, states: Records[State], counters: Records[NodeCounter]) -> int:
        work = self._zones, self._table.entries, self._frames, self._saved
        return zones.ask(states, self._predictor, self._questions, *work, counters)

    def ranking(self) -> tuple[Array, None]:
        return _by_weight(self._frames[0].steps), None


class BestFirst(ProofSearch):
    """For wins that lie deep in a wide tree. `costs` stand in for the shipped networks of costs."""

    question: best_first.CostQuestion

    def __init__(
        self,
        ruleset: Ruleset,
        table: ProofTable,
        weights: Weights | None,
        costs: tuple[Weights, Weights] | None = None,
    ) -> None:
        costs = costs or ruleset.evaluation.cost_weights
        networks = map(_network_for, costs or (weights, weights))
        self._guides = best_first.Guides(
            ruleset.evaluation.own_evaluator(weights), uninitialized(Graph), *networks
        )
        self._questions = allocate(best_first.CostQuestion)
        self._frames = uninitialized(best_first.Frame, MAX_PLY + 1)
        self.question, self.root = self._questions[0], self._frames[0]
        by_play = best_first.BY_VALUE if weights else best_first.BY_COUNTING
        self.question.guess = best_first.BY_COST if costs else by_play
        self.question.salt = _BEST_FIRST_SALT
        super().__init__(ruleset, table)

    def prepare(self, game: Game, attacker: int, depth: int = MAX_PLY) -> None:
        super().prepare(game, attacker, depth)
        self.root.cost, self.root.steps.count = best_first.MOST_COST, 0

    def run(self, states: Records[State], counters: Records[NodeCounter]) -> int:
        work = self._table.entries, self._frames, self._saved
        return best_first.ask(states, self._guides, self._questions, *work, counters)

    def ranking(self) -> tuple[Array, Array]:
        """Only learnt costs are a better guide to the best step than the network's own choice."""
        steps, costs = self.root.steps, self.root.costs[: self.root.steps.count]
        is_learnt = self.question.guess == best_first.BY_COST
        order = np.argsort(costs if is_learnt else -steps.weights[: steps.count], kind="stable")
        return steps.steps[order], costs[order]


def exhaustive_search(
    ruleset: Ruleset, table: ProofTable, weights: Weights | None, even_nodes: bool = False
) -> ProofSearch:
    """The depth-first search that suits a game."""
    if ruleset.traits.monotone:
        return ByZones(ruleset, table, weights)
    return DepthFirst(ruleset, table, weights, even_nodes)


def is_wide_open(game: Game) -> bool:
    """Whether a position is too far from its end for any but a best-first search."""
    ruleset = ruleset_of(game)
    return ruleset.traits.deepens or len(ruleset.board.cells) - len(game.stones) > ZONE_CELLS


def search_for(game: Game, table: ProofTable) -> ProofSearch:
    """The search for a long proof of this position."""
    ruleset = ruleset_of(game)
    kind = BestFirst if is_wide_open(game) else exhaustive_search
    return kind(ruleset, table, ruleset.evaluation.judging_weights(None))
