"""Andantino's names for tiles, its board and its messages."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from linkboard.boards.geometry import Permutation
from linkboard.boards.hexagonal import Hexagons
from linkboard.catalog.andantino import INFO, OPENINGS, picture
from linkboard.catalog.andantino.advice import winning_cells
from linkboard.catalog.andantino.field import (
    GRID_SIZE,
    MAX_TILES,
    OFF_BOARD,
    ORIGIN,
    REACH,
    STRIDE,
    WRAP_DISTANCE,
    AndantinoPosition,
    AndantinoState,
)
from linkboard.catalog.andantino.names import name_of, place_of
from linkboard.catalog.andantino.network import FEATURES, Network, fill_network
from linkboard.catalog.ruleset import COMMON_REASONS, Reason, Ruleset
from linkboard.catalog.words import WORDS
from linkboard.core.errors import OptionConflict, quoted
from linkboard.core.graphs import groups
from linkboard.core.hexes import Axial, around, distance, neighbours_of
from linkboard.core.scene import Scene
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import Board, View
from linkboard.learning.weights import Weights
from linkboard.native import entries
from linkboard.native.rule_hooks import NO_STEP, StepList
from linkboard.native.structs import Records, allocate

_TILE_NAME = re.compile(r"-?[0-9]{1,4},-?[0-9]{1,4}")
_TYPED_TILE = r"-?[0-9]+[ ]*,[ ]*-?[0-9]+"
_TOURNAMENT_SIZE = "10"
_ENDING_CELLS, _SMALLEST_FOR_OPENING = 20, 6
_SETUP_REACH = REACH - MAX_TILES
# A line is read four cells past a tile, in both directions.
_WRAP_MARGIN = 16


def _code_at(place: Axial) -> int:
    return ORIGIN + place[0] + place[1] * STRIDE


@functools.lru_cache(maxsize=4096)
def _name_of_code(code: int) -> str:
    if code < 0:
        return WORDS[-1 - code]
    r, q = divmod(code, STRIDE)
    return name_of((q - REACH, r - REACH))


def _board_of(places: Iterable[Axial]) -> Board:
    named = {name_of(place): place for place in places}
    return Board(tuple(named), neighbours_of(named))


def _hexagon(side: int) -> list[Axial]:
    span = range(1 - side, side)
    return [(q, r) for r in span for q in span if distance((q, r)) < side]


class Andantino(Ruleset):
    """A tile is `q,r`, counted from the first."""

    info = INFO
    position_type = AndantinoPosition
    state_type = AndantinoState
    evaluator_type = Network
    features, layers = FEATURES, 0
    words = WORDS
    reasons = (
        *COMMON_REASONS,
        Reason("line", "with five in a line"),
        Reason("enclosure", "by enclosure"),
    )
    traits = Traits(deepens=True, foresees_wins=True)
    tuning = Tuning(alpha_beta=True, confidence=0.8, node_scale=10, opening_turns=7)
    typed_step = rf"\({_TYPED_TILE}\)|{_TYPED_TILE}|{Ruleset.typed_step}"
    overlays: ClassVar = {"threats": "Threats"}
    position_is_whole = False
    sample = ("andantino", "0,0 1,0 0,1 1,-1 -1,1 1,1 2,-1 0,-1 2,0 -1,0 0,2 -1,2 -2,1 1,-2 2,1")

    def __init__(self, options: Mapping[str, str]) -> None:
        super().__init__(options)
        self.size = int(options.get("size", 0))

    @classmethod
    def complete(cls, given: Mapping[str, str]) -> dict[str, str]:
        if given.keys() >= {"opening", "size"} and int(given["size"]) < _SMALLEST_FOR_OPENING:
            reason = f"a fair opening needs a board of side {_SMALLEST_FOR_OPENING} or more"
            raise OptionConflict(f"size={given['size']} cannot have an opening: {reason}", reason)
        return super().complete(given)

    @classmethod
    def fix_board(cls, given: Mapping[str, str]) -> Mapping[str, str]:
        return {"size": _TOURNAMENT_SIZE, **given}

    def cell_codes(self) -> dict[str, int]:
        return {cell: _code_at(place_of(cell)) for cell in self.board.cells}

    @functools.cached_property
    def board(self) -> Board:
        return _board_of(_hexagon(self.size))

    def board_at(self, look: Callable[[], View]) -> Board:
        """Without bounds, the board is the tiles and the cells open to the next one."""
        if self.size:
            return self.board
        view = look()
        return _board_of(map(place_of, [*view.stones, *filter(self.cell_of, view.legal)]))

    @property
    def plane_places(self) -> Mapping[str, tuple[int, int]]:
        return {cell: place_of(cell) for cell in self.board.cells}

    def prepare(self, state: AndantinoState) -> None:
        state.bounded = self.size > 0
        for place in _hexagon(self.size + 1) if self.size else ():
            if distance(place) == self.size:
                state.grid[_code_at(place) % GRID_SIZE] = OFF_BOARD

    def begin(self, states: Records[Any]) -> None:
        """An opening's tiles are nobody's turns, so any pie rule waits for the players' own."""
        state, pie = states[0], int(states[0].pie)
        for tile in OPENINGS.get(self.options.get("opening", ""), "").split():
            entries.try_step(states, allocate(StepList), _code_at(place_of(tile)))
        state.pie, state.last_step = pie, NO_STEP

    def prepare_evaluator(self, evaluator: Network, weights: Weights | None) -> None:
        fill_network(evaluator, weights)

    @property
    def has_endings(self) -> bool:
        return self.size > 0

    def is_ending(self, state: AndantinoState) -> bool:
        """Alpha-beta proves wins by itself. Only a draw, on a board that is filling, needs more."""
        return len(self.board.cells) - int(state.tile_count) <= _ENDING_CELLS

    def code_of(self, step: str) -> int | None:
        if not _TILE_NAME.fullmatch(step):
            return super().code_of(step) if step in self.words else None
        place = place_of(step)
        return _code_at(place) if distance(place) < (self.size or REACH) else None

    def names_of(self, codes: Iterable[int]) -> list[str]:
        return list(map(_name_of_code, codes))

    def split_turn(self, turn: str) -> list[str]:
        return re.sub(r"\s*,\s*", ",", turn).split()

    def no_such_cell(self, text: str) -> str:
        if _TILE_NAME.fullmatch(text):
            return f"{text} is off the board" if self.size else f"{text} is too far from 0,0"
        return f"{quoted(text)} is not a tile; write one as q,r, such as 1,-1"

    def why_illegal(self, view: View, step: str) -> str:
        if step in view.stones or self.cell_of(step) is None:
            return super().why_illegal(view, step)
        if not view.stones:
            return "the first tile is 0,0"
        if len(view.stones) == 1:
            return f"{step} does not touch the first tile"
        touches = any(name_of(near) in view.stones for near in around(place_of(step)))
        return f"{step} touches {'only one tile' if touches else 'no tile'}, and must touch two"

    def setup_fault(self, stones: Mapping[str, str]) -> str | None:
        places = [place_of(cell) for cell in stones]
        if len(places) > MAX_TILES:
            return f"a game has at most {MAX_TILES:,} tiles"
        if len(pieces := groups(places, around)) > 1:
            return f"the tiles must be one connected field, but {name_of(pieces[-1][0])} is apart"
        if any(distance(place) > _SETUP_REACH for place in places):
            return f"the tiles must lie within {_SETUP_REACH:,} cells of 0,0"
        axes = zip(*((q, r, q + r) for q, r in places), strict=True)
        width = max((max(axis) - min(axis) for axis in axes), default=0)
        widest = WRAP_DISTANCE - _WRAP_MARGIN - (MAX_TILES - len(places)) // 2
        if width > widest:
            return f"{len(places)} tiles may be at most {widest} cells apart, not {width}"
        return None

    def threats_of(self, view: View, color: str) -> list[str]:
        """Where a colour would win at once."""
        return [] if view.outcome else self.names_of(winning_cells(self.set_up(view.stones, color)))

    def explain_outcome(self, look: Callable[[], View]) -> str:
        view = look()
        assert view.outcome
        if view.outcome.reason == "limit":
            return f"Stopped at the limit of {MAX_TILES:,} tiles, with no winner."
        if view.winner is None:
            return "Drawn: the board is full, with no line of five and no tile enclosed."
        winner = view.winner.title()
        if view.outcome.reason == "line":
            length = len(picture.longest_line(set(map(place_of, view.cells_of(view.winner)))))
            return f"{winner} wins with {'five' if length == 5 else length} in a line."
        if view.last and (layer := view.stones[view.last[0]]) != view.winner:
            return (
                f"{winner} wins by enclosure: {layer.title()} laid a tile inside {winner}'s ring."
            )
        return ""

    @property
    def goals(self) -> tuple[str, str]:
        goal = "make five in a line, or close a ring round an enemy tile"
        return goal, goal

    @property
    def brief_rules(self) -> str:
        start = (
            "White moves first from the tiles shown. Every tile"
            if "opening" in self.options
            else "White lays the first tile on 0,0, and Black one beside it. Every later tile"
        )
        edge = (
            "The edge does not help to enclose. If no tile can be laid, it is a draw."
            if self.size
            else "The field has no edge, so add cells where you need them."
        )
        return (
            f"{start} must touch at least two others, of any colours. Win with five of your tiles "
            f"in a straight line, or by closing a ring round at least one enemy tile. {edge}"
        )

    @functools.cached_property
    def symmetries(self) -> Sequence[Permutation]:
        """Those of a bounded board. An opening's tiles have none."""
        is_bare = self.size and "opening" not in self.options
        return Hexagons(self.plane_places).symmetries if is_bare else ()

    def _threats_shown(self, view: View) -> dict[str, list[str]]:
        shown = self.info.colors if "threats" in view.overlays else ()
        return {color: self.threats_of(view, color) for color in shown}

    def draw(self, view: View) -> Scene:
        return picture.draw(self.size, view, self._threats_shown(view))

    def _draw_on(self, places: Iterable[Axial], view: View) -> Scene:
        return picture.draw_on(places, view, self._threats_shown(view))

    def draw_still(self, view: View) -> Scene:
        return self._draw_on(_hexagon(self.size) or picture.surroundings(view.stones), view)

    def draw_flat(self, view: View) -> Scene:
        """A game with no bounds that has yet to be played gets a page of cells to grow in."""
        if self.size or view.last:
            return self.draw_still(view)
        field = {*_hexagon(int(_TOURNAMENT_SIZE)), *picture.surroundings(view.stones)}
        return self._draw_on(sorted(field), view)


RULESET = Andantino
