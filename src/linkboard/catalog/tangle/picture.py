"""Tangle's picture: that of Strands, with the puzzle's beams, and a key to the patterns."""

from typing import ClassVar

from linkboard.boards import art
from linkboard.catalog.picture import Sample
from linkboard.catalog.strands.kinds import Kind, has_letters
from linkboard.catalog.strands.picture import StrandsPicture
from linkboard.catalog.tangle.boards import BEAMS, SAMPLE_BOARD
from linkboard.catalog.tangle.patterns import KINDS_OF_SHAPES
from linkboard.core.hexes import DIRECTIONS, center
from linkboard.core.scene import Scene, Shape, Style
from linkboard.core.view import View

_NEIGHBOURS = {
    "3a": "four in a row",
    "3b": "three in a row, and one apart",
    "3c": "two pairs, opposite each other",
    "4a": "three in a row",
    "4b": "a pair, and one apart",
    "4c": "three, all apart",
    "5a": "a pair",
    "5b": "two, with one gap between",
    "5c": "two, opposite each other",
}
"""How the neighbours lie round each kind of cell that has a letter."""
# A sample in the key is one unit across, and these samples are three cells across.
_SAMPLE_SCALE = 1 / 3
_NEIGHBOUR = Style(fill="muted")


def _among_neighbours(pattern: int, kind: Kind) -> list[Shape]:
    """A small cell with the neighbours of this pattern, as a sample for the key."""
    shapes: list[Shape] = [art.hexagon((0, 0), art.cell_style(kind.number), _SAMPLE_SCALE)]
    for beam, direction in zip(BEAMS, DIRECTIONS, strict=True):
        if pattern & beam:
            at = art.between((0, 0), center(direction), _SAMPLE_SCALE)
            shapes.append(art.hexagon(at, _NEIGHBOUR, 0.9 * _SAMPLE_SCALE))
    return shapes


class TanglePicture(StrandsPicture):
    """In the pattern mode, the cells that go together have the same letter after their number."""

    overlays: ClassVar = {**StrandsPicture.overlays, "beams": "Beams"}
    sample = Sample(f"tangle:board={SAMPLE_BOARD}", "63 31 62 15 30 57 47 55 7 14 28 56 23 29 58")

    def draw(self, view: View) -> Scene:
        scene = super().draw(view)
        if has_letters(self._kinds):
            scene.legend += " A turn keeps to one number and letter."
            for pattern, kind in KINDS_OF_SHAPES.items():
                if kind.letter:
                    meaning = f"{kind.label}. Its neighbours: {_NEIGHBOURS[kind.label]}"
                    scene.explain(meaning, *_among_neighbours(pattern, kind))
        return scene
