"""Playing by the stored part of a proof, and the proofs that ship with a game."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from linkboard import catalog
from linkboard.catalog.ruleset import Ruleset
from linkboard.checker.proof_file import Strategy, read_proof
from linkboard.game.canonical import CanonicalForms
from linkboard.game.game import Game, ruleset_of
from linkboard.game.navigation import game_after, go_to


class StoredStrategy:
    """Finds a position among a strategy's lines, however it was reached or is turned."""

    def __init__(self, start: Game, strategy: Strategy) -> None:
        self._start, self.strategy = start, strategy
        self._lines = defaultdict[int, list[str]](list)
        self._indexed: dict[int, dict[bytes, str]] = {}
        for line in strategy.steps:
            self._lines[line.count(" ") + bool(line)].append(line)

    def index(self, length: int) -> dict[bytes, str]:
        """The lines of one length, by their forms. Playing them all out would take too long."""
        if length not in self._indexed:
            game, opening, found = self._start.copy(), self._start.steps, {}
            forms = CanonicalForms(ruleset_of(game))
            for line in self._lines.get(length, ()):
                go_to(game, opening + line.split())
                if game.player_to_move == self.strategy.player:
                    found[forms.of(game)] = line
            self._indexed[length] = found
        return self._indexed[length]

    def _line_for(self, game: Game, length: int) -> str | None:
        return self.index(length).get(CanonicalForms(ruleset_of(game)).of(game))

    def has(self, game: Game, length: int) -> bool:
        """Whether a line of this length leads to a position that plays like the game's."""
        return self._line_for(game, length) is not None

    def step_in(self, game: Game, length: int) -> str | None:
        """The stored step, turned to suit the game; or None if it has none or leaves it out."""
        line = self._line_for(game, length)
        if line is None or (step := self.strategy.steps[line]) is None:
            return None
        forms, game = CanonicalForms(ruleset_of(game)), game.copy()
        wanted = forms.of(game_after(self._start, [*line.split(), step]))
        for own in sorted(game.legal_moves(), key=step.__ne__):
            game.play(own)
            if forms.of(game) == wanted:
                return own
            game.undo()
        return None


def shipped_path(ruleset: Ruleset, steps: Sequence[str] = ()) -> Path:
    """Where the proof of a game after some steps is kept, if one ships. None has the pie rule."""
    options = (f"{name}-{value}" for name, value in ruleset.options.items() if name != "swap")
    name = "-".join(["proof", *options, *steps])[:100].replace("/", "-")
    return Path(catalog.__file__).with_name(ruleset.info.name) / "proofs" / f"{name}.json.xz"


@functools.cache
def _shipped(path: Path) -> StoredStrategy | None:
    if not path.is_file():
        return None
    proof = read_proof(path)
    return StoredStrategy(proof.start, proof.strategies[0])


def _shipped_for(game: Game) -> tuple[StoredStrategy | None, int]:
    """A shipped proof has no pie rule and a stone a step, so the stones give a line's length."""
    strategy = _shipped(shipped_path(ruleset_of(game)))
    return strategy, len(game.stones) if strategy else 0


def load_shipped(game: Game) -> None:
    """Read what `shipped_step` and `is_shipped_loss` need here, so that no clock pays for it."""
    strategy, length = _shipped_for(game)
    if strategy:
        strategy.index(length + length % 2)


def shipped_step(game: Game) -> str | None:
    """The mover's winning step, if a shipped proof has it."""
    strategy, length = _shipped_for(game)
    return strategy.step_in(game, length) if strategy else None


def is_shipped_loss(game: Game) -> bool:
    """Whether a shipped proof beats each of the mover's steps."""
    strategy, length = _shipped_for(game)
    if strategy is None or not strategy.index(length + 1):
        return False
    game, mover = game.copy(), game.player_to_move
    for step in game.legal_moves():
        game.play(step)
        outcome = game.outcome
        if not (outcome.player not in (mover, None) if outcome else strategy.has(game, length + 1)):
            return False
        game.undo()
    return True
