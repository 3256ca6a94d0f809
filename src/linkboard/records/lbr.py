"""Reading and writing `.lbr` text. Every turn, in variations too, is played as it is read."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from linkboard.core.errors import BadRecord, IllegalMove, LinkboardError, UnnamedGame, quoted
from linkboard.core.text import HIDDEN
from linkboard.game.game import Game, ruleset_of, setup_of, turn_is_open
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

FORMAT = "1"
OPEN_TURN = ",..."
DERIVED_TAGS = ("Format", "Game", "Setup", "ToMove", "Result", "Termination")
"""Tags that are written from the game itself, whatever a record's `tags` say."""
TAG_NAME = r"[A-Za-z][A-Za-z0-9_-]*"

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)

START = re.compile(rf'\[\s*+{TAG_NAME}\s*+["“]')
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
_STRAYS = {"{": "a comment is never closed", "[": 'a tag is written as [Name "value"]'}
_LINE_WIDTH = 96


def escape(text: str, closer: str) -> str:
    """Text made safe to stand before `closer`. Only a comment keeps its line breaks as they are."""

    def escaped(match: re.Match[str]) -> str:
        character = match.group()
        if character == "\n":
            return character if closer == "}" else "\\n"
        return f"\\{character}" if character in ("\\", closer) else f"\\u{ord(character):04x}"

    return re.sub(f"[\\\\{closer}\n{HIDDEN}]", escaped, text)


def unescape(text: str) -> str:
    """The inverse of `escape`. A backslash that escapes nothing, as in a typed path, is kept."""

    def plain(match: re.Match[str]) -> str:
        code = match.group(1)
        if len(code) > 1:
            return chr(int(code[1:], 16))
        return "\n" if code == "n" else code if code in '\\"}' else match.group()

    return _ESCAPE.sub(plain, text)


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
        if token.kind not in ("tag", "bad_tag"):
            body.append(token)
            continue
        if (body and body[-1].kind != "bad_tag") or match["name"] in tags:
            yield tags, body
            tags, body = {}, []
        if token.kind == "tag":
            tags[match["name"]] = unescape(match["value"] or match["curly"] or "")
        else:
            body.append(token)
    yield tags, body


def _start_of(tags: dict[str, str], request: Request) -> Game:
    if tags.get("Format", FORMAT) != FORMAT:
        raise BadRecord(f"this release reads format {FORMAT}, not {quoted(tags['Format'])}")
    spec = tags.get("Game", request.spec)
    if spec is None:
        raise UnnamedGame('a record starts with a tag that names its game, as [Game "mirador"]')
    setup: dict[str, list[str]] = {}
    for color, *cells in filter(None, map(str.split, tags.get("Setup", "").split(";"))):
        setup.setdefault(color, []).extend(cells)
    try:
        game = request.game_for(spec)
        if "Setup" in tags or "ToMove" in tags:
            return Game(game.spec, setup=setup, to_move=tags.get("ToMove"))
    except (UnnamedGame, Contradiction):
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
        elif kind == "stray":
            raise BadRecord(_STRAYS.get(text[0], f"unexpected {quoted(text)}"))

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
                for step in ruleset_of(game).notation.split_turn(text.removesuffix(OPEN_TURN)):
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


def _record_of(tags: dict[str, str], body: list[_Token], request: Request) -> Record:
    if body and body[0].kind == "bad_tag":
        raise BadRecord(f"line {body[0].line}: {_STRAYS['[']}")
    record = Record(_start_of(tags, request), tags=dict(tags))
    if request.spec:
        record.tags["Game"] = record.start.spec
    if sum(token.kind == "turn" for token in body) > MAX_TURNS:
        raise BadRecord(f"a record has at most {MAX_TURNS:,} turns, variations included")
    if body and body[-1].text in (NO_RESULT, *RESULTS.values()):
        record.tags.setdefault("Result", body[-1].text)
        body = body[:-1]
    builder = _TreeBuilder(record)
    builder.read(body)
    if builder.branches:
        raise BadRecord(f"line {body[-1].line}: a variation is never closed")
    _read_result(record, builder.game)
    return record


def read_lbr(text: str, request: Request) -> Iterator[Pending]:
    """Every game in the text."""
    text, title = _without_title(text)
    for tags, body in _games_in(text):
        yield functools.partial(_record_of, title | tags, body, request)
        title = {}


def _tags(record: Record) -> dict[str, str]:
    tags = {"Format": FORMAT, "Game": record.start.spec}
    if setup := setup_of(record.start):
        sides = setup.by_color(record.start.colors).items()
        tags["Setup"] = "; ".join(" ".join([color, *cells]) for color, cells in sides)
        tags["ToMove"] = setup.to_move
    for name, value in record.tags.items():
        if not re.fullmatch(TAG_NAME, name):
            raise BadRecord(f"a tag's name is letters and digits, not {quoted(name)}")
        if name not in DERIVED_TAGS:
            tags[name] = str(value)
    if result := record.result:
        tags["Result"] = NO_RESULT if result.reason == "limit" else RESULTS[result.player]
        tags["Termination"] = result.reason
    return tags


def turn_text(steps: list[str], is_open: bool) -> str:
    """A turn as records write it: `end` is implied unless it is all that there is."""
    written = [step for step in steps if step != "end"] or steps
    return ",".join(written) + (OPEN_TURN if is_open else "")


def _comment(turn: Turn) -> list[tuple[str, str]]:
    return [("comment", turn.comment)] if turn.comment else []


def _play(game: Game, turn: Turn) -> None:
    for step in turn.steps:
        game.play(step)


def in_reading_order(record: Record) -> Iterator[tuple[str, str]]:
    """Each `turn`, `comment`, `(` and `)` of the tree, as its kind and its text.

    A stack of tasks stands in for recursion, as trees are deep.
    """
    game = record.start.copy()
    yield from _comment(record.root)
    tasks: list[tuple[str, Turn, int]] = [("children", record.root, 1)]
    while tasks:
        task, turn, number = tasks.pop()
        if task == "write":
            _play(game, turn)
            yield "turn", f"{number}. {turn_text(turn.steps, turn_is_open(game))}{turn.mark}"
            yield from _comment(turn)
        elif task == "enter":
            _play(game, turn)
        elif task == "leave":
            for _ in turn.steps:
                game.undo()
        elif task in "()":
            yield task, task
        elif turn.children:
            main, *others = turn.children
            plan = [("write", main, number), ("leave", main, 0)]
            for other in others:
                plan += [("(", other, 0), ("write", other, number), ("children", other, number + 1)]
                plan += [("leave", other, 0), (")", other, 0)]
            plan += [("enter", main, 0), ("children", main, number + 1), ("leave", main, 0)]
            tasks += reversed(plan)


def _words(record: Record) -> Iterator[str]:
    for kind, text in in_reading_order(record):
        yield "{" + escape(text, "}") + "}" if kind == "comment" else text


def _wrapped(words: Iterator[str]) -> str:
    lines = [""]
    for word in words:
        joint = "" if not lines[-1] or lines[-1].endswith("(") or word == ")" else " "
        if joint and len(lines[-1]) + len(word) >= _LINE_WIDTH:
            lines.append(word)
        else:
            lines[-1] += joint + word
    return "\n".join(lines)


def write_lbr(record: Record) -> str:
    """The text of one record."""
    try:
        tags = "".join(
            f'[{name} "{escape(text, chr(34))}"]\n' for name, text in _tags(record).items()
        )
        return f"{tags}\n{_wrapped(_words(record))}\n"
    except IllegalMove as refusal:
        raise BadRecord(f"the record holds an illegal step: {refusal}") from None
