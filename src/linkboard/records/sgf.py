"""Hex games in SGF, as records. What a node means depends on the program that wrote it.

A record has stones set up only at its start, and Hex has no pass. So where the main line has
either, the record starts from the position after the last of them, and a variation that has one
stops there. Whatever is left out is named in a tag.
"""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import NamedTuple

from linkboard import catalog
from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.game.game import Game, ruleset_of, setup_of
from linkboard.records import sgf_syntax
from linkboard.records.lbr import write_lbr
from linkboard.records.record import (
    BadMove,
    Pending,
    Record,
    Turn,
    note_omissions,
    refusing,
    set_result,
)
from linkboard.records.request import Contradiction, Request
from linkboard.records.sgf_syntax import MARKS, REASONS, TAGS, Node, escape
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES, Mirror

GIVING_UP = {"resign": "resignation", "forfeit": "forfeit"}
SWAPS = ("swap", SWAP_SIDES, SWAP_PIECES)
PASSES = ("pass", "", "tt")

_HEX = "11"
_ABOUT_THE_GAME = (*TAGS, "RE", "SZ", "GM", "AP", "FF", "CA", "ST", "HA")
_OTHER_GAMES = re.compile(r"(havannah|twixt|connect6|gomoku|reversi|go)(?:gui|[0-9]*\.|[0-9]*$)")
_SWAPPING_SIDES = re.compile(r"hexgui:(?:0\.[0-9]|1\.0)\b|benzene|twogtp")
_SWAPPING_PIECES = re.compile(r"hexworld|playhex|trmph")

_SETUP = {"AE": None, "AB": 0, "AW": 1}
_KEPT = {"B", "W", "C", "N", "PL", *_SETUP, *(text[:2] for text in MARKS.values())}
_KINDS = {
    **dict.fromkeys(["BL", "WL", "OB", "OW"], "the clocks' times"),
    **dict.fromkeys(["LB", "TR", "CR", "SQ", "MA", "AR", "LN", "SL"], "marks on the board"),
}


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
        moves = (node.text(name) for node in main_line(root) for name in "BW")
        self._has_swap = any(move.strip().lower() in SWAPS for move in moves)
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

    def spec(self, request: Request) -> str:
        """All that the file says of its game: the name, any size, and by a swap the pie rule."""
        if other := self._other_game():
            raise BadRecord(f"this is a game of {other}, not of Hex, and only Hex is read from SGF")
        number, first = self.header.text("GM").strip(), self._first
        is_like_hex = self.is_little_golem or (first and not first.text.isalpha())
        if not number and (request.spec or is_like_hex):
            number = _HEX
        name = next((name for name in catalog.NAMES if catalog.sgf_number(name) == number), None)
        if name is None:
            raise BadRecord(
                f"only Hex, GM[11], is read from SGF, and this has GM {quoted(number or '1')}"
            )
        sizes = {size.strip() for size in self.header.text("SZ").split(":")} - {""}
        if len(sizes) > 1:
            raise BadRecord(f"only square boards are played, not {quoted(self.header.text('SZ'))}")
        options = [f"size={size}" for size in sizes]
        if self._has_swap:
            options.append("swap=on")
        return f"{name}:{','.join(options)}"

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
        if cell in opening.stones or cell not in ruleset_of(board).notation.mirrored_cells:
            raise BadRecord(f"move {len(opening.moves)}, {quoted(move.text)}, is no empty cell")
        opening.stones[cell] = dialect.color_of(move)


def _fold(nodes: list[Node], dialect: Dialect, board: Game) -> _Opening:
    """The position once the last node's stones are set up, before its move."""
    opening, cells = _Opening(), set(ruleset_of(board).board.cells)
    for node in nodes:
        for name, color in _SETUP.items():
            for cell in cells_in(node.values.pop(name, [])):
                if cell not in cells:
                    raise BadRecord(f"in the setup, {ruleset_of(board).wording.no_such_cell(cell)}")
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

    def __init__(self, root: Node, request: Request) -> None:
        self._needs_every_move = request.needs_every_move
        self._dialect = dialect = Dialect(root)
        board = request.game_for(dialect.spec(request))
        line = list(main_line(root))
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

    def _leave_out_moves(self, what: str) -> None:
        if self._needs_every_move:
            raise BadRecord(f"it cannot be read whole: {what}")
        self.leave_out(what)

    def _note_opening(self, nodes: list[Node]) -> None:
        if moves := self._opening.moves:
            self._leave_out_moves(
                f"the order of play up to move {len(moves)}, which is a setup here, since a "
                "record holds no pass or added stone"
            )
            self._comments[self._record.root] = [f"Played before this: {' '.join(moves)}."]
        for node in nodes:
            self._keep_notes(node, self._record.root)
            for child in node.children[1:]:
                self._leave_out_moves(
                    f"the variation at line {child.line}, which comes before the setup"
                )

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
                self._leave_out_moves(f"a variation from line {node.line} on ({refusal})")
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
            self._leave_out_moves("a pass at the end")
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


def read_tree(root: Node, request: Request, has_text_beside: bool) -> Reading:
    """One game."""
    try:
        walk = _Walk(root, request)
    except Contradiction:
        raise
    except LinkboardError as refusal:
        raise BadRecord(f"line {root.line}: {refusal}") from None
    if has_text_beside:
        walk.leave_out("the text around the game")
    return walk.run()


def _record_of(root: Node, has_text_beside: bool, request: Request) -> Record:
    return read_tree(root, request, has_text_beside).record


def read(text: str, request: Request) -> Iterator[Pending]:
    """Every game in the text."""
    for game in sgf_syntax.parse(text):
        if isinstance(game, BadRecord):
            yield refusing(game)
        else:
            yield functools.partial(_record_of, *game, request)


def first_reading(text: str, request: Request) -> Reading:
    """The text's first game."""
    game = next(sgf_syntax.parse(text), BadRecord("it holds no game"))
    if isinstance(game, BadRecord):
        raise game
    return read_tree(game[0], request, game[1])


def _root(record: Record) -> Iterator[str]:
    start, ruleset = record.start, ruleset_of(record.start)
    number = catalog.sgf_number(ruleset.info.name)
    if number is None:
        raise BadRecord(f"SGF has no form for {ruleset.info.title}; write a .lbr file")
    yield f";FF[4]GM[{number}]CA[UTF-8]SZ[{ruleset.options['size']}]"
    for key, name in TAGS.items():
        yield key + escape(str(record.tags[name])) if name in record.tags else ""
    if result := record.result:
        side = result.winner and "BW"[start.colors.index(result.winner)]
        yield f"RE[{side}+{REASONS.get(result.reason, '')}]" if side else "RE[0]"
    if setup := setup_of(start):
        for key, cells in zip(("AB", "AW"), setup.by_color(start.colors).values(), strict=True):
            yield key + "".join(map(escape, cells)) if cells else ""
        yield f"PL[{'BW'[start.colors.index(setup.to_move)]}]"


def _notes(turn: Turn) -> str:
    return MARKS.get(turn.mark, "") + (f"C{escape(turn.comment)}" if turn.comment else "")


def _tree(record: Record) -> Iterator[str]:
    """A stack of tasks stands in for recursion, as trees are deep."""
    start = record.start
    tasks: list[str | tuple[Turn, int]] = [(record.root, int(start.to_move == start.colors[1]))]
    while tasks:
        task = tasks.pop()
        if isinstance(task, str):
            yield task
            continue
        parent, color = task
        opener, closer = "()" if parent.children[1:] else ("", "")
        for turn in reversed(parent.children):
            swaps = turn.steps == ["swap"]
            node = (
                f"\n{opener};{'BW'[color]}[{SWAP_SIDES if swaps else turn.steps[0]}]{_notes(turn)}"
            )
            tasks += [closer, (turn, color if swaps else 1 - color), node]


def write_sgf(record: Record) -> str:
    """The text of one record. `PB` is whoever moved first, and `RE` names the winning colour."""
    write_lbr(record)  # This plays every line, and refuses an illegal one.
    return "".join(["(", *_root(record), _notes(record.root), *_tree(record), ")\n"])
