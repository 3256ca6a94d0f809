"""`Game`: names, history and messages around one compiled state."""

import functools
import itertools
import threading
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from linkboard.catalog import ruleset_for
from linkboard.catalog.ruleset import Phase, Ruleset
from linkboard.core.errors import BadSpec, IllegalMove, LinkboardError, quoted
from linkboard.core.limits import whole_number
from linkboard.core.scene import Action, Scene
from linkboard.core.text import counted
from linkboard.core.view import Board, Outcome, View
from linkboard.draw import svg, text
from linkboard.game.encoding import Symmetry, encoding_of
from linkboard.game.setup import Setup, read_setup
from linkboard.native import entries
from linkboard.native.rule_hooks import (
    BOTH_WON,
    DRAWN,
    MAX_STEPS,
    ONGOING,
    PIE_OFF,
    Position,
    State,
    StepList,
)
from linkboard.native.structs import Records, as_array, dtype_of, duplicate, uninitialized


def _offset_of(field: str) -> int:
    fields: Any = dtype_of(Position).fields
    _dtype, offset = fields[field]
    return int(offset)


# A game reads these one-byte fields straight from the bytes of its position, which is many times
# faster than reading the fields of a NumPy record.
_COLOR = _offset_of("color")
_SWAPPED = _offset_of("swapped")
_PHASE = _offset_of("phase")
_RESULT = _offset_of("result")
_REASON = _offset_of("reason")
_ONGOING_BYTE = ONGOING & 0xFF
"""`ONGOING` is negative, and a byte is read without a sign."""

_KEY_MASK = (1 << 64) - 1
_OVER = Phase("over")
_SEATS = ("First player", "Second player")
"""What the players are called until they have colours."""


def _player_in(position: bytes) -> int:
    """The player who holds the colour that is to move."""
    return position[_COLOR] ^ position[_SWAPPED]


class _PlayedStep(NamedTuple):
    """An entry of a game's history. The position before the step is what `undo` goes back to."""

    step: str
    position_before: bytes

    @property
    def color(self) -> int:
        return self.position_before[_COLOR]

    @property
    def player(self) -> int:
        return _player_in(self.position_before)


class _WorkSpace(threading.local):
    """Each thread's room for listing steps, since making it anew would slow every call."""

    def __init__(self) -> None:
        self.lists = uninitialized(StepList)
        self.codes = np.empty(MAX_STEPS, np.int32)


_work_space = _WorkSpace()


class Game:
    """One game, from its start or from a setup position.

    >>> game = Game("torus:size=3", setup={"white": ["f2"], "black": ["f3"]}, to_move="black")
    >>> game.play("C4")
    >>> game.steps, game.to_move
    (['c4'], 'white')

    A step is one click: a stone, or a word such as `swap` or `end`. A turn is one player's run of
    steps. Colours own stones; players 0 and 1 may exchange them, as by `swap`.

    Threads may share a game: each call takes effect whole, one after another.
    """

    def __init__(
        self,
        spec: str,
        *,
        setup: Mapping[str, Iterable[str]] | None = None,
        to_move: str | None = None,
    ) -> None:
        self._begin(ruleset_for(spec), setup, to_move)

    def _begin(self, ruleset: Ruleset, setup: object, to_move: object) -> None:
        self._ruleset = ruleset
        self._spec = ruleset.spec
        self._setup: Setup | None = None
        if setup is not None or to_move is not None:
            self._setup = read_setup(ruleset, {} if setup is None else setup, to_move)
        self._history: list[_PlayedStep] = []
        # Compiled code lets go of the GIL, and trusts that nobody else is changing its state.
        self._lock = threading.RLock()
        self._states = self._first_state()
        self._position = self._live_position.tobytes()
        """A copy of the position, renewed after each step. It can be read without the lock."""
        if self._position[_RESULT] == BOTH_WON:
            raise BadSpec("in the setup, both colours have already won")

    def _first_state(self) -> Records[State]:
        if self._setup:
            return self._ruleset.set_up(dict(self._setup.stones), self._setup.to_move)
        return duplicate(self._ruleset.start)

    @functools.cached_property
    def _live_position(self) -> memoryview:
        """The bytes of the position, where they lie at the start of the compiled state."""
        size = dtype_of(self._ruleset.position_type).itemsize
        return as_array(self._states).view(np.uint8)[:size].data

    # `_begin` sets these two at once. A game from `start_of` makes them on first use.

    @functools.cached_property
    def _ruleset(self) -> Ruleset:
        return ruleset_for(self._spec)

    @functools.cached_property
    def _states(self) -> Records[State]:
        return self._first_state()

    @property
    def _has_pie_rule(self) -> bool:
        return self._ruleset.options["swap"] == "on" and self._setup is None

    # Playing.

    def play(self, step: str) -> None:
        """Play one step. If it is illegal, raise `IllegalMove`, saying why, and change nothing."""
        if not isinstance(step, str):
            raise IllegalMove(f"a step is text, not {quoted(step)}")
        step = step.strip().lower()
        notation = self._ruleset.notation
        code = notation.code_of(step)
        with self._lock:
            if code is None:
                raise IllegalMove(self._why_illegal(step, code))
            before = self._position
            try:
                is_legal = entries.try_step(self._states, _work_space.lists, code)
            except BaseException:
                # A designer's rules may fail in the middle of a step.
                self._live_position[:] = before
                raise
            if not is_legal:
                raise IllegalMove(self._why_illegal(step, code))
            self._position = self._live_position.tobytes()
            # A step may have several spellings, such as `-0,1` and `0,1`. History keeps one.
            self._history.append(_PlayedStep(notation.name_of(code), before))

    def play_turn(self, turn: str | Iterable[str]) -> None:
        """Play a whole turn, such as `"a1,a5"`, adding `end` if it is needed. All or nothing."""
        if not isinstance(turn, Iterable):
            raise IllegalMove(f"a turn is text or a list of steps, not {quoted(turn)}")
        steps = self._ruleset.notation.split_turn(turn) if isinstance(turn, str) else list(turn)
        if not steps:
            raise IllegalMove("a turn needs at least one step")
        with self._lock:
            length = len(self._history)
            try:
                self._play_whole_turn(steps)
            except BaseException:
                while len(self._history) > length:
                    self.undo()
                raise

    def _play_whole_turn(self, steps: list[str]) -> None:
        player = self.player_to_move
        for number, step in enumerate(steps):
            if self.player_to_move != player:
                # Writing out the `end` of a turn that has ended by itself does no harm.
                is_last = number == len(steps) - 1
                if is_last and str(step).strip().lower() == "end":
                    return
                final_step = self._history[-1].step
                raise IllegalMove(f"the turn ended at {final_step}, before {quoted(step)}")
            self.play(step)
        if self.player_to_move == player:
            if "end" not in self.legal_moves():
                raise IllegalMove(f"the turn is not finished. {scene_of(self).prompt}")
            self.play("end")

    def undo(self) -> None:
        """Take back one step. At the start, raise `IllegalMove`."""
        with self._lock:
            if not self._history:
                raise IllegalMove("there is no step to take back")
            before = self._history[-1].position_before
            earlier: Any = np.frombuffer(before, dtype_of(self._ruleset.position_type))
            entries.go_back(self._states, earlier)
            self._position = before
            self._history.pop()

    def legal_moves(self) -> list[str]:
        """Every legal next step; none once the game is over."""
        codes = _work_space.codes
        with self._lock:
            count = entries.list_legal(self._states, _work_space.lists, codes)
        return self._ruleset.notation.names_of(codes[:count].tolist())

    def _why_illegal(self, step: str, code: int | None) -> str:
        wording = self._ruleset.wording
        if self.outcome:
            return f"the game is over. {status_of(self)}"
        if code is None:
            return wording.no_such_cell(step)
        if step != "swap":
            name = self._ruleset.notation.name_of(code)
            return wording.why_illegal_at(position_record_of(self), view_of(self), name)
        if self._has_pie_rule:
            return wording.late_swap
        return "this game is played without the pie rule, so there is no swap"

    # Looking.

    @property
    def spec(self) -> str:
        """The complete spec, which rebuilds this very board with no random numbers."""
        return self._spec

    @property
    def colors(self) -> tuple[str, str]:
        """The two colours, the starter's first."""
        return self._ruleset.info.colors

    @property
    def board(self) -> Board:
        """The cells, their neighbours, their numbers and their places."""
        return self._ruleset.board_at(lambda: view_of(self))

    @property
    def steps(self) -> list[str]:
        """The steps so far."""
        with self._lock:
            return [played.step for played in self._history]

    @property
    def turns(self) -> list[list[str]]:
        """The steps so far, grouped into turns. The last turn may still be open."""
        return [[played.step for played in turn] for turn in self._history_by_turns()]

    def _history_by_turns(self) -> list[list[_PlayedStep]]:
        with self._lock:
            turns = itertools.groupby(self._history, key=lambda played: played.player)
            return [list(turn) for _, turn in turns]

    @property
    def stones(self) -> dict[str, str]:
        """The colour on each occupied cell, in the order that they were placed."""
        with self._lock:
            held = self._held()
            steps = self.steps
        placed = [cell for cell, _ in self._setup.stones] if self._setup else []
        placed += self._ruleset.notation.cells_of(steps)
        ordered: dict[str, str] = {}
        for cell in placed:
            if cell in held:
                # A cell that was emptied and filled again counts from its later stone.
                ordered.pop(cell, None)
                ordered[cell] = held[cell]
        # Last come any stones that the rules placed by themselves.
        return ordered | held

    def _held(self) -> dict[str, str]:
        """The colour on each occupied cell, as the compiled state has it."""
        # Looking must not leave a game from `start_of` holding a state.
        states = self._states if "_states" in vars(self) else self._first_state()
        codes = _work_space.codes
        held: dict[str, str] = {}
        for index, color in enumerate(self.colors):
            count = entries.list_held(states, _work_space.lists, index, codes)
            held |= dict.fromkeys(self._ruleset.notation.names_of(codes[:count].tolist()), color)
        return held

    @property
    def to_move(self) -> str | None:
        """The colour to move, or None once the game is over."""
        position = self._position
        return self.colors[position[_COLOR]] if position[_RESULT] == _ONGOING_BYTE else None

    @property
    def player_to_move(self) -> int | None:
        """0 for whoever made the first turn, 1 for the other, or None once the game is over."""
        position = self._position
        return _player_in(position) if position[_RESULT] == _ONGOING_BYTE else None

    @property
    def player_colors(self) -> tuple[str, str]:
        """The colours that players 0 and 1 hold now."""
        first, second = self.colors
        return (second, first) if self._position[_SWAPPED] else (first, second)

    @property
    def phase(self) -> str:
        """`play`, `over`, or one of the game's own, which its rules page names."""
        return phase_of(self).name

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
        position = self._position
        result = position[_RESULT]
        if result == _ONGOING_BYTE:
            return None
        reason = self._ruleset.reasons[position[_REASON]].name
        if result >= DRAWN:
            return Outcome(winner=None, player=None, reason=reason)
        # Any lower result is the number of the winning colour.
        player = result ^ position[_SWAPPED]
        return Outcome(winner=self.colors[result], player=player, reason=reason)

    @property
    def key(self) -> int:
        """A 64-bit hash of the stones, the mover and the state of the turn, for one spec."""
        with self._lock:
            return (entries.key_of(self._states) ^ self._position[_SWAPPED]) & _KEY_MASK

    # As numbers, the way that the learning environments give them.

    @property
    def actions(self) -> tuple[str, ...]:
        """The step that each action stands for."""
        return encoding_of(self._ruleset).steps

    @property
    def coordinates(self) -> Mapping[str, tuple[int, int]]:
        """Each cell's row and column in an observation."""
        return encoding_of(self._ruleset).coordinates

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The ways to turn the board under which the game plays alike. The first does nothing."""
        return encoding_of(self._ruleset).symmetries

    def observation(
        self, player: int | None = None, *, player_plane: bool = False
    ) -> NDArray[np.int8]:
        """The planes that a player sees, by default the one to move.

        With `player_plane`, a last plane holds that player's number.
        """
        game = on_a_fixed_board(self)
        with game._lock:
            if player is None:
                observer = _player_in(game._position)
            else:
                observer = whole_number("player", player, 0, 1)
            encoding = encoding_of(game._ruleset)
            return encoding.observe(
                game._states, _work_space.lists, observer, player_plane=player_plane
            )

    def action_mask(self) -> NDArray[np.bool_]:
        """Which of the `actions` are legal."""
        game = on_a_fixed_board(self)
        codes = _work_space.codes
        with game._lock:
            count = entries.list_legal(game._states, _work_space.lists, codes)
        return encoding_of(game._ruleset).mask_of(codes[:count])

    # Copying and showing.

    def copy(self) -> Self:
        """An independent game with the same history."""
        other = object.__new__(type(self))
        with self._lock:
            vars(other).update(vars(self))
            other._history = self._history.copy()
            other._lock = threading.RLock()
            if "_states" in vars(other):
                other._states = duplicate(self._states)
                # That cached view points into this game's state, so the copy must make its own.
                vars(other).pop("_live_position", None)
        return other

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds names and not compiled state, so that it opens in later releases."""
        start: dict[str, Any] = {}
        if self._setup:
            start = {"setup": self._setup.by_color(self.colors), "to_move": self._setup.to_move}
        return {"format": 1, "spec": self.spec, "start": start, "steps": self.steps}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Game.__init__(self, state["spec"], **state["start"])
        for step in state["steps"]:
            self.play(step)

    def __repr__(self) -> str:
        steps = counted(len(self._history), "step")
        return f"<Game {self.spec!r} after {steps}. {status_of(self)}>"

    def __str__(self) -> str:
        with self._lock:
            scene = scene_of(self)
            captions = [scene.legend, view_of(self).note, status_of(self)]
        return "\n".join([text.plain(scene), "", *(caption for caption in captions if caption)])

    def _repr_svg_(self) -> str:
        with self._lock:
            return svg.render(scene_of(self), f"{self._ruleset.info.title}. {status_of(self)}")


# Pickles name the class by its public path, which stays when modules move.
Game.__module__ = "linkboard"


# The rest of the package reaches inside a game through the functions below. They are not methods,
# because every method of `Game` is public.


# The inside of a game.


def ruleset_of(game: Game) -> Ruleset:
    """The game's rules. A public function calls this first, to refuse anything but a `Game`."""
    if not isinstance(game, Game):
        raise BadSpec(f"expected a Game, such as Game('mirador'), not {quoted(game)}")
    return game._ruleset


def setup_of(game: Game) -> Setup | None:
    """The position that the game was set up with, if any."""
    return game._setup


def position_record_of(game: Game) -> Any:
    """The part of the compiled state that steps change. It cannot be written to."""
    return np.frombuffer(game._position, dtype_of(game._ruleset.position_type))[0]


def states_of(game: Game) -> Records[State]:
    """A copy of the compiled state, for a search to work on."""
    with game._lock:
        return duplicate(game._states)


def live_states_of(game: Game) -> Records[State]:
    """The compiled state itself. Only a thread that has the game to itself may read it."""
    return game._states


# Other ways to make a game.


def game_with(ruleset: Ruleset, setup: object = None, to_move: object = None) -> Game:
    """A new game under rules that no spec leads to."""
    game = object.__new__(Game)
    game._begin(ruleset, setup, to_move)
    return game


def start_of(game: Game) -> Game:
    """A new game as this one began.

    The new game gets its ruleset and its state, which can take 650 kB, only when it is used. So
    each of a file's thousands of records can hold one.
    """
    start = object.__new__(type(game))
    start._spec = game._spec
    start._setup = game._setup
    start._history = []
    start._lock = threading.RLock()
    with game._lock:
        start._position = game._history[0].position_before if game._history else game._position
    return start


def with_other_to_move(game: Game) -> Game:
    """The position as a setup with the other colour to move, as if the mover had passed.

    Unlike a setup from the stones alone, it keeps all that the rules remember, such as captures.
    """
    other = game.copy()
    color = 1 - game._position[_COLOR]
    other._setup = Setup(tuple(game.stones.items()), game.colors[color])
    other._history = []
    state = other._states[0]
    state.color = color
    state.pie = PIE_OFF
    no_more_stones = np.empty((0, 2), np.int64)
    entries.set_up(other._states, no_more_stones)
    other._position = other._live_position.tobytes()
    return other


def snapshot_of(game: Game) -> Game:
    """A copy for a public function to work on, since another thread may play on meanwhile."""
    ruleset_of(game)  # This refuses anything but a game.
    return game.copy()


def on_a_fixed_board(game: Game) -> Game:
    """The game itself, or if it has no bounds the same game on the environments' board."""
    fixed = encoding_of(game._ruleset).ruleset
    if fixed is game._ruleset or fixed.spec == game._spec:
        return game
    state = game.__getstate__()
    try:
        bounded = game_with(fixed, **state["start"])
        for step in state["steps"]:
            bounded.play(step)
    except LinkboardError as refusal:
        raise LinkboardError(f"as numbers this game is {fixed.spec}, and there {refusal}") from None
    return bounded


# Turns and players.


def phase_of(game: Game) -> Phase:
    """The stage that the game is at."""
    position = game._position
    if position[_RESULT] != _ONGOING_BYTE:
        return _OVER
    return game._ruleset.phases[position[_PHASE]]


def movers_of(game: Game) -> list[int]:
    """The player who made each turn."""
    return [turn[0].player for turn in game._history_by_turns()]


def colors_of_turns(game: Game) -> list[str]:
    """The colour that was to move at the start of each turn."""
    return [game.colors[turn[0].color] for turn in game._history_by_turns()]


def turn_is_open(game: Game) -> bool:
    """Whether the player to move has already taken a step of this turn."""
    return bool(game._history) and game._history[-1].player == game.player_to_move


def returns_of(game: Game) -> list[float]:
    """Each player's reward: 1 for the winner and −1 for the loser, or else 0 for both."""
    outcome = game.outcome
    if outcome is None or outcome.player is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if outcome.player == 0 else [-1.0, 1.0]


# A game in words and pictures.


def describe_outcome(outcome: Outcome, ruleset: Ruleset) -> str:
    """Such as `Blue wins by resignation.` For a result on the board, `status_of` may say more."""
    if outcome.reason == "limit":
        return "Stopped at the limit on a game's length, with no winner."
    phrases = {"time": "on time"} | {reason.name: reason.phrase for reason in ruleset.reasons}
    phrase = phrases.get(outcome.reason, f"by {outcome.reason}")
    if outcome.winner:
        return f"{outcome.winner.title()} wins {phrase}."
    return "Drawn." if outcome.reason == "draw" else f"Drawn {phrase}."


def names_in(game: Game, names: Iterable[str]) -> list[str]:
    """What to call each player: their name unless that is empty, or else their colour or seat."""
    unnamed = _SEATS if phase_of(game).is_bidding else map(str.title, game.player_colors)
    return [name or otherwise for name, otherwise in zip(names, unnamed, strict=True)]


def status_of(game: Game) -> str:
    """Whose turn it is, or how the game ended and what decided it."""
    with game._lock:
        outcome = game.outcome
        if outcome:
            explanation = game._ruleset.wording.explain_outcome(lambda: view_of(game))
            return explanation or describe_outcome(outcome, game._ruleset)
        phase = phase_of(game)
        position = game._position
    if phase.is_bidding:
        return f"{_SEATS[_player_in(position)]} to {phase.verb}."
    return f"{game.colors[position[_COLOR]].title()} to {phase.verb}."


def _last_placed(ruleset: Ruleset, turns: list[list[str]]) -> list[str]:
    """The cells of the latest turn that placed any stone."""
    for turn in reversed(turns):
        if cells := ruleset.notation.cells_of(turn):
            return cells
    return []


def view_of(game: Game) -> View:
    """The position as plain data."""
    ruleset = game._ruleset
    with game._lock:
        turns = game.turns
        stones = game.stones
        outcome = game.outcome
        position = position_record_of(game)
        last_turn = turns[-1] if turns else []
        return View(
            stones=stones,
            to_move=game.to_move,
            phase=game.phase,
            legal=game.legal_moves(),
            last=[cell for cell in _last_placed(ruleset, turns) if cell in stones],
            open_turn=last_turn if turn_is_open(game) else [],
            outcome=outcome,
            last_turn=last_turn,
            winning=ruleset.picture.winning_cells(position) if outcome else (),
            note=ruleset.wording.note_on(position),
            marks=ruleset.picture.marks_on(position),
        )


def scene_of(game: Game, overlays: Collection[str] = ()) -> Scene:
    """The picture of the position. Every game's button for the pie rule is added here."""
    view = replace(view_of(game), overlays=overlays)
    scene = game._ruleset.picture.draw(view)
    may_swap = "swap" in view.legal
    if game._has_pie_rule:
        scene.actions.insert(0, Action("swap", "Swap", offered=may_swap))
    if may_swap:
        scene.prompt = f"By the pie rule you may swap, and take over {game.colors[0].title()}."
    return scene


def still_scene_of(game: Game, overlays: Collection[str] = ()) -> Scene:
    """The picture for someone who is not playing: the whole board, with no step on offer."""
    return game._ruleset.picture.draw_still(replace(view_of(game), overlays=overlays))
