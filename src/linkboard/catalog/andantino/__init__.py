"""Andantino, by David Smith (1995)."""

from linkboard.core.spec import GameInfo, Option, swap_option

TOURNAMENT_SIZE = 10
"""The side of the board that tournaments use. We use it wherever a game must have bounds."""

OPENINGS = {
    "a": "0,0 -1,0 -1,1 -2,1 -2,0 -2,2",
    "b": "0,0 -1,0 -1,1 0,1 -1,2 -2,1 -2,0 0,-1",
}
"""The tiles that each fair opening lays before play, in turn from White's first.

Records name these openings, so none of them may ever change.
"""

INFO = GameInfo(
    name="andantino",
    title="Andantino",
    designer="David Smith",
    summary="No board: the field grows as you play. Make five in a line, or surround a tile.",
    colors=("white", "black"),
    options=(
        Option("size", "The side of a hexagonal board; leave it out for none", bounds=(3, 10)),
        swap_option("off"),
        Option("opening", "Start from a few tiles that make it fairer", choices=tuple(OPENINGS)),
    ),
)
LABELS = {
    "featured": "opening",
    "size=": "No board",
    "opening": "Opening (from the first tile, White can force a win)",
    "opening=": "From the first tile",
    **{f"opening={name}": f"Fair opening {name.upper()}" for name in OPENINGS},
}
