"""Parsing the Smart Game Format into trees of properties, and the names of those properties."""

import codecs
import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from linkboard.core.errors import BadRecord, quoted
from linkboard.records.patterns import OR_STOP
from linkboard.records.record import MAX_TURNS


class Property(NamedTuple):
    """A property with one value, which is written as `NAME[value]`."""

    name: str
    value: str


HEX_NUMBER = "11"
"""The value of GM for Hex."""
COLOR_LETTERS = ("B", "W")
TAGS = {
    "PB": "Player1",
    "PW": "Player2",
    "EV": "Event",
    "PC": "Site",
    "DT": "Date",
    "RO": "Round",
    "GN": "Title",
    "SO": "Source",
    "GC": "Notes",
    "BR": "Rank1",
    "WR": "Rank2",
    "BT": "Team1",
    "WT": "Team2",
    "TM": "Time",
    "OT": "Overtime",
    "RU": "Rules",
    "ON": "Opening",
    "AN": "Annotator",
    "US": "Recorder",
    "CP": "Copyright",
}
"""The properties that a record keeps, each with the name of its tag."""
MARKS = {
    "!": Property("TE", "1"),
    "!!": Property("TE", "2"),
    "?": Property("BM", "1"),
    "??": Property("BM", "2"),
    "!?": Property("IT", ""),
    "?!": Property("DO", ""),
}
REASONS = {"resignation": "Resign", "time": "Time", "forfeit": "Forfeit"}
"""Our reasons for an early ending, each with its word in RE."""

START = re.compile(r"\(\s*+;[\s;(]{0,200}+[A-Za-z]++\s*+\[")
"""The start of a game or a variation, by which the format is recognised."""

_TOKEN = re.compile(rf"\s*+([();]|[A-Za-z]++|\[(?:[^\]\\]++|\\.{OR_STOP})*+\]|\S)", re.DOTALL)
# Little Golem escapes nothing, so a text may have a ] of its own. If what follows a ] cannot be
# SGF, the text goes on to a later ] on the same line, with no node or property in between.
_REST_OF_TEXT = re.compile(
    r"(?:(?!\s*+(?:[\[();]|[A-Za-z]++\s*+\[|\Z))"
    rf"(?:[^\[\];\n]|(?<![A-Za-z])\[{OR_STOP})*+\]{OR_STOP})++"
)
# For the same reason a player's name may end in a backslash, which escapes nothing.
_NAME_WITH_BACKSLASH = re.compile(r"\[([^\[\]\\\n]*+\\)\](?=(?:PW|SZ)\[)")
_TEXT_PROPERTIES = {*TAGS, "C", "N"}
_ROOT_NODE = re.compile(r"\(\s*+;[^;()]{0,500}?(?<![A-Z])(?:FF|GM|SZ)\s*+\[")
_LOOSE_MOVE = re.compile(r";\s*+[BW]\s*+\[")
# A file that names one of these character sets is often in the larger set that Windows uses.
_CHARSETS = {
    "ascii": "cp1252",
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "windows-31j": "cp932",
}


@dataclass(eq=False, repr=False)
class SgfNode:
    """One node of a game tree. `values` has the values of each property, by the property's name."""

    line: int
    values: dict[str, list[str]] = field(default_factory=dict)
    children: list["SgfNode"] = field(default_factory=list)

    def text(self, name: str) -> str:
        """A property's values as one text, which is empty if the node lacks the property."""
        return " ".join(self.values.get(name, ()))

    def main_line(self) -> Iterator["SgfNode"]:
        """This node, its first child, that one's first child, and so on."""
        node = self
        yield node
        while node.children:
            node = node.children[0]
            yield node


class GameTree(NamedTuple):
    """One game's root, and whether the file has other text around the game, as a letter does."""

    root: SgfNode
    has_text_beside: bool


def bracketed(text: str) -> str:
    """Text as a property's value: escaped, and in square brackets."""
    return "[" + re.sub(r"([\]\\])", r"\\\1", text) + "]"


def _unbracketed(value: str) -> str:
    """The inverse of `bracketed`. An escaped line break stands for nothing."""
    return re.sub(r"\\(?:\n|(.))", lambda match: match[1] or "", value[1:-1], flags=re.DOTALL)


def charset_in(content: bytes) -> str | None:
    """The encoding that a file's `CA` names, unless that is one of Unicode's."""
    named = re.search(rb"[;\]]\s*+CA\s*+\[\s*+([\w .:-]{1,40})\]", content)
    if named is None:
        return None
    name = named[1].decode().strip().lower()
    with contextlib.suppress(LookupError):
        name = codecs.lookup(name).name
    if name.startswith(("utf", "unicode")):
        return None
    return _CHARSETS.get(name, name)


def _property_name(word: str) -> str:
    """Old files spell names out, as in AddBlack, and then only the capitals count."""
    capitals = re.sub("[a-z]", "", word)
    return capitals or word.upper()


class _Parser:
    """Reads one game after another, so that only one is ever held as nodes."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        # Lines are counted on from the last place asked about, and not from the top each time.
        self._line = 1
        self._counted_to = 0

    def _line_at(self, place: int) -> int:
        if place >= self._counted_to:
            self._line += self._text.count("\n", self._counted_to, place)
        else:
            self._line -= self._text.count("\n", place, self._counted_to)
        self._counted_to = place
        return self._line

    def roots_at(self, start: int) -> list[SgfNode]:
        """Parse one pair of outer brackets. It usually holds one game, but may hold several."""
        self._at = start
        above_roots = SgfNode(line=0)
        node = above_roots
        branch_points: list[SgfNode] = []  # For each open bracket, the node before it.
        name = ""  # The property whose values are being read, if any.
        node_count = 0
        while match := _TOKEN.match(self._text, self._at):
            token = match[1]
            line = self._line_at(match.start(1))
            self._at = match.end()
            is_value = token.startswith("[") and token != "["
            if is_value and name:
                node.values.setdefault(name, []).append(self._value(name, match.start(1)))
                continue
            name = ""
            if token == "(":
                branch_points.append(node)
            elif token == ")":
                node = branch_points.pop()
                if not branch_points:
                    return above_roots.children
            elif token == ";":
                node.children.append(SgfNode(line))
                node = node.children[-1]
                node_count += 1
                if node_count > MAX_TURNS:
                    raise BadRecord(
                        f"a record has at most {MAX_TURNS:,} nodes, variations included"
                    )
            elif token.isalpha() and node is not branch_points[-1]:
                name = _property_name(token)
            else:
                cause = "a value is never closed" if token == "[" else f"unexpected {quoted(token)}"
                raise BadRecord(f"line {line}: {cause}")
        raise BadRecord(f"line {self._line}: the file ends before its last )")

    def _value(self, name: str, start: int) -> str:
        """The value that was just read. In Little Golem's files it may end earlier or later."""
        if name in ("PB", "PW"):
            player = _NAME_WITH_BACKSLASH.match(self._text, start)
            if player:
                self._at = player.end()
                return player[1]
        if name in _TEXT_PROPERTIES:
            rest = _REST_OF_TEXT.match(self._text, self._at)
            if rest:
                self._at = rest.end()
        return _unbracketed(self._text[start : self._at])

    def find_game(self) -> tuple[int | None, bool]:
        """Where the next game starts, if there is one, and whether other text comes first."""
        found = START.search(self._text, self._at)
        end = found.start() if found else len(self._text)
        if loose := _LOOSE_MOVE.search(self._text, self._at, end):
            line = self._line_at(loose.start())
            raise BadRecord(f"line {line}: a move stands outside the game. Check each ( and )")
        has_text = any(map(str.isalnum, self._text[self._at : end]))
        return (end if found else None), has_text

    def find_game_after_fault(self) -> int | None:
        """Where the next game starts, from somewhere inside a bad one.

        A variation starts as a game does, so this looks for a node with a game's header.
        """
        found = _ROOT_NODE.search(self._text, self._at)
        return found.start() if found else None


def parse(text: str) -> Iterator[GameTree | BadRecord]:
    """Each game's tree, or the refusal of a game that cannot be parsed."""
    parser = _Parser(text)
    start, has_text_before = parser.find_game()
    while start is not None:
        try:
            roots = parser.roots_at(start)
            start, has_text_after = parser.find_game()
        except BadRecord as fault:
            yield fault
            start = parser.find_game_after_fault()
        else:
            for root in roots:
                yield GameTree(root, has_text_before or has_text_after)
        # Text between two games is counted with the first of them.
        has_text_before = False
