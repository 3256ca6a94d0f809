"""Reading `.lbr` text. Every turn, in variations too, is played as it is read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from linkboard.core.errors import BadRecord, LinkboardError, UnnamedGame, quoted
from linkboard.game.game import Game, ruleset_of, turn_is_open
from linkboard.records.lbr_syntax import FORMAT, NO_RESULT, OPEN_TURN, RESULTS, TAG_NAME, unescape
from linkboard.records.record import MAX_TURNS, BadMove, Record, Turn, set_result
from linkboard.records.titles import on_a_known_board, title_of, title_tags

START = re.compile(rf'\[\s*+{TAG_NAME}\s*+["“]')

_STEP = r"[^\s,(){}\[\]!?]+"
_TOKEN = re.compile(
    rf"""\s*+(?:
        (?P<tag>\[\s*(?P<name>{TAG_NAME})\s*
            (?:"(?P<value>(?:[^"\\\n]++|\\.)*+)" | “(?P<curly>[^”\n]*+)”)\s*\])
      | (?P<comment>\{{(?:[^}}\\]++|\\.)*+\}})
      | (?P<bracket>[()])
      | (?P<number>[0-9]{{1,9}}\.+)
      | (?P<mark>[!?]+)
      | (?P<turn>{_STEP}(?:\s*,\s*{_STEP})*+)
      | (?P<stray>\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
_STRAYS = {"{": "a comment is never closed", "[": 'a tag is written as [Name "value"]'}


class _Token(NamedTuple):
    line: int
    match: re.Match[str]

    @property
    def kind(self) -> str:
        return self.match.lastgroup or ""

    @property
    def text(self) -> str:
        return self.match.group(self.kind)


def _games_in(text: str) -> Iterator[tuple[dict[str, str], list[_Token]]]:
    """Each game's tags and the tokens after them. A tag after moves, or a repeat, starts a game."""
    tags: dict[str, str] = {}
    body: list[_Token] = []
    line, counted = 1, 0
    for match in _TOKEN.finditer(text.rstrip()):
        start = match.start(match.lastgroup or 0)
        line, counted = line + text.count("\n", counted, start), start
        token = _Token(line, match)
        if token.kind == "stray":
            raise BadRecord(
                f"line {line}: {_STRAYS.get(token.text, f'unexpected {quoted(token.text)}')}"
            )
        if token.kind != "tag":
            body.append(token)
            continue
        if body or match["name"] in tags:
            yield tags, body
            tags, body = {}, []
        tags[match["name"]] = unescape(match["value"] or match["curly"] or "")
    yield tags, body


def _start_of(tags: dict[str, str]) -> Game:
    if tags.get("Format", FORMAT) != FORMAT:
        raise BadRecord(f"this release reads format {FORMAT}, not {quoted(tags['Format'])}")
    if "Game" not in tags:
        raise UnnamedGame('a record starts with a tag that names its game, as [Game "mirador"]')
    setup: dict[str, list[str]] = {}
    for color, *cells in filter(None, map(str.split, tags.get("Setup", "").split(";"))):
        setup.setdefault(color, []).extend(cells)
    try:
        game = on_a_known_board(tags["Game"])
        if "Setup" in tags or "ToMove" in tags:
            return Game(game.spec, setup=setup, to_move=tags.get("ToMove"))
    except UnnamedGame:
        raise
    except LinkboardError as refusal:
        raise BadRecord(f"the record's tags make no game: {refusal}") from None
    return game


class _TreeBuilder:
    """Keeps `game` at the end of `path`, the turns from the root to the one last read."""

    def __init__(self, record: Record) -> None:
        self._record, self.game = record, record.start.copy()
        self.path = [record.root]
        self.branches: list[tuple[int, Turn]] = []
        self._comments_before: list[str] = []
        # Joined at the end, since adding to a text time after time is quadratic.
        self._comments: defaultdict[Turn, list[str]] = defaultdict(list)
        self._marks: defaultdict[Turn, list[str]] = defaultdict(list)

    def read(self, body: list[_Token]) -> None:
        for token in body:
            try:
                self._take(token.kind, token.text)
            except BadRecord as refusal:
                self._keep_notes()
                raise BadMove(f"line {token.line}: {refusal}", self._record) from None
        self._keep_notes()

    def _keep_notes(self) -> None:
        for turn, comments in self._comments.items():
            turn.comment = " ".join(filter(None, comments))
        for turn, marks in self._marks.items():
            turn.mark = "".join(marks)

    def _take(self, kind: str, text: str) -> None:
        if kind == "turn":
            self._add_turn(text)
        elif kind == "comment":
            self._add_comment(unescape(text[1:-1]))
        elif kind == "mark":
            self._marks[self.path[-1]].append(text)
        elif kind == "number" and int(text.rstrip(".")) != len(self.path):
            raise BadRecord(f"turn {len(self.path)} is numbered {text}")
        elif text == "(":
            self._open_variation()
        elif text == ")":
            self._close_variation()

    def _at_variation_start(self) -> bool:
        return bool(self.branches) and self.branches[-1][0] == len(self.path)

    def _add_comment(self, text: str) -> None:
        if self._at_variation_start():
            self._comments_before.append(text.strip())
        else:
            self._comments[self.path[-1]].append(text)

    def _add_turn(self, text: str) -> None:
        game, text = self.game, "".join(text.split())
        if turn_is_open(game):
            raise BadRecord(f"{quoted(text)} follows a turn that is still open")
        before, player = len(game.steps), game.player_to_move
        try:
            if text.endswith(OPEN_TURN):
                for step in ruleset_of(game).split_turn(text.removesuffix(OPEN_TURN)):
                    game.play(step)
                    if game.player_to_move != player:
                        raise BadRecord(f"the turn is marked as open, but {step} ends it")
            else:
                game.play_turn(text)
        except LinkboardError as refusal:
            raise BadRecord(f"move {len(self.path)}, {quoted(text)}: {refusal}") from None
        turn = Turn(game.steps[before:])
        self.path[-1].children.append(turn)
        self.path.append(turn)
        if self._comments_before:
            self._comments[turn], self._comments_before = self._comments_before, []

    def _leave(self) -> Turn:
        for _ in self.path[-1].steps:
            self.game.undo()
        return self.path.pop()

    def _open_variation(self) -> None:
        if len(self.path) == 1 or self._at_variation_start():
            raise BadRecord("a variation must follow the turn that it replaces")
        replaced = self._leave()
        self.branches.append((len(self.path), replaced))

    def _close_variation(self) -> None:
        if not self.branches or self._at_variation_start():
            raise BadRecord("this ) closes no variation with a turn in it")
        depth, replaced = self.branches.pop()
        while len(self.path) > depth:
            self._leave()
        for step in replaced.steps:
            self.game.play(step)
        self.path.append(replaced)


def _read_result(record: Record, game: Game) -> None:
    written = record.tags.get("Result", NO_RESULT)
    if written == NO_RESULT:
        return
    winners = {text: player for player, text in RESULTS.items()}
    if written not in winners:
        raise BadRecord(f"Result is {', '.join(winners)} or {NO_RESULT}, not {quoted(written)}")
    set_result(record, game, winners[written], record.tags.get("Termination"))


def _without_title(text: str) -> tuple[str, dict[str, str]]:
    """Blank out any title above the first tag, keeping the lines' numbers."""
    first = START.search(text)
    above = text[: first.start() if first else 0]
    title = title_of(above, None)
    if title != above:
        raise BadRecord(
            f"line {title.count(chr(10)) + 1}: there seems to be a move above the tags. "
            "If this line is a title, start it with #"
        )
    return "\n" * title.count("\n") + text[len(title) :], title_tags(title)


def read_lbr(text: str, spec: str | None = None) -> Iterator[Record]:
    """Every record in the text. `spec` is the game for any that has no `Game` tag."""
    text, title = _without_title(text)
    for written, body in _games_in(text):
        tags, title = title | ({"Game": spec} if spec else {}) | written, {}
        record = Record(_start_of(tags), tags=tags)
        if "Game" not in written:
            tags["Game"] = record.start.spec
        if sum(token.kind == "turn" for token in body) > MAX_TURNS:
            raise BadRecord(f"a record has at most {MAX_TURNS:,} turns, variations included")
        if body and body[-1].text in (NO_RESULT, *RESULTS.values()):
            tags.setdefault("Result", body.pop().text)
        builder = _TreeBuilder(record)
        builder.read(body)
        if builder.branches:
            raise BadRecord(f"line {body[-1].line}: a variation is never closed")
        _read_result(record, builder.game)
        yield record
