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
            "West: Taylor's, often drawn. Chicken: his uneven game. Decisive: our variant, with no "
            "draws",
            default="west",
            choices=("west", "chicken", "decisive"),
        ),
        swap_option("off"),
    ),
)
LABELS = {
    "featured": "rules",
    "rules": "Rules. By Taylor's westerly rule, our engine draws most of its games",
    "rules=west": "Westerly rule",
    "rules=chicken": "Chicken rules",
    "rules=decisive": "Decisive (our variant)",
}
