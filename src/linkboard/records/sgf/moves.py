"""The moves and cells that SGF nodes hold."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from linkboard.core.errors import BadRecord
from linkboard.records.sgf.syntax import COLOR_LETTERS, SgfNode
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES

GIVING_UP = {"resign": "resignation", "forfeit": "forfeit"}
"""The moves that give the game up, each with the reason that a record gives for it."""
SWAPS = ("swap", SWAP_SIDES, SWAP_PIECES)
PASSES = ("pass", "", "tt")

_BLOCK = re.compile("([a-z])([12]?[0-9]):([a-z])([12]?[0-9])")


class Move(NamedTuple):
    """`letter` is the property's name, B or W, and `text` is its value in lower case."""

    letter: str
    text: str


def move_in(node: SgfNode) -> Move | None:
    """The node's move, if it has one."""
    moves = [
        Move(letter, text.strip().lower())
        for letter in COLOR_LETTERS
        for text in node.values.get(letter, ())
    ]
    if len(moves) > 1:
        raise BadRecord(f"line {node.line}: a node has two moves; a ; is missing between them")
    return moves[0] if moves else None


def next_move(start: SgfNode) -> Move | None:
    """The first move on the main line that begins at a node."""
    for node in start.main_line():
        if move := move_in(node):
            return move
    return None


def cell_of(text: str) -> str:
    """A cell as we name it. Little Golem writes the row as a letter too, so its `cd` is `c4`."""
    text = text.strip().lower()
    if re.fullmatch("[a-z]{2}", text):
        return f"{text[0]}{ascii_lowercase.index(text[1]) + 1}"
    return text


def cells_in(point_list: list[str]) -> Iterator[str]:
    """Every cell in a list of points. A value such as `a1:c3` is a block, given by its corners."""
    for value in point_list:
        if not value.strip():
            continue
        named = ":".join(cell_of(point) for point in value.split(":"))
        block = _BLOCK.fullmatch(named)
        if block is None:
            yield named
            continue
        left, right = sorted(map(ascii_lowercase.index, block.group(1, 3)))
        top, bottom = sorted(map(int, block.group(2, 4)))
        for column in ascii_lowercase[left : right + 1]:
            for row in range(top, bottom + 1):
                yield f"{column}{row}"
