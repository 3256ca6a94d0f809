"""The Python side of a game: its options, its board, and the compiled state that it starts from.

A ruleset reaches everything else about its game through eight parts. Each part's base class lies in
the file of that name beside this one. A game replaces only the parts whose defaults do not suit it.

    notation     the names and codes of steps       for `Game` and records
    wording      goals, refusals and results        for `Game`, the app and paper
    commentary   what a turn does, and threatens    for the coach
    picture      a position as a `Scene`            for the app, the terminal and pictures
    evaluation   the network and its weights        for the engine and training
    solving      endings and exact short cuts       for the solver
    symmetry     ways to turn the board             for proofs, studies and observations
    painter      other boards to try                for the lab
"""

import functools
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

import numpy as np

from linkboard.boards.geometry import Geometry
from linkboard.catalog.commentary import Commentary
from linkboard.catalog.evaluation import BoardEvaluation, Evaluation
from linkboard.catalog.notation import BoardNotation, Notation
from linkboard.catalog.painter import Painter
from linkboard.catalog.picture import BoardPicture, Picture
from linkboard.catalog.solving import Solving
from linkboard.catalog.symmetry import BoardSymmetries, Symmetries
from linkboard.catalog.wording import Wording
from linkboard.core.spec import GameInfo, write_spec
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import Board, View
from linkboard.native import entries
from linkboard.native.rule_hooks import NO_STEP, ONGOING, PIE_COMING, PIE_OFF, PLAY, Position, State
from linkboard.native.structs import Records, allocate


class Reason(NamedTuple):
    """A way for a game to end."""

    name: str
    """What `Outcome.reason` and records call it."""
    phrase: str
    """The words that follow "Black wins"."""
    label: str = ""
    """What a study's report calls it, if the report should show it."""


COMMON_REASONS = (
    Reason("draw", "by draw"),
    Reason("limit", "at the limit", label="cut short"),
)
"""The reasons for `BY_DRAW` and `BY_LIMIT`, with which every game's reasons start."""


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
    """The rules narrow the mover's choice, so a step here does not show what a player prefers."""
    if_lost: Verdict | None = None
    """The phase's own words for the mover's proven loss. Give `if_won` with it."""
    if_won: Verdict | None = None

    @property
    def is_bidding(self) -> bool:
        """Whether nobody has a colour yet."""
        return self.accept is not None


class Ruleset(ABC):
    """One game with all of its options fixed. It never changes, so games share it.

    A subclass sets its parts in `__init__`. Each part is handed the little that it needs.
    """

    # What every game gives.

    info: ClassVar[GameInfo]
    position_type: ClassVar[type[Position]]
    state_type: ClassVar[type[State]]
    notation: Notation
    wording: Wording
    picture: Picture
    evaluation: Evaluation

    # What a game may change.

    commentary: Commentary = Commentary()
    solving: Solving = Solving()
    symmetry: Symmetries = Symmetries()
    painter: Painter = Painter()
    traits: Traits = Traits()
    tuning: Tuning = Tuning()
    reasons: Sequence[Reason] = COMMON_REASONS
    """The ways for the game to end, indexed by `state.reason`."""
    phases: Mapping[int, Phase] = MappingProxyType({PLAY: Phase("play")})
    """The stages of the game, by `state.phase`."""
    step_limit: int | None = None
    """After how many steps a game ends, if its rules might let it go on for ever."""
    position_is_whole: ClassVar[bool] = True
    """False if the rules implement `unwind`. A saved position then serves only to go back to."""
    has_history: bool = False
    """Whether play depends on earlier positions, which the state keeps outside its position."""
    own_planes: int = 0
    """How many planes the game's `describe_more` adds to an observation."""
    abstract_play_options: Sequence[Mapping[str, str]] = ({},)
    """Abstract Play's rules where they differ from our defaults, in the order to try them."""
    always_in_spec: ClassVar[Collection[str]] = ("size", "swap")
    """The options that a spec states even at their defaults. Never add a new option here.

    Records, run folders and the names of proofs hold specs, so the spec of a game that could be
    played before must not change. Any other option is therefore left out of a spec while it has
    its default. That default must mean the game as it was without the option, and never change.
    """

    def __init__(self, options: Mapping[str, str]) -> None:
        self.options = options
        """Every option's value, with the defaults filled in."""
        self.spec = self.spec_with(options)

    # Options and specs.

    @classmethod
    def complete(cls, given: Mapping[str, str]) -> dict[str, str]:
        """All the options, with defaults filled in and chance resolved. Refuses contradictions."""
        defaults = {option.name: option.default for option in cls.info.options if option.default}
        return {**defaults, **given}

    @classmethod
    def stated_options(cls, options: Mapping[str, str]) -> dict[str, str]:
        """Those of these options that a spec states. `always_in_spec` explains the rest."""
        defaults = {option.name: option.default for option in cls.info.options}
        return {
            name: value
            for name, value in options.items()
            if name in cls.always_in_spec or value != defaults.get(name)
        }

    @classmethod
    def spec_with(cls, options: Mapping[str, str]) -> str:
        """The spec of this game with these options."""
        return write_spec(cls.info, cls.stated_options(options))

    @property
    def settings(self) -> Mapping[str, str]:
        """The options as someone would choose them from menus to get this game."""
        return self.stated_options(self.options)

    @classmethod
    def fix_board(cls, given: Mapping[str, str]) -> Mapping[str, str]:
        """The options, with any more that it takes to mean one board of fixed size."""
        return given

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        """The options for one board of self-play.

        A game may vary those that are not given, so that one set of weights serves many boards.
        """
        return given

    # The board.

    @property
    @abstractmethod
    def board(self) -> Board:
        """The cells, their neighbours and their numbers."""

    def board_at(self, get_view: Callable[[], View]) -> Board:
        """The board as it stands. Only a board without bounds needs the view of the position."""
        return self.board

    def observed_value(self, cell: str) -> int:
        """What stands for a cell in an observation's plane of the board."""
        return self.board.numbers.get(cell, 1)

    # Compiled states.

    @abstractmethod
    def prepare(self, state: Any) -> None:
        """Fill a zeroed state with the board's tables, the options and the empty board."""

    def empty_board(self) -> Records[Any]:
        """A new state, as `prepare` leaves it."""
        states = allocate(self.state_type)
        state = states[0]
        state.result = ONGOING
        state.last_step = NO_STEP
        state.pie = PIE_COMING if self.options["swap"] == "on" else PIE_OFF
        self.prepare(state)
        return states

    def begin(self, states: Records[Any]) -> None:  # noqa: B027 (most games have nothing to do)
        """Turn the empty board into the first position, if they differ."""

    @functools.cached_property
    def start(self) -> Records[State]:
        """The starting state. It is shared, so it must be copied before it is played on."""
        states = self.empty_board()
        self.begin(states)
        return states

    def setup_fault(self, stones: Mapping[str, str]) -> str | None:
        """Why these stones, which are on real and distinct cells, cannot stand together."""
        return None

    def set_up(self, stones: Mapping[str, str], to_move: str) -> Records[Any]:
        """A new state with stones that have no `setup_fault`, at the start of an ordinary turn."""
        colors = self.info.colors
        states = self.empty_board()
        state = states[0]
        state.color = colors.index(to_move)
        state.pie = PIE_OFF
        state.phase = PLAY
        placed = sorted(
            (self.notation.code_of(cell), colors.index(color)) for cell, color in stones.items()
        )
        entries.set_up(states, np.array(placed, np.int64).reshape(-1, 2))
        return states

    def twin(self) -> "Ruleset | None":
        """The same rules uncompiled if these are compiled, and the reverse, if they allow that."""
        return None

    # Bidding for the colours.

    def chooses_colors(self, step: str) -> bool:
        """Whether a step decides who holds which colour, and so is made as neither colour."""
        return step == "swap" or any(step == phase.accept for phase in self.phases.values())

    def is_offer(self, step: str) -> bool:
        """Whether the engine should weigh a step as an offer that the other player may accept."""
        return True


class RulesetOnBoard(Ruleset):
    """A game on one of the common boards, which supplies every part that it needs but `wording`."""

    def __init__(self, options: Mapping[str, str], geometry: Geometry) -> None:
        super().__init__(options)
        self.geometry = geometry
        self.notation = BoardNotation(geometry)
        self.picture = BoardPicture(geometry, self.info.colors)
        self.evaluation = BoardEvaluation(self.info.name, geometry)
        self.symmetry = BoardSymmetries(geometry)

    @functools.cached_property
    def board(self) -> Board:
        return self.geometry.board
