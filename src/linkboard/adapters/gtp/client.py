"""Another program that speaks the Go Text Protocol, as a player in our matches."""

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

# A program may load its tables or weights before it gives its first answers.
_STARTING_SECONDS = 60
_LONGEST_REFUSAL_SHOWN = 300


def _split_command(command: str) -> tuple[str, ...]:
    is_windows = sys.platform == "win32"
    try:
        words = shlex.split(command, posix=not is_windows)
    except ValueError as error:
        raise LinkboardError(f"cannot read the command {quoted(command)}: {error}") from None
    if not words:
        raise LinkboardError("gtp: is followed by the command that starts the program")
    if is_windows:
        # There `shlex` keeps the backslashes of paths, but also the quotes around them.
        return tuple(word.strip('"') for word in words)
    return tuple(words)


def _split_dialect(command: str) -> tuple[Dialect, str]:
    """The dialect that a command names with a first word `dialect=NAME`, and the rest of it."""
    option = re.match(r"\s*dialect=(?P<name>\S*)", command)
    if option is None:
        return Dialect.AUTO, command
    if option["name"] not in list(Dialect):
        raise LinkboardError(unknown("a dialect", option["name"], Dialect))
    return Dialect(option["name"]), command[option.end() :]


def _color_letter(mirror: Mirror, game: Game, color: str) -> str:
    """What the program calls one of our colours."""
    return "b" if mirror.color(game.colors.index(color)) == 0 else "w"


class _Refused(Forfeit):
    """The program answered a command with a failure."""


class GtpBot(OutsideBot):
    """The protocol deals in whole turns, so this asks for one and hands it out step by step."""

    def __init__(self, command: str, seconds: float) -> None:
        self._name = f"gtp:{command}"
        self._dialect, command = _split_dialect(command)
        super().__init__(_split_command(command), seconds, quiet=True)
        self._mirror: Mirror | None = None
        """Translates between our board and the program's. It is None until `start`."""
        self._turns_known = 0
        """How many of the game's turns are on the program's board."""
        self._steps_to_come: list[str] = []

    def _ask(self, command: str, *, least_seconds: float = 0.0) -> str:
        """Send a command, and return the first line of its answer."""
        program = self._program
        deadline = self._deadline(least_seconds)
        program.send(command)
        line = program.receive(deadline)
        while not line.startswith(("=", "?")):
            program.keep_remark(line)
            line = program.receive(deadline)
        # An empty line ends the answer.
        while program.receive(deadline):
            pass
        answer = re.sub(r"^[=?][0-9]*\s*", "", line)
        if line.startswith("?"):
            reason = visible(answer[:_LONGEST_REFUSAL_SHOWN])
            raise _Refused(f"it refused {quoted(command)}: {reason}")
        return answer

    def _accepts(self, command: str) -> bool:
        try:
            self._ask(command)
        except _Refused:
            return False
        return True

    def start(self, game: Game) -> None:
        """Set the board up. A program that cannot has lost no game, so that is no forfeit."""
        if setup_of(game) or turn_is_open(game):
            raise LinkboardError("a GTP program cannot start from a setup, or within a turn")
        try:
            self._set_up(game)
        except Forfeit as fault:
            self._program.stop()
            if not self._is_reused:
                raise LinkboardError(f"{self._name} did not start: {fault}") from None
            # Some programs serve only one game, so try a new process.
            self._program = Program(self._command, quiet=True)
            self._is_reused = False
            self.start(game)
        self._mirror = Mirror(game)

    def _set_up(self, game: Game) -> None:
        options = ruleset_of(game).options
        if size := options.get("size"):
            self._ask(f"boardsize {size}", least_seconds=_STARTING_SECONDS)
        self._ask("clear_board", least_seconds=_STARTING_SECONDS)
        if Mirror(game).is_possible:
            # Benzene has no pie rule until it is told. Other programs refuse this, harmlessly.
            allow_swap = "1" if options["swap"] == "on" else "0"
            self._accepts(f"param_game allow_swap {allow_swap}")

    def _restart_with(self, first_stone: str) -> None:
        self._ask("clear_board")
        self._ask(f"play b {first_stone}")

    def _meaning_of_swap_pieces(self) -> Dialect | None:
        """Try the word, and see if the stone's cell comes free. None if the program refuses it."""
        self._restart_with("a2")
        if not self._accepts(f"play w {SWAP_PIECES}"):
            return None
        return Dialect.PIECES if self._accepts("play b a2") else Dialect.BENZENE

    def _tell_swap(self, game: Game, mirror: Mirror) -> None:
        """A program with no word for a swap is told nothing, since the board stays as it is."""
        dialect: Dialect | None = self._dialect
        if dialect is Dialect.AUTO:
            if self._accepts(f"play w {SWAP_SIDES}"):
                return
            dialect = self._meaning_of_swap_pieces()
            self._restart_with(game.steps[0])
        if dialect in (Dialect.BENZENE, Dialect.PIECES):
            self._ask(f"play w {SWAP_PIECES}")
            mirror.on = dialect is Dialect.PIECES
        elif dialect is Dialect.STANDARD:
            self._ask(f"play w {SWAP_SIDES}")

    def _tell_new_turns(self, game: Game, mirror: Mirror) -> None:
        played = list(zip(colors_of_turns(game), game.turns, strict=True))
        for color, steps in played[self._turns_known :]:
            turn = turn_text([mirror.step(step) for step in steps], is_open=False)
            if turn == "swap" and mirror.is_possible:
                self._tell_swap(game, mirror)
            else:
                self._ask(f"play {_color_letter(mirror, game, color)} {turn}")
        # The program will also know the turn that it is about to make.
        self._turns_known = len(played) + 1

    def _next_turn(self, game: Game, mirror: Mirror) -> list[str]:
        self._tell_new_turns(game, mirror)
        turn = self._ask(f"genmove {_color_letter(mirror, game, game.to_move or '')}").lower()
        if turn == "resign":
            raise Resignation
        is_swap = turn == SWAP_SIDES or (mirror.is_possible and turn in ("swap", SWAP_PIECES))
        after = game.copy()
        try:
            after.play_turn("swap" if is_swap else mirror.step(turn))
        except IllegalMove as refusal:
            raise Forfeit(f"it played {quoted(turn)}, but {refusal}") from None
        if is_swap and turn != SWAP_SIDES:
            # The program may have mirrored its own board, so make that the same as ours again.
            self._restart_with(game.steps[0])
        return after.steps[len(game.steps) :]

    def choose(self, game: Game) -> str:
        if self._mirror is None:
            self.start(game)
        assert self._mirror
        if not self._steps_to_come:
            self._steps_to_come = self._next_turn(game, self._mirror)
        return self._steps_to_come.pop(0)
