"""Hex games in SGF, as records.

A record has stones set up only at its start, and Hex has no pass. So where the main line has
either, the record starts from the position after the last of them, and a variation that has one
stops there. Whatever is left out is named in a tag.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.game.game import Game, ruleset_of
from linkboard.records import sgf_syntax
from linkboard.records.record import BadMove, Record, Turn, note_omissions, set_result
from linkboard.records.sgf_dialects import (
    GIVING_UP,
    PASSES,
    SWAPS,
    Dialect,
    Move,
    cell_of,
    cells_in,
    main_line,
    move_in,
    next_move,
)
from linkboard.records.sgf_syntax import MARKS, REASONS, TAGS, Node
from linkboard.records.swapped_pieces import Mirror

_SETUP = {"AE": None, "AB": 0, "AW": 1}
_KEPT = {"B", "W", "C", "N", "PL", *_SETUP, *(text[:2] for text in MARKS.values())}
_KINDS = {
    **dict.fromkeys(["BL", "WL", "OB", "OW"], "the clocks' times"),
    **dict.fromkeys(["LB", "TR", "CR", "SQ", "MA", "AR", "LN", "SL"], "marks on the board"),
}


class Reading(NamedTuple):
    """A record, whether it ends as the file's mirror image, and how many moves its setup holds."""

    record: Record
    is_mirrored: bool = False
    moves_in_setup: int = 0


@dataclass
class _Opening:
    """The part of the main line that becomes a setup, on the file's own board."""

    stones: dict[str, int] = field(default_factory=dict)
    mover: int | None = None
    moves: list[str] = field(default_factory=list)
    sides_swapped: bool = False


def _has_setup(node: Node) -> bool:
    return not node.values.keys().isdisjoint(_SETUP)


def _start_of_play(line: list[Node]) -> int:
    """The place of the last node with a setup, or of the last stone that follows a pass."""
    start, passed = 0, False
    for at, node in enumerate(line):
        move = move_in(node)
        is_stone = move is not None and move.text not in (*PASSES, *GIVING_UP)
        if _has_setup(node) or (passed and is_stone):
            start, passed = at, False
        passed |= move is not None and move.text in PASSES
    return start


def _fold_move(opening: _Opening, node: Node, move: Move, dialect: Dialect, board: Game) -> None:
    opening.moves.append(move.text or "pass")
    opening.mover, cell = 1 - dialect.color_of(move), cell_of(move.text)
    if move.text in SWAPS and dialect.swaps_pieces(node, move):
        mirror = Mirror(board, on=True)
        opening.stones = {mirror.step(at): 1 - color for at, color in opening.stones.items()}
    elif move.text in SWAPS:
        opening.mover, opening.sides_swapped = dialect.color_of(move), True
    elif move.text not in (*PASSES, *GIVING_UP):
        if cell in opening.stones or cell not in ruleset_of(board).mirrored_cells:
            raise BadRecord(f"move {len(opening.moves)}, {quoted(move.text)}, is no empty cell")
        opening.stones[cell] = dialect.color_of(move)


def _fold(nodes: list[Node], dialect: Dialect, board: Game) -> _Opening:
    """The position once the last node's stones are set up, before its move."""
    opening, cells = _Opening(), set(ruleset_of(board).board.cells)
    for node in nodes:
        for name, color in _SETUP.items():
            for cell in cells_in(node.values.pop(name, [])):
                if cell not in cells:
                    raise BadRecord(f"in the setup, {ruleset_of(board).no_such_cell(cell)}")
                opening.stones.pop(cell, None)
                opening.stones |= {} if color is None else {cell: color}
        if node is not nodes[-1] and (move := move_in(node)):
            _fold_move(opening, node, move, dialect, board)
        opening.mover = _player_in(node, opening.mover)
    return opening


def _player_in(node: Node, otherwise: int | None) -> int | None:
    return {"B": 0, "W": 1}.get(node.text("PL").strip().upper(), otherwise)


def _start(opening: _Opening, first: Node, dialect: Dialect, board: Game) -> Game:
    mover, move = opening.mover, next_move(first)
    for node in main_line(first) if move is None else ():
        mover = _player_in(node, mover)
    if move and move.text not in GIVING_UP:
        mover = dialect.color_of(move)
    if not opening.stones and not mover:
        return board
    sides = [[cell for cell, own in opening.stones.items() if own == color] for color in (0, 1)]
    mover = int(len(sides[0]) > len(sides[1])) if mover is None else mover
    setup = dict(zip(board.colors, sides, strict=True))
    return Game(board.spec, setup=setup, to_move=board.colors[mover])


def _tags(header: Node, sides_swapped: bool) -> dict[str, str]:
    """In a setup player 0 holds Black, so a swap of sides before it exchanges the names."""
    tags = {name: header.text(key) for key, name in TAGS.items() if header.text(key)}
    numbers = str.maketrans("12", "21" if sides_swapped else "12")
    return {name.translate(numbers): text for name, text in tags.items()}


class _Walk:
    """Plays every line of one SGF tree, and builds the record."""

    def __init__(self, root: Node, spec: str | None) -> None:
        self._dialect = dialect = Dialect(root)
        board, line = Game(dialect.spec(spec)), list(main_line(root))
        start = _start_of_play(line)
        self._opening = opening = _fold(line[: start + 1], dialect, board)
        self._first, self._main_nodes = line[start], set(line)
        tags = _tags(dialect.header, opening.sides_swapped)
        self._record = Record(_start(opening, self._first, dialect, board), tags=tags)
        self._game = self._record.start.copy()
        self._is_mirrored = False
        self._gave_up: tuple[int, str] | None = None
        self._comments: dict[Turn, list[str]] = {}
        self._omissions: dict[str, None] = {}
        self._note_opening(line[:start])

    def leave_out(self, what: str) -> None:
        self._omissions[what] = None

    def _note_opening(self, nodes: list[Node]) -> None:
        if moves := self._opening.moves:
            self.leave_out(
                f"the order of play up to move {len(moves)}, which is a setup here, since a "
                "record holds no pass or added stone"
            )
            self._comments[self._record.root] = [f"Played before this: {' '.join(moves)}."]
        for node in nodes:
            self._keep_notes(node, self._record.root)
            for child in node.children[1:]:
                self.leave_out(f"the variation at line {child.line}, which comes before the setup")

    def run(self) -> Reading:
        try:
            self._play_every_line()
            self._note_result(self._record.game)
        finally:
            for turn, comments in self._comments.items():
                turn.comment = "\n".join(comments)
            note_omissions(self._record, list(self._omissions))
        return Reading(self._record, self._is_mirrored, len(self._opening.moves))

    def _play_every_line(self) -> None:
        tasks = [(self._first, self._record.root, 0, False)]
        while tasks:
            node, turn, depth, mirrored = tasks.pop()
            for _ in self._game.steps[depth:]:
                self._game.undo()
            mirror = Mirror(self._game, mirrored)
            try:
                turn = self._visit(node, turn, mirror)
            except LinkboardError as refusal:
                if node in self._main_nodes:
                    raise BadMove(f"line {node.line}: {refusal}", self._record) from None
                self.leave_out(f"a variation from line {node.line} on ({refusal})")
                continue
            depth = len(self._game.steps)
            tasks += [(child, turn, depth, mirror.on) for child in reversed(node.children)]

    def _visit(self, node: Node, turn: Turn, mirror: Mirror) -> Turn:
        move, is_main = move_in(node), node in self._main_nodes
        if _has_setup(node):
            raise BadRecord("it sets up stones")
        if move and move.text in PASSES:
            if not is_main:
                raise BadRecord("it has a pass")
            self.leave_out("a pass at the end")
        elif move and move.text in GIVING_UP:
            color = mirror.color(self._dialect.color_of(move))
            if is_main:
                self._gave_up = color, GIVING_UP[move.text]
            else:
                said = f"{self._game.colors[color].title()} {move.text}s."
                self._comments.setdefault(turn, []).append(said)
        elif move:
            marks = (m for m, text in MARKS.items() if node.values.get(text[:2]) == [text[3:-1]])
            turn.children.append(Turn([self._play(node, move, mirror)], mark=next(marks, "")))
            turn = turn.children[-1]
        self._keep_notes(node, turn)
        if is_main:
            self._is_mirrored = mirror.on
        return turn

    def _keep_notes(self, node: Node, turn: Turn) -> None:
        if notes := list(filter(None, [node.text("N"), node.text("C")])):
            self._comments.setdefault(turn, []).extend(notes)
        for key in sorted(node.values.keys() - _KEPT):
            self.leave_out(_KINDS.get(key, f"the property {quoted(key)}"))

    def _play(self, node: Node, move: Move, mirror: Mirror) -> str:
        game, color = self._game, mirror.color(self._dialect.color_of(move))
        step = "swap" if move.text in SWAPS else mirror.step(cell_of(move.text))
        try:
            if game.to_move not in (game.colors[color], None):
                raise BadRecord(f"it is not {'BW'[move.tag]}'s turn")
            game.play(step)
        except LinkboardError as refusal:
            number = len(self._opening.moves) + len(game.steps) + 1
            raise BadRecord(
                f"move {number}, {quoted(move.text)}: {refusal}{mirror.caution}"
            ) from None
        if step == "swap":
            mirror.on = self._dialect.swaps_pieces(node, move)
        return step

    def _note_result(self, game: Game) -> None:
        written = self._dialect.header.text("RE").strip()
        said = re.fullmatch(r"([BW])(?:\+(.*))?", written.upper())
        swapped_sides = "swap" in game.steps and not self._is_mirrored
        # After swap-sides, programs disagree on whether RE names a colour or a player.
        is_doubtful = swapped_sides or self._opening.sides_swapped
        winner = said and "BW".index(said[1]) ^ swapped_sides
        if game.outcome and (is_doubtful or not said):
            return
        if self._gave_up and not game.outcome:
            loser, reason = self._gave_up
            survivor = game.player_colors.index(game.colors[1 - loser])
            if winner in (None, survivor) or is_doubtful:
                set_result(self._record, game, survivor, reason)
            else:
                self.leave_out("the result, since RE gives the game to the player who gave up")
        elif said:
            reasons = (why for why, word in REASONS.items() if (said[2] or "")[:1] == word[0])
            set_result(self._record, game, winner, next(reasons, None))
        elif written.upper() in ("0", "DRAW"):
            set_result(self._record, game, None)
        elif written not in ("", "?"):
            self.leave_out(f"the result {quoted(written)}")


def read_tree(root: Node, spec: str | None, has_text_beside: bool) -> Reading:
    """One game. `spec` is for a file that does not give its game and size."""
    try:
        walk = _Walk(root, spec)
    except LinkboardError as refusal:
        raise BadRecord(f"line {root.line}: {refusal}") from None
    if has_text_beside:
        walk.leave_out("the text around the game")
    return walk.run()


def readings(text: str, spec: str | None) -> Iterator[Reading]:
    """Every game in the text."""
    return (read_tree(root, spec, beside) for root, beside in sgf_syntax.parse(text))
