"""Hex, by Piet Hein (1942) and John Nash (1948)."""

from linkboard.core.spec import GameInfo, Option, swap_option

INFO = GameInfo(
    name="hex",
    title="Hex",
    designer="Piet Hein and John Nash",
    summary="Join your two sides of the board. The classic that the others descend from.",
    colors=("black", "white"),
    options=(Option("size", "Cells a side", "11", bounds=(2, 19)), swap_option("on")),
)
SGF_NUMBER = "11"
