"""Andantino, by David Smith (1995)."""

from linkboard.core.spec import GameInfo, Option, swap_option

INFO = GameInfo(
    name="andantino",
    title="Andantino",
    designer="David Smith",
    summary="No board: the field grows as you play. Make five in a line, or surround a tile.",
    colors=("white", "black"),
    options=(
        Option("size", "The side of a hexagonal board; leave it out for none", bounds=(3, 10)),
        swap_option("off"),
    ),
)
LABELS = {"size=": "No board"}
