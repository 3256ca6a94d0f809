"""What a designer's file is written with. docs/designing.md teaches it."""

from linkboard.boards.hexagonal import hexagon, hexagons, rhombus, triangle
from linkboard.boards.pyramid import pyramid
from linkboard.boards.squares import square
from linkboard.boards.torus import torus
from linkboard.rules._contract import Choice, Number, Rules, Switch

__all__ = [
    "Choice",
    "Number",
    "Rules",
    "Switch",
    "hexagon",
    "hexagons",
    "pyramid",
    "rhombus",
    "square",
    "torus",
    "triangle",
]
