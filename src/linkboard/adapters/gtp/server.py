"""Our engine as a player that a controller, such as HexGui, drives by the Go Text Protocol."""

import importlib.metadata
import itertools
import math
import re
import sys
import time
from dataclasses import dataclass, replace
from typing import TextIO

from linkboard.adapters.gtp import Dialect, protocol
from linkboard.adapters.gtp.clock import Clock
from linkboard.adapters.gtp.protocol import Commands, Failure, read_color, read_number
from linkboard.core.errors import BadRecord, BadSpec, IllegalMove, LinkboardError
from linkboard.core.spec import split_spec
from linkboard.engine.analysis import analyze
from linkboard.engine.compiling import compile_engine
from linkboard.engine.players import Effort, Searcher, bot_for
from linkboard.game.game import Game, phase_of, ruleset_of
from linkboard.native.chance import seed_from
from linkboard.records import sgf
from linkboard.records.files import format_of, games_in, text_of
from linkboard.records.lbr import turn_text
from linkboard.records.request import Request
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES, Mirror
from linkboard.solver.solve import solve

_SOLVING_SECONDS = 10
_USUAL_PLAYER = "seconds=1"
# HexGui's menu of analyses: the kind of answer, the label and the command of each.
_HEXGUI_COMMANDS = (
    "string/Show Board/showboard",
    "plist/Legal Moves/all_legal_moves",
    "pspairs/Best Moves/linkboard-analyze",
    "string/Solve/linkboard-solve",
)


def serve(game_commands: Commands, requests: TextIO, answers: TextIO) -> None:
    """Answer commands until `quit`, or the end of the input."""
    commands: Commands = {
        "protocol_version": lambda: "2",
        "name": lambda: "Linkboard",
        "version": lambda: importlib.metadata.version("linkboard"),
        "known_command": lambda name: "true" if name in commands else "false",
        "list_commands": lambda: "\n".join(commands),
        "quit": lambda *_: None,
        **game_commands,
    }
    for call in protocol.calls_in(requests):
        try:
            answer = protocol.answer_to(call, protocol.run(commands, call), is_success=True)
        except (Failure, LinkboardError) as failure:
            answer = protocol.answer_to(call, str(failure), is_success=False)
            if failure.__cause__:
                print(failure.__cause__, file=sys.stderr)
        answers.write(answer)
        answers.flush()
        if call.command == "quit":
            return


@dataclass
class _Position(Mirror):
    """Our game after one turn. The controller's board is its mirror image if `on` is set."""

    is_in_doubt: bool = False
    """Whether the turn was a `swap-pieces` that may or may not have mirrored the other board."""
    is_engines_turn: bool = False
    """Whether our engine made the turn."""
    resigner: str | None = None

    def color_name(self, word: str) -> str:
        """Our name for a colour that the controller has named."""
        return self.game.colors[self.color(read_color(word))]


def _cells_of(game: Game, color: str) -> list[str]:
    return [cell for cell, owner in game.stones.items() if owner == color]


def _other_color(game: Game, color: str | None) -> str:
    first, second = game.colors
    return second if color == first else first


def _first_reading(path: str, spec: str) -> sgf.Reading:
    """The first game of a file in any format. The spec serves if the file names no game."""
    with text_of(path) as text:
        request = Request(spec, is_a_default=True)
        if format_of(text) == "sgf":
            return sgf.first_reading(text, request)
        read_record = next(games_in(text, request), None)
        if read_record is None:
            raise BadRecord("it holds no game")
        return sgf.Reading(read_record())


class Session:
    """One controller's game. Each turn adds a position to a list, and `undo` drops the last.

    With no `player`, the engine uses the time that its clock allows, or else a second a step.
    """

    def __init__(
        self, spec: str, player: str | None, seed: int, dialect: Dialect = Dialect.AUTO
    ) -> None:
        self._spec = spec
        self._player = player
        self._seed = seed
        self._dialect = dialect
        self._guessed_dialect = Dialect.STANDARD
        self._was_given_two_sizes = False
        self._empty_board = Game(spec)
        self._starting_clock = Clock()
        self._clear_board()
        self.commands: Commands = {
            "boardsize": self._boardsize,
            "clear_board": self._clear_board,
            "komi": self._komi,
            "play": self._play,
            "genmove": self._genmove,
            "reg_genmove": self._reg_genmove,
            "undo": self._undo,
            "time_settings": self._time_settings,
            "time_left": self._time_left,
            "loadsgf": self._loadsgf,
            "showboard": self._showboard,
            "final_score": self._final_score,
            "all_legal_moves": self._all_legal_moves,
            "hexgui-analyze_commands": self._hexgui_analyze_commands,
            "linkboard-analyze": self._analyze,
            "linkboard-solve": self._solve,
        }

    @property
    def _now(self) -> _Position:
        return self._positions[-1]

    # Setting up.

    def _clear_board(self) -> None:
        self._positions = [_Position(self._empty_board)]
        self._seed += 1
        self._bot = bot_for(self._player or _USUAL_PLAYER, seed_from("gtp", self._seed))
        self._usual_effort = self._bot.effort if isinstance(self._bot, Searcher) else Effort()
        self._reset_clocks()

    def _reset_clocks(self) -> None:
        self._clocks = [replace(self._starting_clock) for _ in self._empty_board.colors]

    def _resize(self, size: str) -> None:
        name, text = split_spec(self._spec)
        options = [f"size={size}"]
        for option in text.split(","):
            if option.strip() and not re.match(r"\s*size\s*=", option):
                options.append(option)
        self._empty_board = Game(f"{name}:{','.join(options)}")

    def _boardsize(self, width: str, height: str | None = None) -> None:
        sizes = {width, height or width}
        if not all(re.fullmatch("[0-9]+", size) for size in sizes):
            raise Failure("syntax error")
        try:
            if len(sizes) > 1:
                raise BadSpec("a board's width and height must be the same")
            self._resize(width)
        except BadSpec as refusal:
            raise Failure("unacceptable size") from refusal
        self._was_given_two_sizes = height is not None
        self._clear_board()

    def _komi(self, points: str) -> None:
        """Every engine must accept this command, though no game here has a komi."""
        read_number(points)

    def _time_settings(self, main_seconds: str, period_seconds: str, period_turns: str) -> None:
        words = (main_seconds, period_seconds, period_turns)
        self._starting_clock = Clock.from_settings(*(max(0, read_number(word)) for word in words))
        self._reset_clocks()
        # Otherwise the first move would compile the engine, on the clock.
        compile_engine(self._empty_board)

    def _time_left(self, color: str, seconds: str, turns: str = "0") -> None:
        clock = self._clocks[read_color(color)]
        # Both are read first, so that a command which fails changes nothing.
        seconds_left = read_number(seconds)
        turns_left = max(0, int(read_number(turns)))
        clock.seconds = seconds_left
        clock.turns = turns_left

    def _loadsgf(self, first_word: str, *more_words: str) -> None:
        """`loadsgf FILE [NUMBER]` loads the position before that move, or else the last one."""
        # A file's name may have spaces, and so arrive as several words.
        words = [first_word, *more_words]
        move_number = None
        if more_words and re.fullmatch("[0-9]{1,9}", words[-1]):
            move_number = int(words.pop())
        try:
            reading = _first_reading(" ".join(words).strip('"'), self._empty_board.spec)
            turn_count = None
            if move_number is not None:
                in_setup = reading.moves_in_setup
                turn_count = max(move_number - 1, 0) - in_setup
                if turn_count < 0:
                    raise BadRecord(f"its first {in_setup} moves can be read only as a setup")
        except BadRecord as refusal:
            raise Failure("cannot load file") from refusal
        self._replay(reading, turn_count)

    def _replay(self, reading: sgf.Reading, turn_count: int | None) -> None:
        start = reading.record.start
        size = ruleset_of(start).options.get("size")
        if size and start.spec != self._empty_board.spec:
            self._resize(size)
        self._clear_board()
        self._positions = [_Position(start)]
        for turn in itertools.islice(reading.record.main_line(), turn_count):
            game = self._now.game.copy()
            for step in turn.steps:
                game.play(step)
            self._positions.append(_Position(game, on=reading.is_mirrored and "swap" in game.steps))

    # Dialects.

    def _speaks(self, dialect: Dialect) -> bool:
        """Whether the controller speaks this dialect. Dialects matter only in games like Hex."""
        spoken = self._guessed_dialect if self._dialect is Dialect.AUTO else self._dialect
        return spoken is dialect and self._now.is_possible

    def _guess_dialect(self, color: str) -> None:
        """Only Hex's controllers give two sizes, and of those only HexGui spells colours out."""
        if self._was_given_two_sizes and self._guessed_dialect is not Dialect.HEXGUI:
            self._guessed_dialect = Dialect.BENZENE if len(color) == 1 else Dialect.HEXGUI

    def _hexgui_analyze_commands(self) -> str:
        self._guessed_dialect = Dialect.HEXGUI
        return "\n".join(_HEXGUI_COMMANDS)

    def _note_swap_pieces(self, after: _Position) -> None:
        after.on = not self._speaks(Dialect.BENZENE)
        after.is_in_doubt = self._dialect is Dialect.AUTO

    def _announce_swap(self, after: _Position) -> str:
        """The word by which the controller knows the swap that our engine has just made."""
        if self._speaks(Dialect.BENZENE) or self._speaks(Dialect.PIECES):
            self._note_swap_pieces(after)
            return SWAP_PIECES
        if self._speaks(Dialect.HEXGUI):
            # No undo will come for the swap, so the next one must take back the stone as well.
            del self._positions[-2]
        return SWAP_SIDES

    # Playing.

    def _position_to_move_in(self, color: str) -> _Position:
        """A copy of the position, with this colour to move. GTP lets a colour move twice."""
        number = read_color(color)
        self._guess_dialect(color)
        game = self._now.game.copy()
        # Black moves next after a swap only if the first stone has been mirrored and recoloured.
        is_mirrored = number == 0 if self._now.is_in_doubt else self._now.on
        position = _Position(game, on=is_mirrored)
        mover = position.color_name(color)
        if game.to_move in (mover, None):
            return position
        phase = phase_of(game)
        if phase.is_bidding or phase.is_settled:
            raise Failure("illegal move") from IllegalMove(f"in a {phase.name} nobody moves twice")
        setup = {own: _cells_of(game, own) for own in game.colors}
        return _Position(Game(game.spec, setup=setup, to_move=mover), on=is_mirrored)

    def _play(self, color: str, first_step: str, *more_steps: str) -> None:
        after = self._position_to_move_in(color)
        turn = " ".join([first_step, *more_steps]).lower()
        if turn == SWAP_PIECES and after.is_possible:
            self._note_swap_pieces(after)
            turn = SWAP_SIDES
        # HexGui lets people play on after the end, and later sends an undo for each such move.
        is_ignored = after.game.outcome and (turn == "pass" or self._speaks(Dialect.HEXGUI))
        if turn == "resign":
            after.resigner = after.color_name(color)
        elif not is_ignored:
            try:
                after.game.play_turn("swap" if turn == SWAP_SIDES else after.step(turn))
            except IllegalMove as refusal:
                raise Failure("illegal move") from refusal
        self._positions.append(after)

    def _effort_within(self, seconds: float) -> Effort:
        usual = self._usual_effort
        if seconds == math.inf:
            return usual
        # A player that was asked for keeps its own limit. The default player uses the whole clock.
        if self._player and usual.seconds:
            seconds = min(usual.seconds, seconds)
        return replace(usual, seconds=seconds)

    def _think(self, game: Game, clock: Clock) -> None:
        """Play a turn. It may have any number of steps, so each takes half of the time left."""
        player = game.player_to_move
        began = time.perf_counter()
        deadline = began + clock.allowance(len(game.legal_moves()))
        while game.player_to_move == player:
            if isinstance(self._bot, Searcher):
                self._bot.effort = self._effort_within((deadline - time.perf_counter()) / 2)
            game.play(self._bot.choose(game))
        clock.charge(time.perf_counter() - began)

    def _genmove(self, color: str) -> str:
        after = self._position_to_move_in(color)
        game = after.game
        if game.outcome:
            has_lost = game.outcome.winner == _other_color(game, after.color_name(color))
            return "resign" if has_lost else "pass"
        answers_itself = self._speaks(Dialect.HEXGUI) and self._now.is_engines_turn
        if answers_itself and "swap" in game.legal_moves():
            # Asked to answer our own first stone, we must have been swapped without being told.
            game.play("swap")
        steps_before = len(game.steps)
        self._think(game, self._clocks[read_color(color)])
        after.is_engines_turn = True
        self._positions.append(after)
        turn = turn_text([after.step(step) for step in game.steps[steps_before:]], is_open=False)
        if turn == "swap" and after.is_possible:
            return self._announce_swap(after)
        return turn

    def _reg_genmove(self, color: str) -> str:
        """Like `genmove`, but the move is not played."""
        positions = self._positions.copy()
        clocks = [replace(clock) for clock in self._clocks]
        turn = self._genmove(color)
        self._positions = positions
        self._clocks = clocks
        return turn

    def _undo(self) -> None:
        if len(self._positions) == 1:
            raise Failure("cannot undo")
        self._positions.pop()

    # Questions.

    def _showboard(self) -> str:
        now = self._now
        game = now.game
        if now.on:
            setup = {
                color: [now.step(cell) for cell in _cells_of(game, _other_color(game, color))]
                for color in game.colors
            }
            game = Game(game.spec, setup=setup, to_move=_other_color(game, game.to_move))
        return f"\n{game}"

    def _score(self, winner: str | None) -> str:
        """`B+`, `W+`, or `0` for a draw."""
        if winner is None:
            return "0"
        number = self._now.color(self._now.game.colors.index(winner))
        return "B+" if number == 0 else "W+"

    def _final_score(self) -> str:
        now = self._now
        if now.game.outcome:
            return self._score(now.game.outcome.winner)
        if now.resigner:
            return self._score(_other_color(now.game, now.resigner))
        raise Failure("cannot score")

    def _all_legal_moves(self) -> str:
        now = self._now
        notation = ruleset_of(now.game).notation
        return " ".join(now.step(step) for step in now.game.legal_moves() if notation.cell_of(step))

    def _analyze(self) -> str:
        """The best cells, each followed by the mover's chance as a percentage."""
        now = self._now
        notation = ruleset_of(now.game).notation
        return " ".join(
            f"{now.step(line.steps[0])} {line.value * 100:.0f}"
            for line in analyze(now.game).lines
            if notation.cell_of(line.steps[0])
        )

    def _solve(self) -> str:
        solution = solve(self._now.game, _SOLVING_SECONDS, threads=1)
        if not solution.proven:
            return "unknown"
        return " ".join([self._score(solution.winner), *map(self._now.step, solution.line)])
