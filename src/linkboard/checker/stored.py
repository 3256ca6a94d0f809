"""Checking the stored part of a strategy, against every legal reply.

A position that is reached twice is checked once. That cannot go round in a circle, since every game
ends, and so no position has the form of one that follows it.
"""

from collections.abc import Iterator

from linkboard.checker.proof_file import BadProof, Strategy
from linkboard.core.errors import IllegalMove
from linkboard.game.canonical import CanonicalForms
from linkboard.game.game import Game, ruleset_of
from linkboard.game.navigation import go_to


class StoredPart:
    """Iterating over it checks it, and gives each line after which the strategy is left out."""

    def __init__(self, start: Game, strategy: Strategy) -> None:
        self._game, self._opening, self._strategy = start.copy(), start.steps, strategy
        self._forms = CanonicalForms(ruleset_of(start))
        self.positions = 0

    def _reach(self, line: list[str]) -> tuple[bytes, int | None]:
        try:
            go_to(self._game, self._opening + line)
        except IllegalMove as refusal:
            raise BadProof(self._game.steps[len(self._opening) :], str(refusal)) from None
        return self._forms.of(self._game), self._game.player_to_move

    def _is_met(self) -> bool:
        outcome, strategy = self._game.outcome, self._strategy
        assert outcome
        is_drawn = outcome.player is None and outcome.reason != "limit"
        return outcome.player == strategy.player or (is_drawn and not strategy.must_win)

    def __iter__(self) -> Iterator[list[str]]:
        strategy, seen, waiting = self._strategy, set(), list[list[str]]([[]])
        listed = {self._reach(line.split()): line for line in strategy.steps}
        while waiting:
            line = waiting.pop()
            _, mover = position = self._reach(line)
            if mover is None and not self._is_met():
                raise BadProof(line, "the game has ended otherwise than it claims")
            if mover is None or position in seen:
                continue
            seen.add(position)
            self.positions += 1
            # The file may have the position by another order of steps, or in a mirror.
            own = listed.get(position)
            if own is not None and strategy.steps[own] is None:
                yield own.split()
            elif mover != strategy.player:
                waiting += [[*line, reply] for reply in reversed(self._game.legal_moves())]
            elif own is None:
                raise BadProof(line, "it has no step")
            else:
                waiting.append([*own.split(), str(strategy.steps[own])])
