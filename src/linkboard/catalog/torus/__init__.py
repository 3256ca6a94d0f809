"""Bill Taylor's unnamed connection game on a torus (2008)."""

from linkboard.core.spec import GameInfo, Option, swap_option

INFO = GameInfo(
    name="torus",
    title="Torus",
    designer="Bill Taylor",
    summary="Every edge wraps round. Close a loop about the world in your own direction.",
    colors=("white", "black"),
    options=(
        Option("size", "Cells in the top row", default="4", bounds=(2, 8)),
        Option(
            "rules",
            "West: the more westerly upright loop breaks a tie. Chicken: the uneven game",
            default="west",
            choices=("west", "chicken"),
        ),
        swap_option("off"),
    ),
)
LABELS = {
    "rules": "Rules",
    "rules=west": "Westerly rule",
    "rules=chicken": "Chicken rules",
}
