"""What an SGF file's nodes mean, which depends on the program that wrote it."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from linkboard import catalog
from linkboard.core.errors import BadRecord, quoted
from linkboard.records.sgf_syntax import TAGS, Node
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES

GIVING_UP = {"resign": "resignation", "forfeit": "forfeit"}
SWAPS = ("swap", SWAP_SIDES, SWAP_PIECES)
PASSES = ("pass", "", "tt")

_HEX = "11"
_ABOUT_THE_GAME = (*TAGS, "RE", "SZ", "GM", "AP", "FF", "CA", "ST", "HA")
_OTHER_GAMES = re.compile(r"(havannah|twixt|connect6|gomoku|reversi|go)(?:gui|[0-9]*\.|[0-9]*$)")
_SWAPPING_SIDES = re.compile(r"hexgui:(?:0\.[0-9]|1\.0)\b|benzene|twogtp")
_SWAPPING_PIECES = re.compile(r"hexworld|playhex|trmph")


class Move(NamedTuple):
    """`tag` is 0 for B and 1 for W."""

    tag: int
    text: str


def move_in(node: Node) -> Move | None:
    """The node's move, if it has one."""
    moves = [Move(tag, text) for tag, name in enumerate("BW") for text in node.values.get(name, ())]
    if moves[1:]:
        raise BadRecord(f"line {node.line}: a node has two moves; a ; is missing between them")
    return Move(moves[0].tag, moves[0].text.strip().lower()) if moves else None


def main_line(node: Node) -> Iterator[Node]:
    """The node, its first child, that one's first child, and so on."""
    yield node
    while node.children:
        node = node.children[0]
        yield node


def next_move(node: Node) -> Move | None:
    """The first move on the main line from a node on."""
    return next(filter(None, map(move_in, main_line(node))), None)


def cell_of(text: str) -> str:
    """Little Golem writes a row as a letter."""
    text = text.strip().lower()
    return f"{text[0]}{ord(text[1]) - ord('a') + 1}" if re.fullmatch("[a-z]{2}", text) else text


def cells_in(point_list: list[str]) -> Iterator[str]:
    """In a list of points, two with a colon between them are the corners of a block."""
    for value in filter(str.strip, point_list):
        corners = ":".join(map(cell_of, value.split(":")))
        if block := re.fullmatch("([a-z])([12]?[0-9]):([a-z])([12]?[0-9])", corners):
            left, right = sorted(map(ascii_lowercase.index, block.group(1, 3)))
            top, bottom = sorted(map(int, block.group(2, 4)))
            columns = ascii_lowercase[left : right + 1]
            yield from (f"{column}{row}" for column in columns for row in range(top, bottom + 1))
        else:
            yield corners


class Dialect:
    """One game's header and habits. This takes the header's properties out of its nodes."""

    def __init__(self, root: Node) -> None:
        found: dict[str, dict[str, None]] = {}
        # SGF lets the facts about a game stand in any one node of its line.
        for node in main_line(root):
            for key in node.values.keys() & _ABOUT_THE_GAME:
                found.setdefault(key, {}).update(dict.fromkeys(node.values.pop(key)))
        self.header = Node(root.line, {key: list(values) for key, values in found.items()})
        self._first = next_move(root)
        self._source = " ".join(map(self.header.text, ("AP", "US", "SO"))).lower()
        self._is_from_little_golem = "GM" not in found and (
            "littlegolem" in self._source or self.header.text("RU") == "LG"
        )
        self.is_little_golem = self._is_from_little_golem
        """Its first mover is tagged W."""
        if first := self._first:
            has_setup = any("AB" in node.values for node in main_line(root))
            starts_so = first.tag == 1 and first.text.isalpha() and not has_setup
            self.is_little_golem = "GM" not in found and starts_so

    def color_of(self, move: Move) -> int:
        """The mover's colour on the file's own board, 0 for the starter's."""
        return move.tag ^ self.is_little_golem

    def _other_game(self) -> str | None:
        """Little Golem gives no GM. Its events are named by game, and Havannah numbers its rows."""
        for key in ("AP",) if "GM" in self.header.values else ("AP", "EV", "RU"):
            if named := _OTHER_GAMES.match(self.header.text(key).strip().lower()):
                is_gogui = key == "AP" and named[1] == "go"
                return None if is_gogui else named[1].title()
        numbers_rows = self._first and re.fullmatch("[a-z][0-9]+", self._first.text)
        return "Havannah" if self._is_from_little_golem and numbers_rows else None

    def spec(self, given: str | None) -> str:
        """The game and its size. `given` is for a file that does not say."""
        if other := self._other_game():
            raise BadRecord(f"this is a game of {other}, not of Hex, and only Hex is read from SGF")
        number, first = self.header.text("GM").strip(), self._first
        if not number and (given or self.is_little_golem or (first and not first.text.isalpha())):
            number = _HEX
        name = next((name for name in catalog.NAMES if catalog.sgf_number(name) == number), None)
        if name is None:
            raise BadRecord(
                f"only Hex, GM[11], is read from SGF, and this has GM {quoted(number or '1')}"
            )
        sizes = {size.strip() for size in self.header.text("SZ").split(":")} - {""}
        if len(sizes) > 1:
            raise BadRecord(f"only square boards are played, not {quoted(self.header.text('SZ'))}")
        return f"{name}:size={sizes.pop()}" if sizes else given or name

    def swaps_pieces(self, node: Node, swap: Move) -> bool:
        """Programs disagree on the words. The tell is whether the same colour moves again."""
        if self.is_little_golem or swap.text == SWAP_SIDES:
            return self.is_little_golem
        reply = next_move(node.children[0]) if node.children else None
        # Either player may resign, so there a program's known habit counts for more.
        if reply is None or reply.text in GIVING_UP:
            if _SWAPPING_SIDES.search(self._source):
                return False
            if reply is None or _SWAPPING_PIECES.search(self._source):
                return swap.text == SWAP_PIECES
        return reply.tag != swap.tag
