"""Serving the Go Text Protocol, version 2: its lines, its clock, and what its commands do."""

import importlib.metadata
import inspect
import itertools
import math
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TextIO, TypeAlias

from linkboard.adapters.gtp import Dialect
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

Commands: TypeAlias = Mapping[str, Callable[..., str | None]]

_LONGEST_LINE = 65536

_FEWEST_TURNS_TO_COME, _MOST_TURNS_TO_COME = 8, 40
# For the pipes, and for a machine that is busy.
_RESERVE_SECONDS = 0.1

_COLORS = {"b": 0, "black": 0, "w": 1, "white": 1}
_SOLVING_SECONDS = 10
_USUAL_PLAYER = "seconds=1"
_HEXGUI_COMMANDS = (
    "string/Show Board/showboard",
    "plist/Legal Moves/all_legal_moves",
    "pspairs/Best Moves/linkboard-analyze",
    "string/Solve/linkboard-solve",
)


class Failure(Exception):
    """A command has failed. Controllers match the message, so the cause goes to standard error."""


def _lines(stream: TextIO) -> Iterator[str]:
    """Each line with no comment or control character. One that is too long keeps only its start."""
    while line := stream.readline(_LONGEST_LINE):
        rest = line
        while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
            rest = stream.readline(_LONGEST_LINE)
        yield re.sub(r"[\0-\x08\n-\x1f\x7f\ufeff]", "", line).partition("#")[0]


def _run(commands: Commands, name: str, arguments: list[str]) -> str:
    if name not in commands:
        raise Failure("unknown command")
    try:
        inspect.signature(commands[name]).bind(*arguments)
    except TypeError:
        raise Failure("syntax error") from None
    return commands[name](*arguments) or ""


def serve(own: Commands, requests: TextIO, answers: TextIO) -> None:
    """Answer commands until `quit`, or the end of the input."""
    commands: Commands = {
        "protocol_version": lambda: "2",
        "name": lambda: "Linkboard",
        "version": lambda: importlib.metadata.version("linkboard"),
        "known_command": lambda name: str(name in commands).lower(),
        "list_commands": lambda: "\n".join(commands),
        "quit": lambda *_: None,
        **own,
    }
    for words in filter(None, map(str.split, _lines(requests))):
        number = words.pop(0) if words[0].isascii() and words[0].isdigit() else ""
        name, *arguments = words or [""]
        try:
            sign, text = "=", _run(commands, name, arguments)
        except (Failure, LinkboardError) as failure:
            sign, text = "?", str(failure)
            if failure.__cause__:
                print(failure.__cause__, file=sys.stderr)
        # An empty line ends an answer, so none may stand inside one.
        text = re.sub("\n+", "\n", text)
        print(f"{sign}{number} {text}\n", file=answers, flush=True)
        if name == "quit":
            return


@dataclass
class Clock:
    """One colour's. `turns` must be made in `seconds`; in main time it is 0."""

    seconds: float = math.inf
    turns: int = 0
    period_seconds: float = 0.0
    period_turns: int = 0

    def allowance(self, choices: int) -> float:
        """The most that a turn may take, in a position with so many legal steps."""
        if self.turns:
            share = self.seconds / self.turns
        else:
            to_come = min(max(choices // 4, _FEWEST_TURNS_TO_COME), _MOST_TURNS_TO_COME)
            share = self.seconds / to_come + self.period_seconds / max(self.period_turns, 1)
        return max(0.0, share - _RESERVE_SECONDS)

    def charge(self, seconds: float) -> None:
        """Keep the time ourselves, since a controller need never send `time_left`."""
        self.seconds -= seconds
        if not self.turns and self.period_turns and self.seconds <= 0:
            self.seconds, self.turns = self.seconds + self.period_seconds, self.period_turns
        if self.turns == 1:
            self.seconds, self.turns = self.period_seconds, self.period_turns
        elif self.turns:
            self.turns -= 1


@dataclass
class _Position(Mirror):
    """After a `swap-pieces` that `is_in_doubt`, the next mover's colour shows what was meant."""

    is_in_doubt: bool = False
    is_ours: bool = False
    """Whether the engine made the last turn."""
    resigner: str | None = None


def _color(word: str) -> int:
    if word.lower() not in _COLORS:
        raise Failure("syntax error")
    return _COLORS[word.lower()]


def _number(word: str) -> float:
    if not re.fullmatch(r"[-+]?([0-9]{1,15}\.?[0-9]*|\.[0-9]+)", word):
        raise Failure("syntax error")
    return float(word)


def _first_reading(path: str, spec: str) -> sgf.Reading:
    with text_of(path) as text:
        request = Request(spec, is_a_default=True)
        if format_of(text) == "sgf":
            return sgf.first_reading(text, request)
        game = next(games_in(text, request), None)
        if game is None:
            raise BadRecord("it holds no game")
        return sgf.Reading(game())


class Session:
    """One controller's game. Each turn makes a new position, and `undo` drops the latest.

    With no `player` the engine uses what its clock allows, or else a second for each step.
    """

    def __init__(
        self, spec: str, player: str | None, seed: int, dialect: Dialect = Dialect.AUTO
    ) -> None:
        self._spec, self._player, self._seed = spec, player, seed
        self._dialect, self._guess = dialect, Dialect.STANDARD
        self._gives_two_sizes = False
        self._empty, self._time_settings = Game(spec), Clock()
        self._clear_board()
        self.commands: Commands = {
            "boardsize": self._boardsize,
            "clear_board": self._clear_board,
            "komi": self._komi,
            "play": self._play,
            "genmove": self._genmove,
            "reg_genmove": self._reg_genmove,
            "undo": self._undo,
            "time_settings": self._set_time,
            "time_left": self._time_left,
            "loadsgf": self._loadsgf,
            "showboard": self._showboard,
            "final_score": self._final_score,
            "all_legal_moves": self._legal_moves,
            "hexgui-analyze_commands": self._greet_hexgui,
            "linkboard-analyze": self._analyze,
            "linkboard-solve": self._solve,
        }

    @property
    def _now(self) -> _Position:
        return self._positions[-1]

    def _speaks(self, dialect: Dialect) -> bool:
        speaks = self._guess if self._dialect is Dialect.AUTO else self._dialect
        return speaks is dialect and self._now.is_possible

    def _clear_board(self) -> None:
        self._positions = [_Position(self._empty)]
        self._seed += 1
        self._bot = bot_for(self._player or _USUAL_PLAYER, seed_from("gtp", self._seed))
        self._effort = self._bot.effort if isinstance(self._bot, Searcher) else Effort()
        self._clocks = [replace(self._time_settings) for _ in self._empty.colors]

    def _greet_hexgui(self) -> str:
        self._guess = Dialect.HEXGUI
        return "\n".join(_HEXGUI_COMMANDS)

    def _resize(self, *sizes: str) -> None:
        name, options = split_spec(self._spec)
        others = [
            option for option in options.split(",") if not re.match(r"\s*(size\s*=|$)", option)
        ]
        self._empty = Game(f"{name}:{','.join([*(f'size={size}' for size in sizes), *others])}")

    def _boardsize(self, width: str, height: str | None = None) -> None:
        if not re.fullmatch("[0-9]+", width + (height or "")):
            raise Failure("syntax error")
        try:
            self._resize(width, height or width)
        except BadSpec as refusal:
            raise Failure("unacceptable size") from refusal
        self._gives_two_sizes = height is not None
        self._clear_board()

    def _komi(self, points: str) -> None:
        """Every engine must take it. No game here has one."""
        _number(points)

    def _set_time(self, main: str, period: str, turns: str) -> None:
        seconds, period_seconds, period_turns = (max(0, _number(n)) for n in (main, period, turns))
        if period_turns:
            first = (seconds, 0) if seconds else (period_seconds, int(period_turns))
            self._time_settings = Clock(*first, period_seconds, int(period_turns))
        else:
            # By the protocol, a period with no turns in it means that there is no limit.
            self._time_settings = Clock(math.inf if period_seconds else seconds)
        self._clocks = [replace(self._time_settings) for _ in self._empty.colors]
        compile_engine(self._empty)

    def _time_left(self, color: str, seconds: str, turns: str = "0") -> None:
        clock = self._clocks[_color(color)]
        clock.seconds, clock.turns = _number(seconds), max(0, int(_number(turns)))

    def _loadsgf(self, first: str, *more: str) -> None:
        """The position before the move of that number, or else the last. A name may have spaces."""
        has_number = bool(more) and re.fullmatch("[0-9]{1,9}", more[-1]) is not None
        try:
            path = " ".join([first, *more[: -1 if has_number else None]]).strip('"')
            record, is_mirrored, in_setup = _first_reading(path, self._empty.spec)
            wanted = max(int(more[-1]) - 1, 0) - in_setup if has_number else None
            if wanted is not None and wanted < 0:
                raise BadRecord(f"its first {in_setup} moves can be read only as a setup")
        except BadRecord as refusal:
            raise Failure("cannot load file") from refusal
        size = ruleset_of(record.start).options.get("size")
        if size and record.start.spec != self._empty.spec:
            self._resize(size)
        self._clear_board()
        self._positions = [_Position(record.start)]
        for turn in itertools.islice(record.main_line(), wanted):
            game = self._now.game.copy()
            for step in turn.steps:
                game.play(step)
            self._positions.append(_Position(game, is_mirrored and "swap" in game.steps))

    def _turn_of(self, color: str) -> _Position:
        """A copy of the position with that colour to move. GTP lets a colour move twice."""
        game, number = self._now.game, _color(color)
        if self._gives_two_sizes and self._guess is not Dialect.HEXGUI:
            # Only Hex's controllers give two sizes, and of those HexGui spells the colours out.
            self._guess = Dialect.BENZENE if len(color) == 1 else Dialect.HEXGUI
        mirrored = number == 0 if self._now.is_in_doubt else self._now.on
        mover = game.colors[number ^ mirrored]
        if game.to_move in (mover, None):
            return _Position(game.copy(), mirrored)
        if (phase := phase_of(game)).is_bidding or phase.is_settled:
            raise Failure("illegal move") from IllegalMove(f"in a {phase.name} nobody moves twice")
        setup = {
            own: [at for at, owner in game.stones.items() if owner == own] for own in game.colors
        }
        return _Position(Game(game.spec, setup=setup, to_move=mover), mirrored)

    def _swap_pieces(self, after: _Position) -> None:
        after.on = not self._speaks(Dialect.BENZENE)
        after.is_in_doubt = self._dialect is Dialect.AUTO

    def _play(self, color: str, first: str, *more: str) -> None:
        after, turn = self._turn_of(color), " ".join([first, *more]).lower()
        if turn == SWAP_PIECES and after.is_possible:
            self._swap_pieces(after)
            turn = SWAP_SIDES
        if turn == "resign":
            after.resigner = after.game.colors[after.color(_color(color))]
        # HexGui lets people play on after the end, and later sends an undo for each such move.
        elif not (after.game.outcome and (turn == "pass" or self._speaks(Dialect.HEXGUI))):
            try:
                after.game.play_turn("swap" if turn == SWAP_SIDES else after.step(turn))
            except IllegalMove as refusal:
                raise Failure("illegal move") from refusal
        self._positions.append(after)

    def _effort_within(self, seconds: float) -> Effort:
        if seconds == math.inf:
            return self._effort
        most = (self._player and self._effort.seconds) or math.inf
        return replace(self._effort, seconds=min(most, seconds))

    def _think(self, game: Game, clock: Clock) -> None:
        """Play a turn. It may have any number of steps, so each takes half of the time left."""
        bot, player, began = self._bot, game.player_to_move, time.perf_counter()
        deadline = began + clock.allowance(len(game.legal_moves()))
        while game.player_to_move == player:
            if isinstance(bot, Searcher):
                bot.effort = self._effort_within((deadline - time.perf_counter()) / 2)
            game.play(bot.choose(game))
        clock.charge(time.perf_counter() - began)

    def _genmove(self, color: str) -> str:
        after = self._turn_of(color)
        if outcome := after.game.outcome:
            other = after.game.colors[1 - after.color(_color(color))]
            return "resign" if outcome.winner == other else "pass"
        if (
            self._speaks(Dialect.HEXGUI)
            and self._now.is_ours
            and "swap" in after.game.legal_moves()
        ):
            # Asked to answer our own first stone, we must have been swapped without being told.
            after.game.play("swap")
        before = len(after.game.steps)
        self._think(after.game, self._clocks[_color(color)])
        after.is_ours = True
        self._positions.append(after)
        turn = turn_text([after.step(step) for step in after.game.steps[before:]], is_open=False)
        return self._word_for_swap(after) if turn == "swap" and after.is_possible else turn

    def _word_for_swap(self, after: _Position) -> str:
        if self._speaks(Dialect.BENZENE) or self._speaks(Dialect.PIECES):
            self._swap_pieces(after)
            return SWAP_PIECES
        if self._speaks(Dialect.HEXGUI):
            # No undo will come for the swap, so the next one must take back the stone as well.
            del self._positions[-2]
        return SWAP_SIDES

    def _reg_genmove(self, color: str) -> str:
        positions, clocks = self._positions.copy(), list(map(replace, self._clocks))
        turn = self._genmove(color)
        self._positions, self._clocks = positions, clocks
        return turn

    def _undo(self) -> None:
        if len(self._positions) == 1:
            raise Failure("cannot undo")
        self._positions.pop()

    def _showboard(self) -> str:
        game, now = self._now.game, self._now
        if now.on:
            first, second = (
                [now.step(at) for at, owner in game.stones.items() if owner == own]
                for own in game.colors
            )
            mover = game.colors[game.to_move == game.colors[0]]
            game = Game(
                game.spec, setup=dict(zip(game.colors, (second, first), strict=True)), to_move=mover
            )
        return f"\n{game}"

    def _side(self, winner: str | None) -> str:
        colors = self._now.game.colors
        return "0" if winner is None else "BW"[self._now.color(colors.index(winner))] + "+"

    def _final_score(self) -> str:
        if outcome := self._now.game.outcome:
            return self._side(outcome.winner)
        if resigner := self._now.resigner:
            return self._side(next(own for own in self._now.game.colors if own != resigner))
        raise Failure("cannot score")

    def _legal_moves(self) -> str:
        game = self._now.game
        return " ".join(
            self._now.step(s) for s in game.legal_moves() if ruleset_of(game).notation.cell_of(s)
        )

    def _analyze(self) -> str:
        """Cells, each with the mover's chance as a percentage."""
        game = self._now.game
        lines = (
            line for line in analyze(game).lines if ruleset_of(game).notation.cell_of(line.steps[0])
        )
        return " ".join(f"{self._now.step(line.steps[0])} {line.value * 100:.0f}" for line in lines)

    def _solve(self) -> str:
        found = solve(self._now.game, _SOLVING_SECONDS, threads=1)
        line = map(self._now.step, found.line)
        return " ".join([self._side(found.winner), *line]) if found.proven else "unknown"
