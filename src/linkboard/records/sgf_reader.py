"""Hex games in SGF, in the dialects of HexGui, benzene, PlayHex and Little Golem."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from linkboard import catalog
from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.game.game import Game
from linkboard.records import sgf_syntax
from linkboard.records.record import BadMove, Record, Turn, declare_result
from linkboard.records.sgf_syntax import MARKS, REASONS, TAGS, Node
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES, Mirror

START = re.compile(r"\(\s*+;[\s;]*+(?:[A-Za-z]++\s*+\[|\))")

_LITTLE_GOLEM_GAME = 11
_GIVING_UP = {"resign": "resignation", "forfeit": "forfeit"}
_SWAPS = ("swap", SWAP_SIDES, SWAP_PIECES)


class _Move(NamedTuple):
    tag: int
    """0 for B and 1 for W."""
    text: str


def _move_in(node: Node) -> _Move | None:
    moves = [
        _Move(tag, text) for tag, name in enumerate("BW") for text in node.values.get(name, ())
    ]
    if moves[1:]:
        raise BadRecord(f"line {node.line}: a node has two moves; a ; is missing between them")
    return _Move(moves[0].tag, moves[0].text.strip().lower()) if moves else None


def _main_line(node: Node) -> Iterator[Node]:
    yield node
    while node.children:
        node = node.children[0]
        yield node


def _next_move(node: Node) -> _Move | None:
    """The first move on the main line from a node on."""
    return next(filter(None, map(_move_in, _main_line(node))), None)


def _cell(text: str) -> str:
    """Little Golem writes a row as a letter."""
    text = text.strip().lower()
    return f"{text[0]}{ord(text[1]) - ord('a') + 1}" if re.fullmatch("[a-z]{2}", text) else text


def _is_little_golem(root: Node) -> bool:
    """It has no GM, and tags the first mover W."""
    first = _next_move(root)
    if first is None:
        return "littlegolem" in root.text("SO")
    return (
        "GM" not in root.values
        and first.tag == 1
        and first.text.isalpha()
        and "AB" not in root.values
    )


def _spec(root: Node, given: Game | None) -> str:
    number, first = root.text("GM").strip(), _next_move(root)
    if not number and (given or _is_little_golem(root) or (first and not first.text.isalpha())):
        number = str(_LITTLE_GOLEM_GAME)
    name = next((name for name in catalog.NAMES if catalog.sgf_number(name) == number), None)
    if name is None:
        raise BadRecord(f"only Hex, GM[11], is read from SGF, and this is GM[{number[:9] or 1}]")
    sizes = {size.strip() for size in root.text("SZ").split(":")} - {""}
    if len(sizes) > 1:
        raise BadRecord(f"only square boards are played, not {quoted(root.text('SZ'))}")
    return f"{name}:size={sizes.pop()}" if sizes else given.spec if given else name


def _opening_nodes(root: Node) -> Iterator[Node]:
    """The nodes in which setup stones may stand: up to the first move or fork."""
    for node in _main_line(root):
        yield node
        if _move_in(node) or node.children[1:]:
            return


def _start(root: Node, given: Game | None) -> Game:
    game, stones, mover = Game(_spec(root, given)), dict[str, int | None](), None
    for node in _opening_nodes(root):
        for name, color in (("AE", None), ("AB", 0), ("AW", 1)):
            stones |= dict.fromkeys(map(_cell, node.values.pop(name, ())), color)
        mover = {"B": 0, "W": 1}.get(node.text("PL").strip().upper(), mover)
    if (first := _next_move(root)) and first.text not in _GIVING_UP:
        mover = first.tag ^ _is_little_golem(root)
    if not stones and not mover:
        return game
    sides = [[cell for cell, owner in stones.items() if owner == color] for color in (0, 1)]
    mover = int(len(sides[0]) > len(sides[1])) if mover is None else mover
    return Game(
        game.spec, setup=dict(zip(game.colors, sides, strict=True)), to_move=game.colors[mover]
    )


class _Walk:
    """Plays every line of one SGF tree, and builds the record."""

    def __init__(self, root: Node, given: Game | None) -> None:
        self._root, self._little_golem = root, _is_little_golem(root)
        tags = {name: root.text(key) for key, name in TAGS.items() if root.text(key)}
        self.record = Record(_start(root, given), tags=tags)
        self._game = self.record.start.copy()
        self._main_nodes = set(_main_line(root))
        self._mirrored_at_end = False
        self._gave_up: tuple[int, str] | None = None

    def run(self) -> Record:
        tasks = [(self._root, self.record.root, 0, False)]
        while tasks:
            node, turn, depth, mirrored = tasks.pop()
            for _ in self._game.steps[depth:]:
                self._game.undo()
            mirror = Mirror(self._game, mirrored)
            turn = self._visit(node, turn, mirror)
            depth = len(self._game.steps)
            tasks += [(child, turn, depth, mirror.on) for child in reversed(node.children)]
        self._note_result(self.record.game)
        return self.record

    def _visit(self, node: Node, turn: Turn, mirror: Mirror) -> Turn:
        if node.values.keys() & {"AB", "AW", "AE"}:
            raise BadRecord(f"line {node.line}: setup stones must come before every move")
        move, notes = _move_in(node), [node.text("N"), node.text("C")]
        color = mirror.color(move.tag ^ self._little_golem) if move else 0
        if move and move.text in _GIVING_UP and node in self._main_nodes:
            self._gave_up = color, _GIVING_UP[move.text]
        elif move and move.text in _GIVING_UP:
            notes.append(f"{self._game.colors[color].title()} {move.text}s.")
        elif move:
            turn.children.append(Turn([self._play(node, move, color, mirror)]))
            turn = turn.children[-1]
            marks = (
                mark for mark, text in MARKS.items() if node.values.get(text[:2]) == [text[3:-1]]
            )
            turn.mark = next(marks, "")
        turn.comment = "\n".join(filter(None, [turn.comment, *notes]))
        if node in self._main_nodes:
            self._mirrored_at_end = mirror.on
        return turn

    def _swaps_pieces(self, node: Node, move: _Move) -> bool:
        """Programs disagree on the words. The tell is whether the same colour moves again."""
        reply = _next_move(node.children[0]) if node.children else None
        if self._little_golem or reply is None or reply.text in _GIVING_UP:
            return self._little_golem or move.text == SWAP_PIECES
        return reply.tag != move.tag and move.text != SWAP_SIDES

    def _play(self, node: Node, move: _Move, color: int, mirror: Mirror) -> str:
        game = self._game
        step = "swap" if move.text in _SWAPS else mirror.step(_cell(move.text))
        try:
            if game.to_move not in (game.colors[color], None):
                raise BadRecord(f"it is not {'BW'[move.tag]}'s turn")
            game.play(step)
        except LinkboardError as refusal:
            turned = " (the board is mirrored after swap-pieces)" * mirror.on
            place = f"line {node.line}: move {len(game.steps) + 1}, {quoted(move.text)}"
            raise BadMove(f"{place}: {refusal}{turned}", self.record) from None
        if step == "swap":
            mirror.on = self._swaps_pieces(node, move)
        return step

    def _note_result(self, game: Game) -> None:
        written = self._root.text("RE").strip().upper()
        said = re.fullmatch(r"([BW])(?:\+(.*))?", written)
        swapped_sides = "swap" in game.steps and not self._mirrored_at_end
        if game.outcome and (swapped_sides or not said):
            # After swap-sides, programs disagree on whether RE names a colour or a player.
            return
        if self._gave_up and not game.outcome:
            loser, reason = self._gave_up
            declare_result(
                self.record, game, game.player_colors.index(game.colors[1 - loser]), reason
            )
        elif said:
            reasons = (why for why, word in REASONS.items() if (said[2] or "")[:1] == word[0])
            winner = "BW".index(said[1]) ^ swapped_sides
            declare_result(self.record, game, winner, next(reasons, None))
        elif written in ("0", "DRAW"):
            declare_result(self.record, game, None)


def read(text: str, start: int, given: Game | None) -> Iterator[Record]:
    """Every game in the text, from one place on."""
    for root in sgf_syntax.parse(text, start):
        try:
            walk = _Walk(root, given)
        except LinkboardError as refusal:
            raise BadRecord(f"line {root.line}: {refusal}") from None
        yield walk.run()
