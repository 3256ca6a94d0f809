"""Tangle: Christian Freeling's China Tangle (2022), on Martin Medema's China Labyrinth."""

from linkboard.catalog import strands
from linkboard.core.spec import GameInfo, Option, seed_option

INFO = GameInfo(
    name="tangle",
    title="Tangle",
    designer="Christian Freeling, after Nick Bentley and Martin Medema",
    summary="Strands on a China Labyrinth: 63 cells, no two alike, and a new board every game.",
    colors=("black", "white"),
    options=(
        seed_option("Picks a board; leave it out for a fresh one"),
        Option("board", "The rows from the top, joined by /, with o for a cell and . for none"),
        Option(
            "mode",
            "Patterns: a turn keeps to cells whose neighbours lie alike",
            default="numbers",
            choices=("numbers", "patterns"),
        ),
        *strands.rule_options(opening="free", swap="on"),
    ),
)
LABELS = strands.LABELS | {
    "seed": "The board's number",
    "board": "Or its rows, joined by /, with o for a cell and . for none",
    "mode": "Which cells go together?",
    "mode=numbers": "Numbered mode",
    "mode=patterns": "Pattern mode",
}
