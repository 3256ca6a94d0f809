"""Which game an SGF tree holds, and the habits of the program that wrote it."""

import re

from linkboard import catalog
from linkboard.core.errors import BadRecord, quoted
from linkboard.records.request import Request
from linkboard.records.sgf.moves import GIVING_UP, SWAPS, Move, next_move
from linkboard.records.sgf.syntax import COLOR_LETTERS, HEX_NUMBER, TAGS, SgfNode
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES

_HEADER_PROPERTIES = (*TAGS, "RE", "SZ", "GM", "AP", "FF", "CA", "ST", "HA")
_OTHER_GAMES = re.compile(r"(havannah|twixt|connect6|gomoku|reversi|go)(?:gui|[0-9]*\.|[0-9]*$)")
_PROGRAMS_THAT_SWAP_SIDES = re.compile(r"hexgui:(?:0\.[0-9]|1\.0)\b|benzene|twogtp")
_PROGRAMS_THAT_SWAP_PIECES = re.compile(r"hexworld|playhex|trmph")


def _take_header(root: SgfNode) -> SgfNode:
    """Move the facts about the whole game into one new node.

    SGF lets them stand in any node of the main line, and not only in the root.
    """
    found: dict[str, list[str]] = {}
    for node in root.main_line():
        for name in node.values.keys() & _HEADER_PROPERTIES:
            found.setdefault(name, []).extend(node.values.pop(name))
    without_repeats = {name: list(dict.fromkeys(values)) for name, values in found.items()}
    return SgfNode(root.line, without_repeats)


def _has_swap(root: SgfNode) -> bool:
    moves = (node.text(letter) for node in root.main_line() for letter in COLOR_LETTERS)
    return any(move.strip().lower() in SWAPS for move in moves)


class Dialect:
    """One game's `header`, and what its moves mean. Making one takes the header out of the tree."""

    def __init__(self, root: SgfNode) -> None:
        self.header = _take_header(root)
        self._first_move = next_move(root)
        self._has_swap = _has_swap(root)
        # The application, the recorder and the source may each name the program.
        self._program = " ".join(map(self.header.text, ("AP", "US", "SO"))).lower()
        self._has_game_number = "GM" in self.header.values
        names_little_golem = "littlegolem" in self._program or self.header.text("RU") == "LG"
        self._is_from_little_golem = names_little_golem and not self._has_game_number
        self._has_little_golems_habits = self._shows_little_golems_habits(root)

    def _shows_little_golems_habits(self, root: SgfNode) -> bool:
        """Little Golem gives no GM, tags the first mover W, and writes a cell as two letters."""
        first = self._first_move
        if first is None:
            return self._is_from_little_golem
        has_setup = any("AB" in node.values for node in root.main_line())
        if self._has_game_number or has_setup:
            return False
        return first.letter == "W" and first.text.isalpha()

    def color_of(self, move: Move) -> int:
        """The mover's colour on the file's own board, 0 for the starter's."""
        starter = "W" if self._has_little_golems_habits else "B"
        return 0 if move.letter == starter else 1

    def _other_game(self) -> str | None:
        """The game's name, if the file shows that it is not Hex.

        Little Golem gives no GM. But it names its events after their games, and it numbers the
        rows in Havannah.
        """
        properties = ("AP",) if self._has_game_number else ("AP", "EV", "RU")
        for name in properties:
            if named := _OTHER_GAMES.match(self.header.text(name).strip().lower()):
                # GoGui is used for Hex as well as for Go.
                is_gogui = name == "AP" and named[1] == "go"
                return None if is_gogui else named[1].title()
        first = self._first_move
        if self._is_from_little_golem and first and re.fullmatch("[a-z][0-9]+", first.text):
            return "Havannah"
        return None

    def _game_name(self, request: Request) -> str:
        if other := self._other_game():
            raise BadRecord(f"this is a game of {other}, not of Hex, and only Hex is read from SGF")
        number = self.header.text("GM").strip()
        numbers_its_rows = self._first_move is not None and not self._first_move.text.isalpha()
        if not number and (request.spec or self._has_little_golems_habits or numbers_its_rows):
            number = HEX_NUMBER
        for name in catalog.NAMES:
            if catalog.sgf_number(name) == number:
                return name
        # A file with no GM is a game of Go, which is number 1.
        raise BadRecord(
            f"only Hex, GM[11], is read from SGF, and this has GM {quoted(number or '1')}"
        )

    def spec(self, request: Request) -> str:
        """All that the file says of its game: the name, any size, and the pie rule if it swaps."""
        name = self._game_name(request)
        sizes = {size.strip() for size in self.header.text("SZ").split(":")} - {""}
        if len(sizes) > 1:
            raise BadRecord(f"only square boards are played, not {quoted(self.header.text('SZ'))}")
        options = [f"size={size}" for size in sizes]
        if self._has_swap:
            options.append("swap=on")
        return f"{name}:{','.join(options)}"

    def swaps_pieces(self, node: SgfNode, swap: Move) -> bool:
        """Whether the swap in a node swaps pieces, and not sides.

        Programs disagree on the words, so the next move is the best evidence. After a swap of
        sides the same colour moves again, and after a swap of pieces the other colour moves.
        """
        if self._has_little_golems_habits:
            return True
        if swap.text == SWAP_SIDES:
            return False
        reply = next_move(node.children[0]) if node.children else None
        # Either player may resign, so a resignation counts for less than a program's known habit.
        if reply is None or reply.text in GIVING_UP:
            if _PROGRAMS_THAT_SWAP_SIDES.search(self._program):
                return False
            if reply is None or _PROGRAMS_THAT_SWAP_PIECES.search(self._program):
                return swap.text == SWAP_PIECES
        return reply.letter != swap.letter
