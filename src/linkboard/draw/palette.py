"""What each paint's name means. The app's dark theme overrides a few of these by class."""

from typing import NamedTuple

PAINTS = {
    "page": "#ffffff",
    "paper": "#fbf8f1",
    "cell": "#e9d3a8",
    "hollow": "#cdb381",
    "ghost": "#ebe6da",
    "line": "#a8946c",
    "outline": "#6d6657",
    "ink": "#2a2722",
    "cell-ink": "#4d3f24",
    "muted": "#756d5e",
    "accent": "#d9480f",
    "cold": "#1c7ed6",
    "win": "#f2a900",
    "open": "#e3f4ef",
    "open-ink": "#0b6b5d",
    "white": "#fdfcf8",
    "white-edge": "#8b8578",
    "black": "#23252b",
    "black-edge": "#0c0d10",
    "green": "#3d9a50",
    "green-edge": "#23662f",
    "blue": "#2757b8",
    "blue-edge": "#173775",
    "neutral": "#8d929c",
    "neutral-edge": "#4b4f57",
    # A scale for a move's score, from low through even to high.
    "lean-0": "#6fa3dd",
    "lean-1": "#a3c4e8",
    "lean-2": "#d2e2f3",
    "lean-3": "#ffffff",
    "lean-4": "#fbdcc0",
    "lean-5": "#f5b583",
    "lean-6": "#ea8a4c",
    # The shades of cells numbered 1 to 9.
    "tone-1": "#dfa566",
    "tone-2": "#e8c088",
    "tone-3": "#efdab0",
    "tone-4": "#dfe0bb",
    "tone-5": "#c9d9c6",
    "tone-6": "#b3cbcb",
    "tone-7": "#a9bdd1",
    "tone-8": "#b3b2d4",
    "tone-9": "#c4abce",
}


class Stop(NamedTuple):
    """A round gradient's colour at an `offset` from 0, its centre, to 1, its rim."""

    offset: float
    color: str
    opacity: float = 1.0


GRADIENTS = {
    "white-gloss": (Stop(0.0, "#ffffff"), Stop(0.55, "#f6f3ec"), Stop(1.0, "#d5d0c3")),
    "black-gloss": (Stop(0.0, "#626773"), Stop(0.55, "#2c2f36"), Stop(1.0, "#17181c")),
    "shadow": (Stop(0.7, "#000000", opacity=0.5), Stop(1.0, "#000000", opacity=0.0)),
}

# On paper a paint is a grey, from 0 for black to 1 for white, or None for no ink.
PRINTED_FILLS: dict[str | None, float | None] = {
    None: None,
    "shadow": None,
    **dict.fromkeys(("black", "black-gloss", "blue", "ink", "cell-ink", "accent"), 0.0),
    **dict.fromkeys(("green", "win"), 0.75),
    "neutral": 0.6,
    "ghost": 0.9,
    # A tint tells a board's cells from its holes.
    **{f"tone-{number}": 0.92 for number in range(1, 10)},
}
"""Any other fill is white."""
PRINTED_LINES: dict[str | None, float | None] = {
    None: None,
    "white": 1.0,
    "line": 0.4,
    **dict.fromkeys(("green", "win", "cold"), 0.62),
}
"""Any other line is black."""

TERMINAL_STYLES = {
    "black": "bold bright_red",
    "white": "bold bright_cyan",
    "green": "bold green",
    "blue": "bold bright_blue",
    "muted": "dim",
}
"""Terminals are dark or light, so Black and White borrow two colours that show on both."""
