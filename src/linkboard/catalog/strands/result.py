"""What decided a finished game of Strands or Tangle."""

import itertools
from typing import NamedTuple

from linkboard.core.graphs import groups
from linkboard.core.view import Board, View

_RANKS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


class DecidingGroups(NamedTuple):
    """The largest of the winner's groups that the loser cannot match, and the loser's rival."""

    ties: int
    """How many pairs of larger groups were equal in size."""
    winners: list[str]
    losers: list[str]
    """Empty if the loser has run out of groups."""


def groups_of(board: Board, view: View, color: str) -> list[list[str]]:
    """A colour's groups, largest first."""
    return groups(view.cells_of(color), board.neighbours.__getitem__)


def deciding_groups(board: Board, view: View) -> DecidingGroups | None:
    """The groups that decided the game, or None unless it has been won."""
    if view.winner is None:
        return None
    loser = "white" if view.winner == "black" else "black"
    no_group: list[str] = []
    pairs = itertools.zip_longest(
        groups_of(board, view, view.winner), groups_of(board, view, loser), fillvalue=no_group
    )
    return next(
        DecidingGroups(ties, winners, losers)
        for ties, (winners, losers) in enumerate(pairs)
        if len(winners) != len(losers)
    )


def explain_result(board: Board, view: View) -> str:
    """Such as `Black wins with the larger group, 17 to 12.`"""
    deciding = deciding_groups(board, view)
    if view.winner is None or deciding is None:
        return "Drawn: the two colours' groups are equal in size, from largest to smallest."
    wins = f"{view.winner.title()} wins"
    score = f"{len(deciding.winners)} to {len(deciding.losers)}"
    if deciding.ties == 0:
        return f"{wins} with the larger group, {score}."
    rank = _RANKS[deciding.ties - 1] if deciding.ties <= len(_RANKS) else "next"
    tied = "The largest" if deciding.ties == 1 else f"The {deciding.ties} largest"
    return f"{tied} groups are tied, so {wins} on the {rank} largest, {score}."
