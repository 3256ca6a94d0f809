"""The labels with which a list or a table says whose move it is."""

from collections.abc import Iterable
from typing import NamedTuple

from linkboard.game.game import Game, ruleset_of

_SIGNS = {"black": "x●⚫", "white": "o○⚪"}
_ORDINALS = (("1", "p1", "1st", "first"), ("2", "p2", "2nd", "second"))
_OTHER_NAMES = ("red", "blue")
"""What many Hex programs call Black and White."""


class Mover(NamedTuple):
    """What a label says. `side` is 0 for the starter's colour, or for the player who starts.

    A label such as "Black" `is_a_color`. A label such as "Player 1" or "Ann" is not, and it is
    ambiguous: after a swap some people use it for the seat, and others for the colour.
    """

    side: int
    is_a_color: bool


SECOND_COLOR = Mover(side=1, is_a_color=True)


def typed_labels(game: Game) -> dict[str, Mover]:
    """The labels that may stand beside a move, in lower case. None of them is a step."""
    labels: dict[str, Mover] = {}
    initials_differ = len({color[0] for color in game.colors}) == 2
    for side, color in enumerate(game.colors):
        names = [color, *_SIGNS.get(color, "")]
        if initials_differ:
            names.append(color[0])
        if game.colors == ("black", "white"):
            names.append(_OTHER_NAMES[side])
        labels |= dict.fromkeys(names, Mover(side, is_a_color=True))
        for gap in ("", " ", "_"):
            labels[f"player{gap}{side + 1}"] = Mover(side, is_a_color=False)
    code_of = ruleset_of(game).notation.code_of
    return {name: mover for name, mover in labels.items() if code_of(name) is None}


def column_labels(game: Game) -> dict[str, Mover]:
    """The labels that a table may use. In a column of its own, a bare number is a label too."""
    return typed_labels(game) | {
        name: Mover(side, is_a_color=False) for side in (0, 1) for name in _ORDINALS[side]
    }


def by_first_appearance(labels: Iterable[str]) -> dict[str, Mover]:
    """Take the labels as people's names, the starter's first, if there are just two names."""
    names = list(dict.fromkeys(labels))
    if len(names) != 2:
        return {}
    return {name: Mover(side, is_a_color=False) for side, name in enumerate(names)}


def label_of(mover: Mover, game: Game) -> str:
    """One of the `typed_labels` for a mover."""
    return game.colors[mover.side] if mover.is_a_color else f"player {mover.side + 1}"
