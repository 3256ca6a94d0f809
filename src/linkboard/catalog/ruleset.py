"""The Python side of a game: its board, its names for steps, its messages and its picture."""

import functools
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

import numpy as np

from linkboard.boards.geometry import Geometry, Permutation
from linkboard.boards.hexagonal import Hexagons
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.scene import Scene
from linkboard.core.spec import GameInfo, write_spec
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import Board, View
from linkboard.learning import side_fills
from linkboard.learning.board_graph import BoardTables
from linkboard.learning.board_tables import fill_board_tables
from linkboard.learning.features import FeatureLayout
from linkboard.learning.weights import COST_FILES, FILE_NAME, Weights, fitted, read_weights
from linkboard.native import entries
from linkboard.native.advice import Evaluator
from linkboard.native.facts import Zones
from linkboard.native.rule_hooks import NO_STEP, ONGOING, PIE_COMING, PIE_OFF, PLAY, Position, State
from linkboard.native.structs import Records, allocate, duplicate


class ExactLine(NamedTuple):
    """The winning colour under perfect play, and steps that start with the mover's best."""

    winner: int
    codes: list[int]


class Reason(NamedTuple):
    """A way for a game to end. `phrase` follows "Black wins", and a study shows any `label`."""

    name: str
    phrase: str
    label: str = ""


COMMON_REASONS = (Reason("draw", "by draw"), Reason("limit", "at the limit", "cut short"))
"""Those of `BY_DRAW` and `BY_LIMIT`, with which every game's reasons start."""


class Verdict(NamedTuple):
    """What a proven result means: as a clause of a sentence, and as a caption in the app."""

    clause: str
    caption: str


@dataclass(frozen=True)
class Phase:
    """A stage of a game, and what the general layers need to know about it."""

    name: str
    verb: str = "move"
    """As in "Black to move"."""
    accept: str | None = None
    """While the colours are being bid for, the word with which the mover accepts the offer."""
    is_settled: bool = False
    """The result is certain, and is only being played out."""
    is_prescribed: bool = False
    """The rules narrow the mover's choice, so it shows no preference."""
    if_lost: Verdict | None = None
    if_won: Verdict | None = None
    """Both or neither: the words for the mover's proven loss or win."""

    @property
    def is_bidding(self) -> bool:
        """Whether nobody has a colour yet."""
        return self.accept is not None


class Ruleset(ABC):
    """One game with all of its options fixed. It never changes, so games share it."""

    info: ClassVar[GameInfo]
    position_type: ClassVar[type[Position]]
    state_type: ClassVar[type[State]]
    evaluator_type: ClassVar[type[Evaluator]] = Evaluator
    zones_type: ClassVar[type[Zones]] = Zones
    features: ClassVar[FeatureLayout]
    """How many features its `describe` can give a network."""
    layers: ClassVar[int] = 5
    """How deep a new network for it is."""
    learns_endings: ClassVar[bool] = False
    """Whether it implements `mark_deciding`, for which self-play must finish every game."""
    is_unfamiliar: bool = False
    """Whether the engine, as shipped, has learnt from no board like this one."""
    words: tuple[str, ...] = ("swap",)
    """The steps that are not cells, with `swap` first. Word i has the code -1 - i."""
    reasons: Sequence[Reason] = COMMON_REASONS
    """By `state.reason`. It is read afresh at each use, so it may grow."""
    phases: Mapping[int, Phase] = MappingProxyType({PLAY: Phase("play")})
    """By `state.phase`."""
    late_swap: str = "swap is only allowed as the whole second turn"
    """Why `swap` is refused, in a game that has the pie rule."""
    abstract_play_options: Sequence[Mapping[str, str]] = ({},)
    """That site's rules where they differ from our defaults, in the order to try them."""
    traits: Traits = Traits()
    tuning: Tuning = Tuning()
    mirrored_cells: Mapping[str, str] = MappingProxyType({})
    """For each cell, the one that serves the other colour alike, if the board has such a mirror."""
    diagram_rows: Sequence[Sequence[str]] = ()
    """The cells by rows from the top, if a text diagram can show the board."""
    typed_step: ClassVar[str] = r"\w+(?:[ ]*\+[ ]*\w+)?|\*"
    """A regular expression for one step in a typed list."""
    overlays: ClassVar[Mapping[str, str]] = {}
    """The names of what `draw` can add to the picture, each with its label."""
    position_is_whole: ClassVar[bool] = True
    """False if the rules implement `unwind`, so that a position can only be gone back to."""
    own_planes: int = 0
    """How many planes `describe_more` adds to an observation."""
    canvas: Hexagons | None = None
    """If a designer may paint the board, every place for a cell, numbered 0 where it has none."""
    sample: ClassVar[tuple[str, str] | None] = None
    """A spec and the steps of a game in progress, from which its `sample.svg` is drawn."""

    def __init__(self, options: Mapping[str, str]) -> None:
        self.options = options
        self.spec = self.spec_with(options)
        self.notation = self
        self.wording = self
        self.picture = self
        self.evaluation = self
        self.solving = self
        self.symmetry = self
        self.painter = self

    @classmethod
    def spec_with(cls, options: Mapping[str, str]) -> str:
        """The spec of this game with these options."""
        return write_spec(cls.info, options)

    @classmethod
    def complete(cls, given: Mapping[str, str]) -> dict[str, str]:
        """All the options, with defaults filled in and chance resolved. Refuses contradictions."""
        return {
            option.name: option.default for option in cls.info.options if option.default
        } | dict(given)

    @classmethod
    def fix_board(cls, given: Mapping[str, str]) -> Mapping[str, str]:
        """The options, with any more that it takes to mean one board of fixed size."""
        return given

    @property
    def plane_places(self) -> Mapping[str, tuple[int, int]]:
        """Each cell's column and row in an observation. By default the cells stand in one row."""
        return {cell: (index, 0) for index, cell in enumerate(self.board.cells)}

    @property
    @abstractmethod
    def board(self) -> Board:
        """The cells. Unless `cell_codes` says otherwise, a cell's code is its index here."""

    @abstractmethod
    def prepare(self, state: Any) -> None:
        """Fill a zeroed state with the board's tables and the starting position."""

    @abstractmethod
    def draw(self, view: View) -> Scene:
        """The picture of a position."""

    def draw_still(self, view: View) -> Scene:
        """The picture for someone who is not playing: the whole board, with no step on offer."""
        return self.draw(replace(view, to_move=None, phase="play", legal=(), open_turn=()))

    def draw_flat(self, view: View) -> Scene:
        """The still picture, with every cell in sight, so that it can be written on."""
        return self.draw_still(view)

    @property
    @abstractmethod
    def goals(self) -> tuple[str, str]:
        """What each colour must do to win, to follow the words "Black must"."""

    @property
    @abstractmethod
    def brief_rules(self) -> str:
        """Enough to play on paper with these options, in a few lines, without the pie rule."""

    @property
    def board_name(self) -> str:
        """In a game with many boards, which this is, to follow the word "on"."""
        return ""

    @property
    def board_credit(self) -> str:
        """In such a game, a sentence on where this board comes from."""
        return ""

    @property
    def step_limit(self) -> int | None:
        """After how many steps a game is cut short, if its rules might let it go on for ever."""
        return None

    @property
    def settings(self) -> Mapping[str, str]:
        """The options as someone would choose them to get this game."""
        return self.options

    def board_at(self, look: Callable[[], View]) -> Board:
        """The board as it stands. Only a board without bounds needs to `look` at the position."""
        return self.board

    @functools.cached_property
    def start(self) -> Records[State]:
        """The starting state, to be copied."""
        states = self.empty_board()
        self.begin(states)
        return states

    def begin(self, states: Records[Any]) -> None:  # noqa: B027
        """Turn the empty board into the first position, if they differ."""

    def empty_board(self) -> Records[Any]:
        """A new state, as `prepare` leaves it."""
        states = allocate(self.state_type)
        state = states[0]
        state.result, state.last_step = ONGOING, NO_STEP
        state.pie = PIE_COMING if self.options["swap"] == "on" else PIE_OFF
        self.prepare(state)
        return states

    @abstractmethod
    def prepare_evaluator(self, evaluator: Any, weights: Weights | None) -> None:
        """Fill a zeroed evaluator with its tables, and with the weights if its hooks read them."""

    def evaluator_for(self, weights: Weights | None) -> Records[Evaluator]:
        """A new evaluator."""
        evaluators = allocate(self.evaluator_type)
        self.prepare_evaluator(evaluators[0], weights)
        return evaluators

    @functools.cached_property
    def evaluator(self) -> Records[Evaluator]:
        """The evaluator for the shipped `weights`, to be copied."""
        return self.evaluator_for(self.weights)

    def own_evaluator(self, weights: Weights | None) -> Records[Evaluator]:
        """One search's evaluator. Copying the shipped one is quicker than making it again."""
        return duplicate(self.evaluator) if weights is self.weights else self.evaluator_for(weights)

    def _shipped(self, file: str) -> Weights | None:
        weights = _shipped_weights(self.info.name, file)
        return weights and self.check_weights(weights)

    @property
    def weights(self) -> Weights | None:
        """The shipped weights, if there are any that serve these options."""
        return self._shipped(FILE_NAME)

    @property
    def cost_weights(self) -> tuple[Weights, Weights] | None:
        """Networks that foresee a proof's size, with the attacker to move and with the defender."""
        attack, defence = map(self._shipped, COST_FILES)
        return (attack, defence) if attack and defence else None

    @property
    def weights_name(self) -> str:
        """What a file of weights calls this game, whatever its options."""
        return self.spec_with({}).rstrip(":")

    def is_named(self, name: str) -> bool:
        """Whether a file of weights means this game by a name."""
        return name == self.weights_name

    def check_weights(self, weights: Weights) -> Weights:
        """The weights, if they were learnt for these rules. Compiled code trusts their shape."""
        if not self.is_named(weights.game):
            raise LinkboardError(
                f"these weights were learnt for {quoted(weights.game)}, not {self.weights_name}"
            )
        return fitted(weights, self.features, self.layers, self.weights_name)

    def judging_weights(self, own: Weights | None) -> Weights | None:
        """Those that the engine judges by: a user's `own`, or the shipped. None means playouts."""
        weights = self.check_weights(own) if own else self.weights
        return weights if weights and weights.tables else None

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        """Those of one board for self-play. What is not given may vary, so that weights travel."""
        return given

    def set_up(self, stones: Mapping[str, str], to_move: str) -> Records[Any]:
        """A new state with stones that have been checked, at the start of an ordinary turn."""
        states = self.empty_board()
        state, colors = states[0], self.info.colors
        state.color, state.pie, state.phase = colors.index(to_move), PIE_OFF, PLAY
        placed = sorted((self.code_of(cell), colors.index(color)) for cell, color in stones.items())
        entries.set_up(states, np.array(placed, np.int64).reshape(-1, 2))
        return states

    def cell_codes(self) -> dict[str, int]:
        """The code of each step that is not a bare word."""
        return {cell: code for code, cell in enumerate(self.board.cells)}

    @functools.cached_property
    def _codes(self) -> dict[str, int]:
        return self.cell_codes() | {word: -1 - index for index, word in enumerate(self.words)}

    @functools.cached_property
    def _names(self) -> dict[int, str]:
        return {code: name for name, code in self._codes.items()}

    def code_of(self, step: str) -> int | None:
        """The code of a step written in lower case, or None if no position has such a step."""
        return self._codes.get(step)

    def names_of(self, codes: Iterable[int]) -> list[str]:
        """The steps with these codes."""
        return list(map(self._names.__getitem__, codes))

    def cell_of(self, step: str) -> str | None:
        """Where a step puts a stone, if it does."""
        return None if step in self.words else step

    def turned(self, image: Permutation, step: str) -> str:
        """The same step on the board as a symmetry turns it."""
        cell = self.cell_of(step)
        return step.replace(cell, image[cell]) if cell else step

    def chooses_colors(self, step: str) -> bool:
        """Whether a step decides who holds which colour, and so is made as neither."""
        return step == "swap" or any(step == phase.accept for phase in self.phases.values())

    def is_offer(self, step: str) -> bool:
        """Whether the engine should weigh a step as an offer that the other player may accept."""
        return True

    def split_turn(self, turn: str) -> list[str]:
        """The steps of a turn as it is written."""
        return turn.replace(",", " ").split()

    def no_such_cell(self, text: str) -> str:
        """The message for a name that is neither a cell nor a word."""
        cells = self.board.cells
        example = cells[len(cells) // 2]
        return f"{quoted(text)} is not a cell of this board; cells have names such as {example}"

    def why_illegal(self, view: View, step: str) -> str:
        """Why the rules refuse a step that has a code, in a game that is not over."""
        if step in view.stones:
            return f"{step} is already {view.stones[step].title()}'s"
        return f"{step} is not a move in {self.info.title} with these options"

    @property
    def has_endings(self) -> bool:
        """Whether `is_ending` is ever true. If not, play need not compile the proof search."""
        return type(self).is_ending is not Ruleset.is_ending

    def is_ending(self, state: Any) -> bool:
        """Whether the engine should first try to prove this position."""
        return False

    def exact_line(self, states: Records[Any]) -> ExactLine | None:
        """The rest of the game, if the game has a quick way of its own to work it out."""
        return None

    def stored_line(self, states: Records[Any]) -> ExactLine | None:
        """The best step from a table of solved positions."""
        return None

    def winning_cells(self, position: Any) -> list[str]:
        """The cells that decided a finished game, unless `draw` finds them for itself."""
        return []

    def explain_outcome(self, look: Callable[[], View]) -> str:
        """What decided a finished game, in sentences, if its `Reason` does not say enough."""
        return ""

    def note_on(self, position: Any) -> str:
        """What the stones do not show, unless `draw` works that out for itself."""
        return ""

    @property
    def symmetries(self) -> Sequence[Permutation]:
        """Ways to turn the board under which the whole game is claimed to play alike."""
        return ()

    @property
    def trusted_symmetries(self) -> Sequence[Permutation]:
        """The `symmetries`, unless they are a designer's claim that random games have refuted."""
        return self.symmetries

    def alike(self, cell: str) -> set[str]:
        """The cell, and those that the board's symmetries make just as good a first move."""
        return {cell, *(image[cell] for image in self.trusted_symmetries)}

    def twin(self) -> "Ruleset | None":
        """The same rules run the other way, compiled or not, if they are written to allow that."""
        return None

    def redesigned(self, seed: int) -> str | None:
        """The spec of another board to try in place of this one, if boards can be designed."""
        return None

    def painted(self, cells: Iterable[str], number: int) -> str | None:
        """The spec with these cells of the `canvas` renumbered, if it has one."""
        return None

    def setup_fault(self, stones: Mapping[str, str]) -> str | None:
        """What is wrong with a setup of real, distinct cells, if anything."""
        return None


class RulesetOnBoard(Ruleset):
    """A game on one of the common boards, which supplies its names, symmetries and picture."""

    evaluator_type: ClassVar[type[Evaluator]] = BoardTables
    features = side_fills.FEATURES

    def __init__(self, options: Mapping[str, str], geometry: Geometry) -> None:
        super().__init__(options)
        self.geometry, self.diagram_rows = geometry, geometry.rows

    def prepare_evaluator(self, evaluator: Any, weights: Weights | None) -> None:
        fill_board_tables(evaluator, self.geometry)

    @functools.cached_property
    def board(self) -> Board:
        return self.geometry.board

    @property
    def plane_places(self) -> Mapping[str, tuple[int, int]]:
        return self.geometry.places

    @property
    def symmetries(self) -> Sequence[Permutation]:
        return self.geometry.symmetries

    def draw(self, view: View) -> Scene:
        return self.geometry.draw(view, self.info.colors)

    def draw_flat(self, view: View) -> Scene:
        return self.geometry.draw_levels(view, self.info.colors) or self.draw_still(view)


@functools.cache
def _shipped_weights(name: str, file: str) -> Weights | None:
    path = Path(__file__).with_name(name) / file
    return read_weights(path) if path.exists() else None


def spoken_list(items: Sequence[str]) -> str:
    """Items as a sentence lists them: `a1, b2 and c3`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
