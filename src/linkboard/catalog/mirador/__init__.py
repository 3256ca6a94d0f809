"""Mirador, by Andrew Perkis (2010)."""

from linkboard.core.spec import GameInfo, Option, swap_option

INFO = GameInfo(
    name="mirador",
    title="Mirador",
    designer="Andrew Perkis",
    summary="Link watchtowers by line of sight across the board, then declare it unbreakable.",
    colors=("green", "blue"),
    options=(
        Option("size", "Squares a side", default="27", bounds=(9, 32)),
        swap_option("on"),
    ),
)
