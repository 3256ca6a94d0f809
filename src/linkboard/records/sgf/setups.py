"""The position from which an SGF game's record starts.

SGF may add stones or pass at any node. A record has stones set up only at its start, and Hex has
no pass. So the main line, as far as the last added stone or pass, becomes the record's setup.
"""

from linkboard.core.errors import BadRecord, quoted
from linkboard.game.game import Game, ruleset_of
from linkboard.records.sgf.dialect import Dialect
from linkboard.records.sgf.moves import (
    GIVING_UP,
    PASSES,
    SWAPS,
    Move,
    cell_of,
    cells_in,
    move_in,
    next_move,
)
from linkboard.records.sgf.syntax import COLOR_LETTERS, SgfNode
from linkboard.records.swapped_pieces import Mirror

SETUP_PROPERTIES = {"AE": None, "AB": 0, "AW": 1}
"""The colour that each property puts on its cells. AE empties them."""


def has_setup(node: SgfNode) -> bool:
    """Whether the node adds or removes stones."""
    return not node.values.keys().isdisjoint(SETUP_PROPERTIES)


def _places_a_stone(move: Move | None) -> bool:
    return move is not None and move.text not in (*PASSES, *GIVING_UP)


def start_of_play(line: list[SgfNode]) -> int:
    """The index of the last node that has a setup, or that has the first stone after a pass."""
    start = 0
    has_passed = False
    for index, node in enumerate(line):
        move = move_in(node)
        if has_setup(node) or (has_passed and _places_a_stone(move)):
            start = index
            has_passed = False
        if move and move.text in PASSES:
            has_passed = True
    return start


class Prelude:
    """The position before the move of the last of some nodes, on the file's own board.

    Making one takes the setup properties out of the nodes.
    """

    def __init__(self, nodes: list[SgfNode], dialect: Dialect, empty_board: Game) -> None:
        self._dialect = dialect
        self._empty_board = empty_board
        self._ruleset = ruleset_of(empty_board)
        self._cells = set(self._ruleset.board.cells)
        self._stones: dict[str, int] = {}
        self._mover: int | None = None
        self.moves: list[str] = []
        """The moves that have become a part of the setup."""
        self.sides_swapped = False
        self.last_node = nodes[-1]
        for node in nodes:
            self._set_up_stones(node)
            move = None if node is self.last_node else move_in(node)
            if move:
                self._play(node, move)
            self._note_player(node)

    def _set_up_stones(self, node: SgfNode) -> None:
        for name, color in SETUP_PROPERTIES.items():
            for cell in cells_in(node.values.pop(name, [])):
                if cell not in self._cells:
                    raise BadRecord(f"in the setup, {self._ruleset.wording.no_such_cell(cell)}")
                self._stones.pop(cell, None)
                if color is not None:
                    self._stones[cell] = color

    def _play(self, node: SgfNode, move: Move) -> None:
        color = self._dialect.color_of(move)
        self.moves.append(move.text or "pass")
        self._mover = 1 - color
        if move.text in SWAPS and self._dialect.swaps_pieces(node, move):
            mirror = Mirror(self._empty_board, on=True)
            self._stones = {
                mirror.step(cell): mirror.color(owner) for cell, owner in self._stones.items()
            }
        elif move.text in SWAPS:
            self._mover = color
            self.sides_swapped = True
        elif _places_a_stone(move):
            cell = cell_of(move.text)
            if cell in self._stones or cell not in self._ruleset.notation.mirrored_cells:
                raise BadRecord(f"move {len(self.moves)}, {quoted(move.text)}, is no empty cell")
            self._stones[cell] = color

    def _note_player(self, node: SgfNode) -> None:
        """PL says whose turn it is."""
        letter = node.text("PL").strip().upper()
        if letter in COLOR_LETTERS:
            self._mover = COLOR_LETTERS.index(letter)

    def new_game(self) -> Game:
        """The game from which the record starts. The next move shows best whose turn it is."""
        board = self._empty_board
        move = next_move(self.last_node)
        if move is None:
            for node in self.last_node.main_line():
                self._note_player(node)
        elif move.text not in GIVING_UP:
            self._mover = self._dialect.color_of(move)
        if not self._stones and self._mover in (0, None):
            return board
        black = [cell for cell, color in self._stones.items() if color == 0]
        white = [cell for cell, color in self._stones.items() if color == 1]
        mover = self._mover
        if mover is None:
            mover = 1 if len(black) > len(white) else 0
        setup = dict(zip(board.colors, (black, white), strict=True))
        return Game(board.spec, setup=setup, to_move=board.colors[mover])
