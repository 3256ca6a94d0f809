"""Strands, by Nick Bentley (2022)."""

from linkboard.core.spec import GameInfo, Option, seed_option, swap_option

COVER = Option("cover", "Whether a turn may stop short of its number", "up-to", ("up-to", "exact"))


def opening_option(default: str) -> Option:
    """How Black's first turn goes."""
    return Option("opening", "Two: Black opens with one stone on a 2", default, ("two", "free"))


INFO = GameInfo(
    name="strands",
    title="Strands",
    designer="Nick Bentley",
    summary="A few strong stones or many weak ones? Build the largest group.",
    colors=("black", "white"),
    options=(
        Option("size", "Cells a side", "6", bounds=(4, 7)),
        seed_option("Shuffles the numbers over the board"),
        Option("layout", "The numbers by rows from the top, joined by /, with . for no cell"),
        COVER,
        opening_option("two"),
        swap_option("off"),
    ),
)
LABELS = {
    "seed": "Shuffle the cells: any whole number",
    "layout": "Your own layout: its rows of numbers, joined by /, with . for no cell",
    "layout=*": "Own layout",
    "cover": "May a turn stop short?",
    "cover=up-to": "Short turns allowed",
    "cover=exact": "Full turns only",
    "opening": "Black's first turn",
    "opening=two": "Opens on a 2",
    "opening=free": "Free opening",
}
