"""Strands, by Nick Bentley (2022)."""

from linkboard.core.spec import GameInfo, Option, seed_option, swap_option


def rule_options(*, opening: str, swap: str) -> tuple[Option, ...]:
    """The options of the rules, with these defaults. Tangle has the same rules, and so has these.

    Every option that `NumberedBoard` or its wording reads belongs here.
    """
    return (
        Option(
            "cover",
            "Whether a turn may stop short of its number",
            default="up-to",
            choices=("up-to", "exact"),
        ),
        Option(
            "opening",
            "Two: Black opens with one stone on a 2",
            default=opening,
            choices=("two", "free"),
        ),
        swap_option(swap),
    )


INFO = GameInfo(
    name="strands",
    title="Strands",
    designer="Nick Bentley",
    summary="A few strong stones or many weak ones? Build the largest group.",
    colors=("black", "white"),
    options=(
        Option("size", "Cells a side", default="6", bounds=(4, 7)),
        seed_option("Shuffles the numbers over the board"),
        Option("layout", "The numbers by rows from the top, joined by /, with . for no cell"),
        *rule_options(opening="two", swap="off"),
    ),
)
LABELS = {
    "seed": "Shuffle the cells: any whole number",
    "layout": "Your own layout: its rows of numbers, joined by /, with . for no cell",
    "layout=*": "Own layout",
    "cover": "May a turn stop short?",
    "cover=up-to": "Short turns",
    "cover=exact": "Full turns",
    "opening": "Black's first turn",
    "opening=two": "Opens on a 2",
    "opening=free": "Free opening",
}
