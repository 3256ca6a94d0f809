"""What GTP's commands do to a game."""

import re

from linkboard.adapters.gtp_server import Commands, Failure
from linkboard.compiled.chance import seed_from
from linkboard.core.errors import BadSpec, IllegalMove
from linkboard.core.spec import split_spec
from linkboard.engine.analysis import analyze
from linkboard.engine.players import bot_for
from linkboard.engine.solving import solve
from linkboard.game.game import Game, ruleset_of
from linkboard.records.lbr_writer import turn_text
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES, Mirror

_COLORS = {"b": 0, "black": 0, "w": 1, "white": 1}
_SOLVING_SECONDS = 10
_HEXGUI_COMMANDS = (
    "string/Show Board/showboard",
    "plist/Legal Moves/all_legal_moves",
    "pspairs/Best Moves/linkboard-analyze",
    "string/Solve/linkboard-solve",
)


class Session:
    """One controller's game. Each turn makes a new position, and `undo` drops the latest."""

    def __init__(self, spec: str, player: str, seed: int) -> None:
        self._spec, self._player, self._seed = spec, player, seed
        self._positions = [Mirror(Game(spec))]
        self._clear_board()
        self.commands: Commands = {
            "boardsize": self._boardsize,
            "clear_board": self._clear_board,
            "komi": self._komi,
            "play": self._play,
            "genmove": self._genmove,
            "reg_genmove": self._reg_genmove,
            "undo": self._undo,
            "showboard": self._showboard,
            "final_score": self._final_score,
            "all_legal_moves": self._legal_moves,
            "hexgui-analyze_commands": lambda: "\n".join(_HEXGUI_COMMANDS),
            "linkboard-analyze": self._analyze,
            "linkboard-solve": self._solve,
        }

    @property
    def _now(self) -> Mirror:
        return self._positions[-1]

    def _clear_board(self) -> None:
        del self._positions[1:]
        self._seed += 1
        self._bot = bot_for(self._player, seed_from("gtp", self._seed))

    def _boardsize(self, width: str, height: str | None = None) -> None:
        if not re.fullmatch("[0-9]+", width + (height or "")):
            raise Failure("syntax error")
        name, options = split_spec(self._spec)
        others = [
            option for option in options.split(",") if not re.match(r"\s*(size\s*=|$)", option)
        ]
        try:
            sizes = dict.fromkeys([f"size={width}", f"size={height or width}"])
            self._positions = [Mirror(Game(f"{name}:{','.join([*sizes, *others])}"))]
        except BadSpec as refusal:
            raise Failure("unacceptable size") from refusal
        self._clear_board()

    def _komi(self, points: str) -> None:
        """Every engine must take it. No game here has one."""
        if not re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)", points):
            raise Failure("syntax error")

    def _turn_of(self, color: str) -> Mirror:
        """A copy of the position with that colour to move. GTP lets a colour move twice."""
        if color.lower() not in _COLORS:
            raise Failure("syntax error")
        game, mirrored = self._now.game, self._now.on
        mover = game.colors[self._now.color(_COLORS[color.lower()])]
        if game.to_move in (mover, None):
            return Mirror(game.copy(), mirrored)
        if game.phase in ("contract", "challenge"):
            raise Failure("illegal move") from IllegalMove(f"in a {game.phase} nobody moves twice")
        setup = {
            own: [at for at, owner in game.stones.items() if owner == own] for own in game.colors
        }
        return Mirror(Game(game.spec, setup=setup, to_move=mover), mirrored)

    def _play(self, color: str, first: str, *more: str) -> None:
        after, turn = self._turn_of(color), " ".join([first, *more]).lower()
        if turn == SWAP_SIDES or (turn == SWAP_PIECES and after.is_possible):
            after.on, turn = turn == SWAP_PIECES, "swap"
        if turn != "resign" and not (turn == "pass" and after.game.outcome):
            try:
                after.game.play_turn(after.step(turn))
            except IllegalMove as refusal:
                raise Failure("illegal move") from refusal
        self._positions.append(after)

    def _genmove(self, color: str) -> str:
        after = self._turn_of(color)
        game, player, before = after.game, after.game.player_to_move, len(after.game.steps)
        if game.outcome:
            other = game.colors[1 - after.color(_COLORS[color.lower()])]
            return "resign" if game.outcome.winner == other else "pass"
        while game.player_to_move == player:
            game.play(self._bot.choose(game))
        self._positions.append(after)
        turn = turn_text([after.step(step) for step in game.steps[before:]], is_open=False)
        return SWAP_SIDES if turn == "swap" and after.is_possible else turn

    def _reg_genmove(self, color: str) -> str:
        count = len(self._positions)
        turn = self._genmove(color)
        del self._positions[count:]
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
        raise Failure("cannot score")

    def _legal_moves(self) -> str:
        game = self._now.game
        return " ".join(
            self._now.step(s) for s in game.legal_moves() if ruleset_of(game).cell_of(s)
        )

    def _analyze(self) -> str:
        """Cells, each with the mover's chance as a percentage."""
        game = self._now.game
        lines = (line for line in analyze(game).lines if ruleset_of(game).cell_of(line.steps[0]))
        return " ".join(f"{self._now.step(line.steps[0])} {line.value * 100:.0f}" for line in lines)

    def _solve(self) -> str:
        found = solve(self._now.game, _SOLVING_SECONDS)
        line = map(self._now.step, found.line)
        return " ".join([self._side(found.winner), *line]) if found.proven else "unknown"
