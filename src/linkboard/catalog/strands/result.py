"""What decided a finished game of Strands or Tangle."""

import itertools
from typing import NamedTuple

from linkboard.core.graphs import groups
from linkboard.core.view import Board, View

_RANKS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


class Decider(NamedTuple):
    """The winner's first group that the loser cannot match, after so many `ties` between larger
    ones. The loser's is empty if they have run out of groups."""

    ties: int
    winners: list[str]
    losers: list[str]


def groups_of(board: Board, view: View, color: str) -> list[list[str]]:
    """A colour's groups, largest first."""
    return groups(view.cells_of(color), board.neighbours.__getitem__)


def decider_of(board: Board, view: View) -> Decider | None:
    """None unless the game has been won."""
    if view.winner is None:
        return None
    loser = "white" if view.winner == "black" else "black"
    ranked = (groups_of(board, view, color) for color in (view.winner, loser))
    pairs = enumerate(itertools.zip_longest(*ranked, fillvalue=list[str]()))
    return next(Decider(ties, won, lost) for ties, (won, lost) in pairs if len(won) != len(lost))


def explain(board: Board, view: View) -> str:
    """Such as `Black wins with the larger group, 17 to 12.`"""
    decider = decider_of(board, view)
    if view.winner is None or decider is None:
        return "Drawn: the two colours' groups are equal in size, from largest to smallest."
    wins = f"{view.winner.title()} wins"
    score = f"{len(decider.winners)} to {len(decider.losers)}"
    if decider.ties == 0:
        return f"{wins} with the larger group, {score}."
    rank = _RANKS[decider.ties - 1] if decider.ties <= len(_RANKS) else "next"
    tied = "The largest" if decider.ties == 1 else f"The {decider.ties} largest"
    return f"{tied} groups are tied, so {wins} on the {rank} largest, {score}."
