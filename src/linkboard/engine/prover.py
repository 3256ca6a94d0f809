"""Driving the proof search from Python: from its yes-or-no answers to a position's result."""

import functools
from dataclasses import dataclass
from typing import NamedTuple, cast

from linkboard.catalog.ruleset import Ruleset
from linkboard.compiled.advice import Evaluator
from linkboard.compiled.chance import seed_from
from linkboard.compiled.contract import NO_STEP, State
from linkboard.compiled.meter import Meter, idle_meter
from linkboard.compiled.structs import Records, allocate, duplicate, uninitialized
from linkboard.engine.budget import BudgetTracker
from linkboard.game.game import Game, states_of
from linkboard.search import proof
from linkboard.search.ordering import MAX_PLY
from linkboard.search.proof import EVERYWHERE, ZONE_SLOTS, Frame, Question
from linkboard.search.proof_table import (
    FORCED,
    NOTHING,
    STOPPED,
    UNDECIDED,
    Entry,
    carry_over,
    new_table,
)

_ZONE_CELLS = 64
_SMALL_TABLE = 2 << 20
_ENTRIES_A_SLICE = 1 << 12


class Reply(NamedTuple):
    """The answer to one question, and the mover's best step in its light."""

    answer: int
    step: str | None


@dataclass(frozen=True)
class Proof:
    """A result: the winning player, or None for a draw. `depth` is enough to prove it again."""

    player: int | None
    best: str
    depth: int


class Prover:
    """Proof search for one ruleset. Its table serves every position that it is asked about.

    Ordering steps by playouts makes a node of an open board cost thousands of an ending's. With
    `even_nodes` it is done only in endings, so that a budget of nodes bounds the time.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        memory: int,
        evaluator: Records[Evaluator] | None = None,
        even_nodes: bool = False,
    ) -> None:
        self._ruleset, self._even_nodes = ruleset, even_nodes
        self.evaluator = ruleset.evaluator if evaluator is None else evaluator
        self._questions = allocate(Question)
        self._frames = uninitialized(Frame, MAX_PLY + 1)
        self._saved = allocate(ruleset.position_type, MAX_PLY + 1)
        # Fresh memory is slow to touch, so the table starts small. Growing holds two for a moment.
        self._sizes = [int(memory * 0.75)]
        while self._sizes[-1] > _SMALL_TABLE:
            self._sizes.append(self._sizes[-1] // 4)
        self._table = new_table(self._sizes.pop())
        self._nodes_in_table = 0
        question = self._questions[0]
        question.looks_ahead = not ruleset.traits.deepens
        question.zone_bits[:] = EVERYWHERE
        self._zoned: set[str] = set()
        self.horizon = 0
        """How many steps the latest `prove` showed that neither player can win within."""
        self._run(ruleset.start, self.evaluator, idle_meter())
        carry_over(new_table(0), self._table)
        if ruleset.traits.monotone:
            # Zones are mapped from the stones, and listing those must not compile on the clock.
            _ = Game(ruleset.spec).stones

    def _run(
        self, states: Records[State], evaluator: Records[Evaluator], meters: Records[Meter]
    ) -> None:
        proof.ask(
            states, evaluator, self._questions, self._table, self._frames, self._saved, meters
        )

    def _search(self, states: Records[State], meters: Records[Meter]) -> None:
        """Ask the question, pausing to grow the table whenever it may be filling."""
        meter, limit = meters[0], int(meters[0].limit)
        evaluator = duplicate(self.evaluator)
        while True:
            began, room = int(meter.spent), 2 * len(self._table) - self._nodes_in_table
            meter.limit = min(limit, began + max(room, 1)) if self._sizes else limit
            self._run(states, evaluator, meters)
            self._nodes_in_table += int(meter.spent) - began
            if self._questions[0].answer != NOTHING or meter.stop or meter.spent >= limit:
                return
            self._grow_table(meter)

    def _grow_table(self, meter: Meter) -> None:
        """Copy in slices, since a large table takes longer than a deadline allows."""
        larger = new_table(self._sizes[-1])
        for start in range(0, len(self._table), _ENTRIES_A_SLICE):
            if meter.stop:
                return
            carry_over(cast(Records[Entry], self._table[start : start + _ENTRIES_A_SLICE]), larger)
        self._table = larger
        self._sizes.pop()

    def _map_zones(self, game: Game) -> None:
        """Give each empty cell a bit, keeping the old bits, and so the table, while they serve."""
        cells = self._ruleset.board.cells
        empty = set(cells) - game.stones.keys()
        if empty <= self._zoned:
            return
        chosen = cells if len(cells) <= _ZONE_CELLS else sorted(empty)
        chosen = chosen if len(chosen) <= _ZONE_CELLS else ()
        question, self._zoned = self._questions[0], set(chosen)
        question.zone_bits[:], question.salt = EVERYWHERE, seed_from(*chosen)
        for bit, cell in enumerate(chosen):
            slot = (self._ruleset.code_of(cell) or 0) % ZONE_SLOTS
            question.zone_bits[slot] = 1 << bit if bit < _ZONE_CELLS - 1 else -1 << bit

    def ask(self, game: Game, attacker: int, depth: int, tracker: BudgetTracker) -> Reply:
        """Whether a player can force a win within `depth` steps, or by a verdict after them."""
        if game.outcome:
            return Reply(FORCED if game.outcome.player == attacker else STOPPED, None)
        if tracker.is_spent:
            return Reply(NOTHING, None)
        if self._ruleset.traits.monotone:
            self._map_zones(game)
        question, states = self._questions[0], states_of(game)
        question.attacker, question.depth, question.answer = attacker, depth, NOTHING
        samples = not self._even_nodes or self._ruleset.is_ending(states[0])
        question.ordering_playouts = self._ruleset.tuning.ordering_playouts * samples
        tracker.spend([functools.partial(self._search, states)])
        code = int(self._frames[0].best) if question.answer != NOTHING else NO_STEP
        return Reply(
            int(question.answer), None if code == NO_STEP else self._ruleset.names_of([code])[0]
        )

    def prove(self, game: Game, tracker: BudgetTracker, deepest: int = MAX_PLY) -> Proof | None:
        """The result of an unfinished game, if the budget is enough to find it."""
        traits, mover = self._ruleset.traits, game.player_to_move or 0
        self.horizon, self._questions[0].skipped_steps = 0, False
        cannot_win: dict[int, Reply] = {}
        # Where a verdict sees the mover's win in one, an even depth suits the player to move, and
        # an odd one the other.
        for depth in range(1, deepest + 1) if traits.deepens else (MAX_PLY, MAX_PLY - 1):
            attacker = mover ^ depth % 2
            if attacker in cannot_win:
                continue
            reply = self.ask(game, attacker, depth, tracker)
            step = reply.step or game.legal_moves()[0]
            if reply.answer == NOTHING:
                return None
            if reply.answer == FORCED:
                return Proof(attacker, step, depth)
            if reply.answer == STOPPED:
                if not traits.can_draw:
                    return Proof(1 - attacker, step, MAX_PLY)
                cannot_win[attacker] = reply
            if len(cannot_win) == 2:
                return Proof(None, cannot_win[1 - mover].step or step, MAX_PLY)
            if reply.answer == UNDECIDED and depth > 1 and not self._questions[0].skipped_steps:
                self.horizon = depth + 1 if traits.foresees_wins else depth - 1
        return None

    def winning_steps(
        self, game: Game, depth: int, tracker: BudgetTracker, most: int
    ) -> list[str] | None:
        """Up to `most` of the mover's steps that force a win, or None if the budget runs out."""
        game, mover, found = game.copy(), game.player_to_move or 0, []
        for step in game.legal_moves():
            game.play(step)
            answer = self.ask(game, mover, depth, tracker).answer
            game.undo()
            if answer == NOTHING:
                return None
            found += [step] * (answer == FORCED)
            if len(found) >= most:
                break
        return found
