"""The part of a ruleset that describes a position as a `Scene`, for `linkboard.draw` to render."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

from linkboard.boards.geometry import Geometry
from linkboard.core.marks import Mark
from linkboard.core.scene import Scene
from linkboard.core.view import View


class Sample(NamedTuple):
    """A game in progress: its spec, and its steps with spaces between them."""

    spec: str
    steps: str


class Picture(ABC):
    """How one game is drawn. A game that is not on a common board must give `draw`."""

    overlays: ClassVar[Mapping[str, str]] = {}
    """The names of the extras that `draw` can add on request, each with its label in the app."""
    sample: Sample | None = None
    """The position from which the game's `sample.svg` is drawn."""

    @abstractmethod
    def draw(self, view: View) -> Scene:
        """The picture of a position, for the player to move."""

    def draw_still(self, view: View) -> Scene:
        """The picture for someone who is not playing: the whole board, with no step on offer."""
        return self.draw(replace(view, to_move=None, phase="play", legal=(), open_turn=()))

    def draw_flat(self, view: View) -> Scene:
        """The still picture, with every cell in sight, so that it can be written on."""
        return self.draw_still(view)

    def winning_cells(self, position: Any) -> list[str]:
        """The cells that decided a finished game, unless `draw` finds them for itself."""
        return []

    def marks_on(self, position: Any) -> Sequence[Mark]:
        """What a designer's rules add to the picture of a position."""
        return ()


class BoardPicture(Picture):
    """The plain picture that a common board draws of itself."""

    def __init__(self, geometry: Geometry, colors: tuple[str, str]) -> None:
        self.geometry = geometry
        self.colors = colors

    def draw(self, view: View) -> Scene:
        return self.geometry.draw(view, self.colors)

    def draw_flat(self, view: View) -> Scene:
        return self.geometry.draw_levels(view, self.colors) or self.draw_still(view)
