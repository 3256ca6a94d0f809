"""The pictures of many positions, stored so that what they share is stored once."""

from typing import TypeAlias

from linkboard.core.scene import XY, Scene, Symbol
from linkboard.draw import svg

Piece: TypeAlias = int | list[int]
"""A shape's number, or the start and the end of a run of shapes in an earlier frame."""


def _pieces_of(frame: list[int], earlier: list[int]) -> list[Piece]:
    place_of = {shape: place for place, shape in enumerate(earlier)}
    pieces: list[Piece] = []
    for shape in frame:
        place = place_of.get(shape)
        if place is None:
            pieces.append(shape)
        elif pieces and isinstance(run := pieces[-1], list) and run[1] == place:
            run[1] += 1
        else:
            pieces.append([place, place + 1])
    return pieces


class Film:
    """A frame for each position. A frame is its shapes' numbers, in the order of drawing."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._frames: list[list[int]] = []
        self._corners: set[XY] = set()
        self.key: dict[str, Symbol] = {}
        """The symbols that any frame explains, by their meanings."""

    def add(self, scene: Scene, parent: int | None) -> list[Piece]:
        """Add the next frame, and give it as pieces of the frame that has the number `parent`."""
        elements = map(svg.element, scene.shapes)
        frame = [self._numbers.setdefault(element, len(self._numbers)) for element in elements]
        self._frames.append(frame)
        left, top, width, height = scene.bounds
        self._corners |= {(left, top), (left + width, top + height)}
        self.key |= {symbol.meaning: symbol for symbol in scene.key}
        return _pieces_of(frame, [] if parent is None else self._frames[parent])

    @property
    def shapes(self) -> str:
        """Every distinct shape as SVG, in the order of their numbers."""
        return "".join(self._numbers)

    def fit(self, scene: Scene) -> None:
        """Give a scene the bounds that hold every frame, so that a growing field stands still."""
        scene.frame(self._corners, margin=0)
