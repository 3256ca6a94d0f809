"""A program that speaks the Go Text Protocol, as a player."""

import re
import shlex
import sys

from linkboard.adapters.gtp import Dialect
from linkboard.adapters.program import Forfeit, OutsideBot, Program, Resignation
from linkboard.core.errors import IllegalMove, LinkboardError, quoted
from linkboard.core.spec import unknown
from linkboard.core.text import visible
from linkboard.game.game import Game, colors_of_turns, ruleset_of, setup_of, turn_is_open
from linkboard.records.lbr import turn_text
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES, Mirror

_STARTING_SECONDS = 60
_LONGEST_EXCUSE = 300


def _words_of(command: str) -> tuple[str, ...]:
    try:
        words = shlex.split(command, posix=sys.platform != "win32")
    except ValueError as error:
        raise LinkboardError(f"cannot read the command {quoted(command)}: {error}") from None
    if not words:
        raise LinkboardError("gtp: is followed by the command that starts the program")
    return tuple(word.strip('"') if sys.platform == "win32" else word for word in words)


def _dialect_in(command: str) -> tuple[Dialect, str]:
    """A command may start with `dialect=NAME`."""
    option = re.match(r"\s*dialect=(\S*)", command)
    if option is None:
        return Dialect.AUTO, command
    if option[1] not in list(Dialect):
        raise LinkboardError(unknown("a dialect", option[1], Dialect))
    return Dialect(option[1]), command[option.end() :]


class _Refused(Forfeit):
    """The program answered a command with a failure."""


class GtpBot(OutsideBot):
    """GTP deals in whole turns, so this hands out a turn a step at a time."""

    def __init__(self, command: str, seconds: float) -> None:
        self._name = f"gtp:{command}"
        self._dialect, command = _dialect_in(command)
        super().__init__(_words_of(command), seconds, quiet=True)
        self._mirror: Mirror | None = None
        self._turns_known = 0
        self._coming: list[str] = []

    def _ask(self, command: str, at_least: float = 0.0) -> str:
        deadline = self._deadline(at_least)
        self._program.say(command)
        while not (line := self._program.hear(deadline)).startswith(("=", "?")):
            self._program.note(line)
        while self._program.hear(deadline):
            pass
        answer = re.sub(r"^.[0-9]*\s*", "", line) if line[1:2] != " " else line[2:].strip()
        if line.startswith("?"):
            raise _Refused(f"it refused {quoted(command)}: {visible(answer[:_LONGEST_EXCUSE])}")
        return answer

    def _accepts(self, command: str) -> bool:
        try:
            self._ask(command)
        except _Refused:
            return False
        return True

    def start(self, game: Game) -> None:
        """Set the board up. A program that cannot has lost no game, so this is no forfeit."""
        if setup_of(game) or turn_is_open(game):
            raise LinkboardError("a GTP program cannot start from a setup, or within a turn")
        try:
            self._set_up(game)
        except Forfeit as fault:
            self._program.stop()
            if not self._is_reused:
                raise LinkboardError(f"{self._name} did not start: {fault}") from None
            # Some programs serve only one game.
            self._program, self._is_reused = Program(self._command, quiet=True), False
            self.start(game)
        self._mirror = Mirror(game)

    def _set_up(self, game: Game) -> None:
        options = ruleset_of(game).options
        if size := options.get("size"):
            self._ask(f"boardsize {size}", _STARTING_SECONDS)
        self._ask("clear_board", _STARTING_SECONDS)
        if Mirror(game).is_possible:
            # Benzene has no pie rule until it is told. Other programs refuse this, harmlessly.
            self._accepts(f"param_game allow_swap {int(options['swap'] == 'on')}")

    def _start_again(self, first_stone: str) -> None:
        self._ask("clear_board")
        self._ask(f"play b {first_stone}")

    def _meaning_of_swap_pieces(self) -> Dialect | None:
        """Try it, and see whether the stone's cell comes free. None if the word is not known."""
        self._start_again("a2")
        if not self._accepts(f"play w {SWAP_PIECES}"):
            return None
        return Dialect.PIECES if self._accepts("play b a2") else Dialect.BENZENE

    def _tell_swap(self, game: Game, mirror: Mirror) -> None:
        dialect: Dialect | None = self._dialect
        if dialect is Dialect.AUTO and not self._accepts(f"play w {SWAP_SIDES}"):
            dialect = self._meaning_of_swap_pieces()
            self._start_again(game.steps[0])
        if dialect in (Dialect.BENZENE, Dialect.PIECES):
            self._ask(f"play w {SWAP_PIECES}")
            mirror.on = dialect is Dialect.PIECES
        elif dialect is Dialect.STANDARD:
            self._ask(f"play w {SWAP_SIDES}")

    def _tell_news(self, game: Game, mirror: Mirror) -> None:
        played = list(zip(colors_of_turns(game), game.turns, strict=True))
        for color, steps in played[self._turns_known :]:
            turn = turn_text([mirror.step(step) for step in steps], is_open=False)
            if turn == "swap" and mirror.is_possible:
                self._tell_swap(game, mirror)
            else:
                self._ask(f"play {'bw'[mirror.color(game.colors.index(color))]} {turn}")
        self._turns_known = len(played) + 1

    def _next_turn(self, game: Game, mirror: Mirror) -> list[str]:
        self._tell_news(game, mirror)
        color = "bw"[mirror.color(game.colors.index(game.to_move or ""))]
        turn = self._ask(f"genmove {color}").lower()
        if turn == "resign":
            raise Resignation
        swaps = turn == SWAP_SIDES or (mirror.is_possible and turn in ("swap", SWAP_PIECES))
        after = game.copy()
        try:
            after.play_turn("swap" if swaps else mirror.step(turn))
        except IllegalMove as refusal:
            raise Forfeit(f"it played {quoted(turn)}, but {refusal}") from None
        if swaps and turn != SWAP_SIDES:
            # Whatever it did to its board, it now holds the first stone's colour on ours.
            self._start_again(game.steps[0])
        return after.steps[len(game.steps) :]

    def choose(self, game: Game) -> str:
        if self._mirror is None:
            self.start(game)
        assert self._mirror
        self._coming = self._coming or self._next_turn(game, self._mirror)
        return self._coming.pop(0)
