"""Reading `.lbr` text. Every turn, in variations too, is played as it is read."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from linkboard.core.errors import BadRecord, LinkboardError, UnnamedGame, quoted
from linkboard.game.game import Game, ruleset_of, turn_is_open
from linkboard.records.lbr.syntax import FORMAT, OPEN_TURN, START, TAG_NAME, unescape
from linkboard.records.patterns import OR_STOP
from linkboard.records.record import (
    MAX_TURNS,
    NO_RESULT,
    RESULTS,
    BadMove,
    Pending,
    Record,
    Turn,
    set_result,
)
from linkboard.records.request import Contradiction, Request
from linkboard.records.titles import title_of, title_tags

_STEP = r"[^\s,(){}\[\]!?]+"
_TOKEN = re.compile(
    rf"""\s*+(?:
        (?P<tag>\[\s*(?P<name>{TAG_NAME})\s*
            (?:"(?P<value>(?:[^"\\\n]++|\\.{OR_STOP})*+)" | “(?P<curly>[^”\n]*+)”)\s*\])
      | (?P<comment>\{{(?:[^}}\\]++|\\.{OR_STOP})*+\}})
      | (?P<bracket>[()])
      | (?P<number>[0-9]{{1,9}}\.+)
      | (?P<mark>[!?]+)
      | (?P<turn>{_STEP}(?:\s*,\s*{_STEP}{OR_STOP})*+)
      | (?P<bad_tag>\[\s*+{TAG_NAME}\s*+["“][^\n]*+)
      | (?P<stray>\{{.*+|\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
_BAD_TAG = 'a tag is written as [Name "value"]'
_STRAY_FAULTS = {"{": "a comment is never closed", "[": _BAD_TAG}


class _Token(NamedTuple):
    """`kind` is the name of the group in `_TOKEN` that matched."""

    line: int
    kind: str
    text: str


class _GameText(NamedTuple):
    """One game's tags, and the tokens that follow them."""

    tags: dict[str, str]
    body: list[_Token]


class _Variation(NamedTuple):
    """An open variation: the turn that it replaces, and the length of the path before that."""

    depth: int
    replaced: Turn


def _games_in(text: str) -> Iterator[_GameText]:
    """Split the text into games. A tag starts a new game if it follows moves, or is a repeat."""
    game = _GameText({}, [])
    line = 1
    counted_to = 0
    for match in _TOKEN.finditer(text.rstrip()):
        kind = match.lastgroup or ""
        line += text.count("\n", counted_to, match.start(kind))
        counted_to = match.start(kind)
        if kind in ("tag", "bad_tag"):
            follows_moves = game.body and game.body[-1].kind != "bad_tag"
            if follows_moves or match["name"] in game.tags:
                yield game
                game = _GameText({}, [])
        if kind == "tag":
            game.tags[match["name"]] = unescape(match["value"] or match["curly"] or "")
        else:
            game.body.append(_Token(line, kind, match[kind]))
    yield game


def _stones_in(setup_tag: str) -> dict[str, list[str]]:
    """Each colour's cells, from text such as `black c3 e5; white d4`."""
    stones: dict[str, list[str]] = {}
    for side in setup_tag.split(";"):
        if side.strip():
            color, *cells = side.split()
            stones.setdefault(color, []).extend(cells)
    return stones


def _start_of(tags: dict[str, str], request: Request) -> Game:
    if tags.get("Format", FORMAT) != FORMAT:
        raise BadRecord(f"this release reads format {FORMAT}, not {quoted(tags['Format'])}")
    spec = tags.get("Game", request.spec)
    if spec is None:
        raise UnnamedGame('a record starts with a tag that names its game, as [Game "mirador"]')
    try:
        game = request.game_for(spec)
        if "Setup" in tags or "ToMove" in tags:
            stones = _stones_in(tags.get("Setup", ""))
            return Game(game.spec, setup=stones, to_move=tags.get("ToMove"))
    except (UnnamedGame, Contradiction):
        raise
    except LinkboardError as refusal:
        raise BadRecord(f"the record's tags make no game: {refusal}") from None
    return game


class _TreeBuilder:
    """Adds a game's tokens to a record's tree.

    `_path` holds the turns from the root to the one that was read last, and `game` is always the
    position at the end of that path. So the path's length is the number of the next turn.
    """

    def __init__(self, record: Record) -> None:
        self._record = record
        self.game = record.start.copy()
        self._path = [record.root]
        self._variations: list[_Variation] = []
        # A comment at the start of a variation belongs to a turn that has not been read yet.
        self._waiting_comments: list[str] = []
        # These are joined at the end, since adding to a text time after time is quadratic.
        self._comments: defaultdict[Turn, list[str]] = defaultdict(list)
        self._marks: defaultdict[Turn, list[str]] = defaultdict(list)

    def read(self, body: list[_Token]) -> None:
        """Add every token."""
        for token in body:
            try:
                self._take(token.kind, token.text)
            except BadRecord as refusal:
                self._keep_notes()
                raise BadMove(f"line {token.line}: {refusal}", self._record) from None
        self._keep_notes()
        if self._variations:
            raise BadRecord(f"line {body[-1].line}: a variation is never closed")

    def _keep_notes(self) -> None:
        for turn, comments in self._comments.items():
            turn.comment = " ".join(comment for comment in comments if comment)
        for turn, marks in self._marks.items():
            turn.mark = "".join(marks)

    def _take(self, kind: str, text: str) -> None:
        if kind == "turn":
            self._add_turn("".join(text.split()))
        elif kind == "comment":
            self._add_comment(unescape(text[1:-1]))
        elif kind == "mark":
            self._marks[self._path[-1]].append(text)
        elif kind == "number" and int(text.rstrip(".")) != len(self._path):
            raise BadRecord(f"turn {len(self._path)} is numbered {text}")
        elif text == "(":
            self._open_variation()
        elif text == ")":
            self._close_variation()
        elif kind == "stray":
            raise BadRecord(_STRAY_FAULTS.get(text[0], f"unexpected {quoted(text)}"))

    def _at_variation_start(self) -> bool:
        return bool(self._variations) and self._variations[-1].depth == len(self._path)

    def _add_comment(self, text: str) -> None:
        if self._at_variation_start():
            self._waiting_comments.append(text.strip())
        else:
            self._comments[self._path[-1]].append(text)

    def _play_open_turn(self, text: str) -> None:
        player = self.game.player_to_move
        for step in ruleset_of(self.game).notation.split_turn(text):
            self.game.play(step)
            if self.game.player_to_move != player:
                raise BadRecord(f"the turn is marked as open, but {step} ends it")

    def _add_turn(self, text: str) -> None:
        if turn_is_open(self.game):
            raise BadRecord(f"{quoted(text)} follows a turn that is still open")
        steps_before = len(self.game.steps)
        try:
            if text.endswith(OPEN_TURN):
                self._play_open_turn(text.removesuffix(OPEN_TURN))
            else:
                self.game.play_turn(text)
        except LinkboardError as refusal:
            raise BadRecord(f"move {len(self._path)}, {quoted(text)}: {refusal}") from None
        turn = Turn(self.game.steps[steps_before:])
        self._path[-1].children.append(turn)
        self._path.append(turn)
        if self._waiting_comments:
            self._comments[turn] = self._waiting_comments
            self._waiting_comments = []

    def _take_back_turn(self) -> Turn:
        turn = self._path.pop()
        for _ in turn.steps:
            self.game.undo()
        return turn

    def _open_variation(self) -> None:
        if len(self._path) == 1 or self._at_variation_start():
            raise BadRecord("a variation must follow the turn that it replaces")
        replaced = self._take_back_turn()
        self._variations.append(_Variation(len(self._path), replaced))

    def _close_variation(self) -> None:
        if not self._variations or self._at_variation_start():
            raise BadRecord("this ) closes no variation with a turn in it")
        depth, replaced = self._variations.pop()
        while len(self._path) > depth:
            self._take_back_turn()
        for step in replaced.steps:
            self.game.play(step)
        self._path.append(replaced)


def _read_result(record: Record, game: Game) -> None:
    written = record.tags.get("Result", NO_RESULT)
    if written == NO_RESULT:
        return
    winners = {text: player for player, text in RESULTS.items()}
    if written not in winners:
        raise BadRecord(f"Result is {', '.join(winners)} or {NO_RESULT}, not {quoted(written)}")
    set_result(record, game, winners[written], record.tags.get("Termination"))


def _record_of(tags: dict[str, str], body: list[_Token], request: Request) -> Record:
    if body and body[0].kind == "bad_tag":
        raise BadRecord(f"line {body[0].line}: {_BAD_TAG}")
    record = Record(_start_of(tags, request), tags=dict(tags))
    if request.spec:
        record.tags["Game"] = record.start.spec
    if sum(1 for token in body if token.kind == "turn") > MAX_TURNS:
        raise BadRecord(f"a record has at most {MAX_TURNS:,} turns, variations included")
    # As in PGN, the result may follow the moves.
    if body and body[-1].text in (NO_RESULT, *RESULTS.values()):
        record.tags.setdefault("Result", body[-1].text)
        body = body[:-1]
    builder = _TreeBuilder(record)
    builder.read(body)
    _read_result(record, builder.game)
    return record


def _title_above_tags(text: str) -> str:
    first_tag = START.search(text)
    above = text[: first_tag.start()] if first_tag else ""
    title = title_of(above, game=None)
    if title != above:
        line = title.count("\n") + 1
        raise BadRecord(
            f"line {line}: there seems to be a move above the tags. "
            "If this line is a title, start it with #"
        )
    return title


def read(text: str, request: Request) -> Iterator[Pending]:
    """Every game in the text. A title above the first tag is kept with the first game."""
    title = _title_above_tags(text)
    # The title's line breaks stay, so that a refusal gives the right line.
    untitled = "\n" * title.count("\n") + text[len(title) :]
    tags_from_title = title_tags(title)
    for tags, body in _games_in(untitled):
        yield functools.partial(_record_of, tags_from_title | tags, body, request)
        tags_from_title = {}
