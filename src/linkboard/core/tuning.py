"""The constants with which the engines search one game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """The defaults suit a game that gives no advice."""

    exploration: float = 1.5
    """How much a step's prior counts against its results."""
    rave_visits: float = 0.0
    """The most visits that a step's all-moves-as-first record can be worth; 0 ignores it."""
    first_play_penalty: float = 0.0
    """How much worse than its siblings' mean an untried step is taken to be."""
    expand_after: int = 2
    """How often a position is evaluated before its steps join the tree."""
    plain_exploration: float = 0.5
    """The constant of plain UCT."""
