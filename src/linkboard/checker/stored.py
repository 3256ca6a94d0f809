"""Checking the stored part of a strategy, against every legal reply.

A position that is reached twice is checked once. That cannot go round in a circle, since every game
ends, and so no position has the canonical form of one that follows it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from linkboard.checker.proof_file import BadProof, Strategy
from linkboard.core.errors import IllegalMove
from linkboard.game.canonical import CanonicalForms
from linkboard.game.game import Game, ruleset_of
from linkboard.game.navigation import go_to


class _Position(NamedTuple):
    form: bytes
    mover: int | None


class StoredPart:
    """The part of a strategy that a file holds. `positions` counts those that were checked."""

    def __init__(self, start: Game, strategy: Strategy) -> None:
        self.positions = 0
        self._strategy = strategy
        self._game = start.copy()
        self._opening = start.steps
        self._forms = CanonicalForms(ruleset_of(start))

    def _reach(self, line: list[str]) -> _Position:
        try:
            go_to(self._game, self._opening + line)
        except IllegalMove as refusal:
            raise BadProof(self._game.steps[len(self._opening) :], str(refusal)) from None
        return _Position(self._forms.of(self._game), self._game.player_to_move)

    def _outcome_meets_claim(self) -> bool:
        outcome = self._game.outcome
        assert outcome
        if outcome.player is not None:
            return outcome.player == self._strategy.player
        return outcome.reason != "limit" and not self._strategy.must_win

    def check(self) -> Iterator[list[str]]:
        """Give each line after which the strategy is left out. A fault raises `BadProof`."""
        strategy = self._strategy
        # The file may have a position by another order of steps, or in a mirror.
        stored_lines = {self._reach(line.split()): line for line in strategy.steps}
        seen = set()
        waiting: list[list[str]] = [[]]
        while waiting:
            line = waiting.pop()
            position = self._reach(line)
            if position.mover is None:
                if not self._outcome_meets_claim():
                    raise BadProof(line, "the game has ended otherwise than it claims")
                continue
            if position in seen:
                continue
            seen.add(position)
            self.positions += 1
            stored_line = stored_lines.get(position)
            if stored_line is not None and strategy.steps[stored_line] is None:
                yield stored_line.split()
            elif position.mover != strategy.player:
                waiting += [[*line, reply] for reply in reversed(self._game.legal_moves())]
            elif stored_line is None:
                raise BadProof(line, "it has no step")
            else:
                waiting.append([*stored_line.split(), str(strategy.steps[stored_line])])
