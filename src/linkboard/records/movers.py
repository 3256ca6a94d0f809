"""The labels with which a list or a table says whose move it is."""

from collections.abc import Iterable
from typing import NamedTuple

from linkboard.game.game import Game, ruleset_of

_SIGNS = {"black": "x●⚫", "white": "o○⚪"}
_ORDINALS = (("1", "p1", "1st", "first"), ("2", "p2", "2nd", "second"))


class Mover(NamedTuple):
    """`side` is 0 for the starter's colour, or for the player who starts.

    People number and name the players either by seat or by colour, which differ after a swap. So
    only a label that `is_a_color` says which of the two it means.
    """

    side: int
    is_a_color: bool


def typed_labels(game: Game) -> dict[str, Mover]:
    """The labels that may stand beside a move, in lower case. None of them is a step."""
    labels: dict[str, Mover] = {}
    has_two_initials = game.colors[0][0] != game.colors[1][0]
    for side, color in enumerate(game.colors):
        names = [color, *_SIGNS.get(color, "")]
        if has_two_initials:
            names.append(color[0])
        if game.colors == ("black", "white"):
            # Many Hex programs call the same two colours so.
            names.append(("red", "blue")[side])
        labels |= dict.fromkeys(names, Mover(side, is_a_color=True))
        for gap in ("", " ", "_"):
            labels[f"player{gap}{side + 1}"] = Mover(side, is_a_color=False)
    code_of = ruleset_of(game).notation.code_of
    return {name: mover for name, mover in labels.items() if code_of(name) is None}


def column_labels(game: Game) -> dict[str, Mover]:
    """In a column of their own, the players can be bare numbers too."""
    return typed_labels(game) | {
        name: Mover(side, is_a_color=False) for side in (0, 1) for name in _ORDINALS[side]
    }


def by_first_appearance(labels: Iterable[str]) -> dict[str, Mover]:
    """Two people's names, of which the first is the starter's. Any other count tells nothing."""
    names = list(dict.fromkeys(labels))
    if len(names) != 2:
        return {}
    return {name: Mover(side, is_a_color=False) for side, name in enumerate(names)}


def label_of(mover: Mover, game: Game) -> str:
    """One of the `typed_labels` for a mover."""
    return game.colors[mover.side] if mover.is_a_color else f"player {mover.side + 1}"
