"""Searching again for the steps that a proof leaves out, to offer them to the checker."""

from linkboard.checker.proof_file import Strategy
from linkboard.game.game import Game, states_of
from linkboard.native.jit import entry
from linkboard.native.node_counter import NodeCounter
from linkboard.native.rule_hooks import NO_STEP, Position, State, play, restore, save
from linkboard.native.structs import Array, Records, allocate, as_array
from linkboard.search.budget import Budget, BudgetTracker
from linkboard.solver.proof_search import ProofTable, search_for
from linkboard.solver.table import FORCED, NOTHING, STOPPED

# Most steps are in the table already, and starting a thread would take longer than finding them.
_QUICK_NODES = 2000


@entry
def _mark(states: Records[State], starts: Records[Position]) -> None:
    save(states[0], starts[0])


@entry
def _follow(states: Records[State], starts: Records[Position], line: Array) -> None:
    restore(states[0], starts[0])
    for step in line:
        play(states[0], step)


class SearchingAdviser:
    """It has a state of its own, so a fault in a search cannot reach the checker's.

    It gives up on a position after `most_nodes`.
    """

    def __init__(self, start: Game, strategy: Strategy, memory: int, most_nodes: int) -> None:
        self._search = search_for(start, ProofTable(memory, full_size=True))
        self._search.prepare(start, strategy.player ^ (not strategy.must_win))
        self._wanted, self._most_nodes = FORCED if strategy.must_win else STOPPED, most_nodes
        self._counters, self._starts = (
            allocate(NodeCounter),
            allocate(self._search.ruleset.position_type),
        )
        self.begin(start)

    def begin(self, game: Game) -> None:
        """Take the lines that are to come from this position."""
        self._states = states_of(game)
        _mark(self._states, self._starts)

    def __call__(self, line: Array) -> int:
        _follow(self._states, self._starts, line)
        as_array(self._counters)[0] = 0, 0, _QUICK_NODES
        answer = self._search.run(self._states, self._counters)
        if answer == NOTHING:
            answer = self._search.answer(
                self._states, BudgetTracker(Budget(nodes=self._most_nodes))
            )
        return int(self._search.question.step) if answer == self._wanted else NO_STEP
