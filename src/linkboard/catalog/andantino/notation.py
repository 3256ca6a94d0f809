"""The names and codes of Andantino's tiles. A tile is named `q,r`, counted from the first."""

import functools
import re
from collections.abc import Iterable

from linkboard.catalog.andantino.field import ORIGIN, REACH, STRIDE
from linkboard.catalog.notation import Notation
from linkboard.catalog.words import WORDS
from linkboard.core.hexes import Axial, distance

TILE_NAME = re.compile(r"-?[0-9]{1,4},-?[0-9]{1,4}")
_TYPED_TILE = r"-?[0-9]+[ ]*,[ ]*-?[0-9]+"


def name_at(place: Axial) -> str:
    """The name of a place, such as `1,-1`."""
    q, r = place
    return f"{q},{r}"


def place_of(name: str) -> Axial:
    """The place that a well-formed name stands for."""
    q, r = name.split(",")
    return int(q), int(r)


def code_at(place: Axial) -> int:
    """The code of the step that lays a tile at a place."""
    q, r = place
    return ORIGIN + q + r * STRIDE


def hexagon_places(side: int) -> list[Axial]:
    """The places of a hexagonal board round the first tile, in reading order."""
    span = range(1 - side, side)
    return [(q, r) for r in span for q in span if distance((q, r)) < side]


@functools.lru_cache(maxsize=4096)
def _name_of_code(code: int) -> str:
    if code < 0:
        return WORDS[-1 - code]
    row, column = divmod(code, STRIDE)
    return name_at((column - REACH, row - REACH))


class AndantinoNotation(Notation):
    """A field with no bounds has too many places to list, so codes and names are worked out."""

    typed_step = rf"\({_TYPED_TILE}\)|{_TYPED_TILE}|{Notation.typed_step}"

    def __init__(self, size: int) -> None:
        """`size` is the side of the board, or 0 if there is none."""
        super().__init__({name_at(place): code_at(place) for place in hexagon_places(size)})
        self._reach = size or REACH

    def code_of(self, step: str) -> int | None:
        if not TILE_NAME.fullmatch(step):
            return super().code_of(step)
        place = place_of(step)
        return code_at(place) if distance(place) < self._reach else None

    def name_of(self, code: int) -> str:
        return _name_of_code(code)

    def names_of(self, codes: Iterable[int]) -> list[str]:
        return list(map(_name_of_code, codes))

    def split_turn(self, turn: str) -> list[str]:
        """A comma is part of a tile's name, so only spaces part the steps."""
        return re.sub(r"\s*,\s*", ",", turn).split()
