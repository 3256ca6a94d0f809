"""A program that speaks the Go Text Protocol, as a player."""

import re
import shlex
import sys

from linkboard.adapters.outside import OutsideBot
from linkboard.adapters.program import Forfeit, Resignation
from linkboard.core.errors import IllegalMove, LinkboardError, quoted
from linkboard.game.game import Game, colors_of_turns, ruleset_of, setup_of, turn_is_open
from linkboard.records.lbr_writer import turn_text
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES, Mirror

_STARTING_SECONDS = 60


def _words_of(command: str) -> tuple[str, ...]:
    try:
        words = shlex.split(command, posix=sys.platform != "win32")
    except ValueError as error:
        raise LinkboardError(f"cannot read the command {quoted(command)}: {error}") from None
    if not words:
        raise LinkboardError("gtp: is followed by the command that starts the program")
    return tuple(word.strip('"') if sys.platform == "win32" else word for word in words)


class GtpBot(OutsideBot):
    """GTP deals in whole turns, so this hands out a turn a step at a time."""

    def __init__(self, command: str, seconds: float) -> None:
        super().__init__(_words_of(command), seconds, quiet=True)
        self._mirror: Mirror | None = None
        self._turns_known = 0
        self._coming: list[str] = []

    def _ask(self, command: str, at_least: float = 0.0) -> str:
        deadline = self._deadline(at_least)
        self._program.say(command)
        while not (line := self._program.hear(deadline)).startswith(("=", "?")):
            pass
        while self._program.hear(deadline):
            pass
        answer = re.sub(r"^.[0-9]*\s*", "", line) if line[1:2] != " " else line[2:].strip()
        if line.startswith("?"):
            raise Forfeit(f"it refused {quoted(command)}: {quoted(answer)}")
        return answer

    @staticmethod
    def check_start(game: Game) -> None:
        """Refuse a position that GTP cannot convey."""
        if setup_of(game) or turn_is_open(game):
            raise LinkboardError("a GTP program cannot start from a setup, or within a turn")

    def _start(self, game: Game) -> Mirror:
        if size := ruleset_of(game).options.get("size"):
            self._ask(f"boardsize {size}", _STARTING_SECONDS)
        self._ask("clear_board", _STARTING_SECONDS)
        return Mirror(game)

    def _tell_news(self, game: Game, mirror: Mirror) -> None:
        played = list(zip(colors_of_turns(game), game.turns, strict=True))
        for color, steps in played[self._turns_known :]:
            turn = turn_text([mirror.step(step) for step in steps], is_open=False)
            turn = SWAP_SIDES if turn == "swap" and mirror.is_possible else turn
            self._ask(f"play {'bw'[mirror.color(game.colors.index(color))]} {turn}")
        self._turns_known = len(played) + 1

    def _next_turn(self, game: Game) -> list[str]:
        mirror = self._mirror = self._mirror or self._start(game)
        self._tell_news(game, mirror)
        color = "bw"[mirror.color(game.colors.index(game.to_move or ""))]
        turn = self._ask(f"genmove {color}").lower()
        if turn == "resign":
            raise Resignation
        if turn == SWAP_SIDES or (turn == SWAP_PIECES and mirror.is_possible):
            mirror.on, turn = turn == SWAP_PIECES, "swap"
        after = game.copy()
        try:
            after.play_turn(mirror.step(turn))
        except IllegalMove as refusal:
            raise Forfeit(f"it played {quoted(turn)}, but {refusal}") from None
        return after.steps[len(game.steps) :]

    def choose(self, game: Game) -> str:
        self._coming = self._coming or self._next_turn(game)
        return self._coming.pop(0)
