"""Searching again for the steps that a proof leaves out, to offer them to the checker."""

import numpy as np

from linkboard.checker.proof_file import Strategy
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.native.jit import entry
from linkboard.native.node_counter import NodeCounter
from linkboard.native.rule_hooks import NO_STEP, Position, State, play, restore, save
from linkboard.native.structs import Array, Records, allocate
from linkboard.search.budget import Budget, BudgetTracker
from linkboard.solver.prover import search_for
from linkboard.solver.result import DISPROVEN, NO_ANSWER, PROVEN
from linkboard.solver.table import ProofTable

# Most steps are in the table already, and starting a thread would take longer than finding them.
_NODES_WITHOUT_A_THREAD = 2000


@entry
def _save_start(states: Records[State], starts: Records[Position]) -> None:
    save(states[0], starts[0])


@entry
def _play_from_start(states: Records[State], starts: Records[Position], line: Array) -> None:
    restore(states[0], starts[0])
    for step in line:
        play(states[0], step)


class SearchingAdviser:
    """The checker's `Adviser`. It gives up on a position after `most_nodes`.

    It has a state of its own, so a fault in a search cannot reach the checker's state.
    """

    def __init__(self, start: Game, strategy: Strategy, memory: int, most_nodes: int) -> None:
        ruleset = ruleset_of(start)
        self._search = search_for(ruleset, start, ProofTable(memory, full_size=True))
        if strategy.must_win:
            self._search.prepare(start, attacker=strategy.player)
            self._wanted = PROVEN
        else:
            self._search.prepare(start, attacker=1 - strategy.player)
            self._wanted = DISPROVEN
        self._most_nodes = most_nodes
        self._counters = allocate(NodeCounter)
        self._starts = allocate(ruleset.position_type)
        self.begin(start)

    def begin(self, game: Game) -> None:
        """Take the lines that are to come as starting from this position."""
        self._states = states_of(game)
        _save_start(self._states, self._starts)
        # Playing no steps compiles that now, as making the adviser compiles all the rest.
        _play_from_start(self._states, self._starts, np.empty(0, np.int32))

    def __call__(self, line: Array) -> int:
        _play_from_start(self._states, self._starts, line)
        counter = self._counters[0]
        counter.spent = 0
        counter.limit = _NODES_WITHOUT_A_THREAD
        answer = self._search.run(self._states, self._counters)
        if answer == NO_ANSWER:
            tracker = BudgetTracker(Budget(nodes=self._most_nodes))
            answer = self._search.answer(self._states, tracker)
        return int(self._search.query.step) if answer == self._wanted else NO_STEP
