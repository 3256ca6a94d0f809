"""Answers that take no search: saved proofs, those that ship with a game, and a game's own."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from linkboard import catalog
from linkboard.catalog.ruleset import Ruleset
from linkboard.checker.proof_file import Strategy, read_proof
from linkboard.game.canonical import CanonicalForms
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.game.navigation import game_after, go_to
from linkboard.solver.result import Proof

_LONGEST_FILE_STEM = 100


class StoredStrategy:
    """Finds a position among a strategy's lines, however it was reached or is turned.

    Playing every line out would take too long. So a caller says how many steps its position lies
    from the start of the proof, and only the lines of that length are indexed.
    """

    def __init__(self, start: Game, strategy: Strategy) -> None:
        self.strategy = strategy
        self._start = start
        self._ruleset = ruleset_of(start)
        self._lines_by_length = defaultdict[int, list[str]](list)
        for line in strategy.steps:
            self._lines_by_length[len(line.split())].append(line)
        self._indexes: dict[int, dict[bytes, str]] = {}

    def index(self, length: int) -> dict[bytes, str]:
        """The lines of one length that leave the strategy's player to move, by canonical form."""
        if length not in self._indexes:
            game = self._start.copy()
            opening = self._start.steps
            forms = CanonicalForms(self._ruleset)
            index = {}
            for line in self._lines_by_length.get(length, ()):
                go_to(game, opening + line.split())
                if game.player_to_move == self.strategy.player:
                    index[forms.of(game)] = line
            self._indexes[length] = index
        return self._indexes[length]

    def _line_for(self, game: Game, length: int) -> str | None:
        return self.index(length).get(CanonicalForms(self._ruleset).of(game))

    def has(self, game: Game, length: int) -> bool:
        """Whether a line of this length leads to a position that plays like the game's."""
        return self._line_for(game, length) is not None

    def step_in(self, game: Game, length: int) -> str | None:
        """The stored step, turned to suit the game; or None if it has none or leaves it out."""
        line = self._line_for(game, length)
        stored_step = None if line is None else self.strategy.steps[line]
        if line is None or stored_step is None:
            return None
        forms = CanonicalForms(self._ruleset)
        wanted = forms.of(game_after(self._start, [*line.split(), stored_step]))
        game = game.copy()
        # The stored step itself is tried first, and serves unless the board is turned.
        for step in sorted(game.legal_moves(), key=lambda step: step != stored_step):
            game.play(step)
            if forms.of(game) == wanted:
                return step
            game.undo()
        return None


def shipped_path(ruleset: Ruleset, steps: Sequence[str] = ()) -> Path:
    """Where the proof of a game after some steps is kept, if one ships. None has the pie rule."""
    stated = ruleset.stated_options(ruleset.options)
    options = [f"{name}-{value}" for name, value in stated.items() if name != "swap"]
    stem = "-".join(["proof", *options, *steps])[:_LONGEST_FILE_STEM].replace("/", "-")
    return Path(catalog.__file__).with_name(ruleset.info.name) / "proofs" / f"{stem}.json.xz"


@functools.cache
def _strategy_at(path: Path) -> StoredStrategy | None:
    if not path.is_file():
        return None
    proof = read_proof(path)
    return StoredStrategy(proof.start, proof.strategies[0])


def _shipped_strategy(game: Game) -> StoredStrategy | None:
    """The winner's strategy from the empty board, if one ships.

    Each of its steps places one stone, so a position's stones give the length of its line.
    """
    return _strategy_at(shipped_path(ruleset_of(game)))


def load_shipped(game: Game) -> None:
    """Index the shipped lines that this position will need, so that no clock pays for that."""
    if strategy := _shipped_strategy(game):
        stones = len(game.stones)
        # The winner moves first, so their lines are the ones of even length.
        strategy.index(stones + stones % 2)


def shipped_step(game: Game) -> str | None:
    """The mover's winning step, if a shipped proof has it."""
    strategy = _shipped_strategy(game)
    return strategy.step_in(game, len(game.stones)) if strategy else None


def is_shipped_loss(game: Game) -> bool:
    """Whether a shipped proof beats each of the mover's steps."""
    strategy = _shipped_strategy(game)
    if strategy is None:
        return False
    next_length = len(game.stones) + 1
    if not strategy.index(next_length):
        return False
    game = game.copy()
    winner = 1 - (game.player_to_move or 0)
    for step in game.legal_moves():
        game.play(step)
        loses = game.outcome.player == winner if game.outcome else strategy.has(game, next_length)
        if not loses:
            return False
        game.undo()
    return True


def exact_proof(game: Game, *, stored: bool = False) -> Proof | None:
    """The result, where the game has its own way to know it, such as Mirador's referee.

    With `stored`, the tables and proofs that ship with the game are used too.
    """
    if stored and (step := shipped_step(game)):
        return Proof(game.player_to_move, [step])
    ruleset = ruleset_of(game)
    states = states_of(game)
    line = ruleset.solving.exact_line(states)
    if line is None and stored:
        line = ruleset.solving.stored_line(states)
    if line is None:
        return None
    winner = game.player_colors.index(game.colors[line.winner])
    return Proof(winner, ruleset.notation.names_of(line.codes))
