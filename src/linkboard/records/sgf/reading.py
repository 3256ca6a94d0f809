"""Playing an SGF tree, and building its record.

A record cannot hold everything that SGF can. Stones that the main line adds, and its passes,
become the record's setup. A variation stops where it has either. The record's `Omitted` tag names
whatever is left out.
"""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.game.game import Game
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
from linkboard.records.sgf.dialect import Dialect
from linkboard.records.sgf.moves import GIVING_UP, PASSES, SWAPS, Move, cell_of, move_in
from linkboard.records.sgf.setups import SETUP_PROPERTIES, Prelude, has_setup, start_of_play
from linkboard.records.sgf.syntax import (
    COLOR_LETTERS,
    MARKS,
    REASONS,
    TAGS,
    GameTree,
    SgfNode,
    parse,
)
from linkboard.records.swapped_pieces import Mirror

_KEPT_PROPERTIES = {
    *COLOR_LETTERS,
    "C",
    "N",
    "PL",
    *SETUP_PROPERTIES,
    *(mark.name for mark in MARKS.values()),
}
_WORDS_FOR_OMITTED = {
    **dict.fromkeys(["BL", "WL", "OB", "OW"], "the clocks' times"),
    **dict.fromkeys(["LB", "TR", "CR", "SQ", "MA", "AR", "LN", "SL"], "marks on the board"),
}
_WIN = re.compile(r"(?P<letter>[BW])(?:\+(?P<how>.*))?")
_OTHER_PLAYERS_NUMBER = str.maketrans("12", "21")


class Reading(NamedTuple):
    """A record, and what a caller needs in order to talk about it in the file's own terms."""

    record: Record
    is_mirrored: bool = False
    """Whether the file swaps pieces, so that its last position is the record's mirror image."""
    moves_in_setup: int = 0
    """How many of the file's moves became a part of the record's setup."""


class _Visit(NamedTuple):
    """A node that is still to be played, and how things stood after its parent."""

    node: SgfNode
    turn: Turn
    steps_played: int
    is_mirrored: bool


class _GivingUp(NamedTuple):
    color: int
    reason: str


def _tags_in(header: SgfNode, *, sides_swapped: bool) -> dict[str, str]:
    """In a setup player 0 holds Black, so a swap of sides before it exchanges the players' tags."""
    tags = {tag: header.text(name) for name, tag in TAGS.items() if header.text(name)}
    if sides_swapped:
        return {tag.translate(_OTHER_PLAYERS_NUMBER): text for tag, text in tags.items()}
    return tags


def _mark_in(node: SgfNode) -> str:
    for sign, mark in MARKS.items():
        if node.values.get(mark.name) == [mark.value]:
            return sign
    return ""


def _reason_for(how: str) -> str | None:
    """The reason in a result such as `B+Resign`. SGF lets it be cut to its first letter."""
    for reason, word in REASONS.items():
        if how.startswith(word[0]):
            return reason
    return None


class _TreeReader:
    """Plays every line of one SGF tree, and builds the record."""

    def __init__(self, root: SgfNode, request: Request) -> None:
        self._needs_every_move = request.needs_every_move
        self._dialect = Dialect(root)
        empty_board = request.game_for(self._dialect.spec(request))
        main_line = list(root.main_line())
        start = start_of_play(main_line)
        self._main_nodes = set(main_line)
        self._prelude = Prelude(main_line[: start + 1], self._dialect, empty_board)
        tags = _tags_in(self._dialect.header, sides_swapped=self._prelude.sides_swapped)
        self._record = Record(self._prelude.new_game(), tags=tags)
        self._game = self._record.start.copy()
        self._main_line_is_mirrored = False
        self._gave_up: _GivingUp | None = None
        self._comments: dict[Turn, list[str]] = {}
        self._omissions: dict[str, None] = {}  # A set that keeps its order.
        self._note_prelude(main_line[:start])

    def leave_out(self, what: str) -> None:
        """Name something in the record's `Omitted` tag."""
        self._omissions[what] = None

    def _leave_out_moves(self, what: str) -> None:
        if self._needs_every_move:
            raise BadRecord(f"it cannot be read whole: {what}")
        self.leave_out(what)

    def _note_prelude(self, nodes: list[SgfNode]) -> None:
        """Keep what can be kept of the nodes that became the setup, and name the rest."""
        if moves := self._prelude.moves:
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

    def read(self) -> Reading:
        """Play the tree."""
        try:
            self._play_every_line()
            self._note_result(self._record.game)
        finally:
            # A `BadMove` carries the record as far as it was read, and that needs its notes too.
            for turn, comments in self._comments.items():
                turn.comment = "\n".join(comments)
            note_omissions(self._record, list(self._omissions))
        return Reading(self._record, self._main_line_is_mirrored, len(self._prelude.moves))

    def _play_every_line(self) -> None:
        """A fault in the main line refuses the game. A fault in a variation only ends that."""
        first = self._prelude.last_node
        waiting = [_Visit(first, self._record.root, steps_played=0, is_mirrored=False)]
        while waiting:
            node, turn, steps_played, is_mirrored = waiting.pop()
            for _ in self._game.steps[steps_played:]:
                self._game.undo()
            mirror = Mirror(self._game, on=is_mirrored)
            try:
                turn = self._visit(node, turn, mirror)
            except LinkboardError as refusal:
                if node in self._main_nodes:
                    raise BadMove(f"line {node.line}: {refusal}", self._record) from None
                self._leave_out_moves(f"a variation from line {node.line} on ({refusal})")
                continue
            steps_played = len(self._game.steps)
            for child in reversed(node.children):
                waiting.append(_Visit(child, turn, steps_played, mirror.on))

    def _visit(self, node: SgfNode, turn: Turn, mirror: Mirror) -> Turn:
        """Play a node after `turn`, and return the turn that the node's children follow."""
        move = move_in(node)
        is_main = node in self._main_nodes
        if has_setup(node):
            raise BadRecord("it sets up stones")
        if move and move.text in PASSES:
            if not is_main:
                raise BadRecord("it has a pass")
            self._leave_out_moves("a pass at the end")
        elif move and move.text in GIVING_UP:
            color = mirror.color(self._dialect.color_of(move))
            if is_main:
                self._gave_up = _GivingUp(color, GIVING_UP[move.text])
            else:
                sentence = f"{self._game.colors[color].title()} {move.text}s."
                self._comments.setdefault(turn, []).append(sentence)
        elif move:
            step = self._play(node, move, mirror)
            turn.children.append(Turn([step], mark=_mark_in(node)))
            turn = turn.children[-1]
        self._keep_notes(node, turn)
        if is_main:
            self._main_line_is_mirrored = mirror.on
        return turn

    def _keep_notes(self, node: SgfNode, turn: Turn) -> None:
        """The node's name and its comment become the turn's comment."""
        for note in (node.text("N"), node.text("C")):
            if note:
                self._comments.setdefault(turn, []).append(note)
        for name in sorted(node.values.keys() - _KEPT_PROPERTIES):
            self.leave_out(_WORDS_FOR_OMITTED.get(name, f"the property {quoted(name)}"))

    def _play(self, node: SgfNode, move: Move, mirror: Mirror) -> str:
        """Play a stone or a swap, and return it as our step."""
        game = self._game
        color = mirror.color(self._dialect.color_of(move))
        step = "swap" if move.text in SWAPS else mirror.step(cell_of(move.text))
        try:
            if game.to_move not in (game.colors[color], None):
                raise BadRecord(f"it is not {move.letter}'s turn")
            game.play(step)
        except LinkboardError as refusal:
            number = len(self._prelude.moves) + len(game.steps) + 1
            raise BadRecord(
                f"move {number}, {quoted(move.text)}: {refusal}{mirror.caution}"
            ) from None
        if step == "swap":
            mirror.on = self._dialect.swaps_pieces(node, move)
        return step

    def _note_result(self, game: Game) -> None:
        """Settle the result from the board, from any move that gives up, and from RE."""
        written = self._dialect.header.text("RE").strip()
        win = _WIN.fullmatch(written.upper())
        swapped_sides = "swap" in game.steps and not self._main_line_is_mirrored
        winner = None
        if win:
            color = COLOR_LETTERS.index(win["letter"])
            winner = 1 - color if swapped_sides else color
        # After swap-sides, programs disagree on whether RE names a colour or a player.
        is_doubtful = swapped_sides or self._prelude.sides_swapped
        if game.outcome and (is_doubtful or not win):
            return
        if self._gave_up and not game.outcome:
            opponent = game.player_colors.index(game.colors[1 - self._gave_up.color])
            if winner in (None, opponent) or is_doubtful:
                set_result(self._record, game, opponent, self._gave_up.reason)
            else:
                self.leave_out("the result, since RE gives the game to the player who gave up")
        elif win:
            set_result(self._record, game, winner, _reason_for(win["how"] or ""))
        elif written.upper() in ("0", "DRAW"):
            set_result(self._record, game, winner=None)
        elif written not in ("", "?"):
            self.leave_out(f"the result {quoted(written)}")


def read_tree(tree: GameTree, request: Request) -> Reading:
    """Read one game. The tree is used up on the way."""
    try:
        reader = _TreeReader(tree.root, request)
    except Contradiction:
        raise
    except LinkboardError as refusal:
        raise BadRecord(f"line {tree.root.line}: {refusal}") from None
    if tree.has_text_beside:
        reader.leave_out("the text around the game")
    return reader.read()


def _record_of(tree: GameTree, request: Request) -> Record:
    return read_tree(tree, request).record


def read(text: str, request: Request) -> Iterator[Pending]:
    """Every game in the text."""
    for tree in parse(text):
        if isinstance(tree, BadRecord):
            yield refusing(tree)
        else:
            yield functools.partial(_record_of, tree, request)


def first_reading(text: str, request: Request) -> Reading:
    """The text's first game."""
    tree = next(parse(text), BadRecord("it holds no game"))
    if isinstance(tree, BadRecord):
        raise tree
    return read_tree(tree, request)
