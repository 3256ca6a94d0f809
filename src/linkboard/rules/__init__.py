"""What a designer's file is written with. docs/designing.md teaches it."""

from linkboard.boards.graph import graph
from linkboard.boards.hexagonal import hexagon, hexagons, rhombus, triangle
from linkboard.boards.pyramid import pyramid
from linkboard.boards.squares import grid, square
from linkboard.boards.torus import torus
from linkboard.core.marks import Label, Line, Stones
from linkboard.rules._contract import MovingRules, Rules
from linkboard.rules._settings import Choice, Limit, Number, Repetition, Switch

__all__ = [
    "Choice",
    "Label",
    "Limit",
    "Line",
    "MovingRules",
    "Number",
    "Repetition",
    "Rules",
    "Stones",
    "Switch",
    "graph",
    "grid",
    "hexagon",
    "hexagons",
    "pyramid",
    "rhombus",
    "square",
    "torus",
    "triangle",
]
