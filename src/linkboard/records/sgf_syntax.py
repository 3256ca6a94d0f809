"""The Smart Game Format as a tree of properties, with no meaning given to them."""

import codecs
import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from linkboard.core.errors import BadRecord, quoted
from linkboard.records.patterns import OR_STOP
from linkboard.records.record import MAX_TURNS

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
MARKS = {"!": "TE[1]", "!!": "TE[2]", "?": "BM[1]", "??": "BM[2]", "!?": "IT[]", "?!": "DO[]"}
REASONS = {"resignation": "Resign", "time": "Time", "forfeit": "Forfeit"}

START = re.compile(r"\(\s*+;[\s;(]{0,200}+[A-Za-z]++\s*+\[")

_TOKEN = re.compile(rf"\s*+([();]|[A-Za-z]++|\[(?:[^\]\\]++|\\.{OR_STOP})*+\]|\S)", re.DOTALL)
# Little Golem escapes nothing. So a text may go on past a ] after which no SGF could follow, if it
# stays on its line and takes in no node or property. And a player's name may end in a backslash.
_REST_OF_TEXT = re.compile(
    r"(?:(?!\s*+(?:[\[();]|[A-Za-z]++\s*+\[|\Z))"
    rf"(?:[^\[\];\n]|(?<![A-Za-z])\[{OR_STOP})*+\]{OR_STOP})++"
)
_NAME_WITH_BACKSLASH = re.compile(r"\[([^\[\]\\\n]*+\\)\](?=(?:PW|SZ)\[)")
_TEXTS = {*TAGS, "C", "N"}
_ROOT = re.compile(r"\(\s*+;[^;()]{0,500}?(?<![A-Z])(?:FF|GM|SZ)\s*+\[")
_LOOSE_MOVE = re.compile(r";\s*+[BW]\s*+\[")
# What programs write under these names is often in the larger set that Windows uses.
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
class Node:
    """One node's properties, each with its values."""

    line: int
    values: dict[str, list[str]] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)

    def text(self, name: str) -> str:
        """A property's values as one text, which is empty if it is absent."""
        return " ".join(self.values.get(name, ()))


def escape(text: str) -> str:
    """Text as a property's value."""
    return "[" + re.sub(r"([\]\\])", r"\\\1", text) + "]"


def _unescape(value: str) -> str:
    return re.sub(r"\\(?:\n|(.))", lambda match: match[1] or "", value[1:-1], flags=re.DOTALL)


def charset_in(content: bytes) -> str | None:
    """The encoding that a file's `CA` names, unless that is one of Unicode's."""
    named = re.search(rb"[;\]]\s*+CA\s*+\[\s*+([\w .:-]{1,40})\]", content)
    name = named[1].decode().strip().lower() if named else "utf-8"
    with contextlib.suppress(LookupError):
        name = codecs.lookup(name).name
    return None if name.startswith(("utf", "unicode")) else _CHARSETS.get(name, name)


class _Parser:
    """Reads one game after another, so that only one is ever held as nodes."""

    def __init__(self, text: str) -> None:
        self._text, self.at = text, 0
        self._line, self._counted = 1, 0

    def line_at(self, at: int) -> int:
        self._line += self._text.count("\n", self._counted, at)
        self._line -= self._text.count("\n", at, self._counted)
        self._counted = at
        return self._line

    def games_at(self, at: int) -> list[Node]:
        """What stands in one pair of outer brackets: a game, or strictly speaking several."""
        self.at, top = at, Node(0)
        node, branches, name, count = top, list[Node](), "", 0
        while match := _TOKEN.match(self._text, self.at):
            token, line, self.at = match[1], self.line_at(match.start(1)), match.end()
            if len(token) > 1 and token[0] == "[" and name:
                node.values.setdefault(name, []).append(self._value(name, match))
                continue
            name = ""
            if token == "(":
                branches.append(node)
            elif token == ")":
                node = branches.pop()
                if not branches:
                    return top.children
            elif token == ";":
                node.children.append(Node(line))
                node, count = node.children[-1], count + 1
                if count > MAX_TURNS:
                    raise BadRecord(
                        f"a record has at most {MAX_TURNS:,} nodes, variations included"
                    )
            elif token.isalpha() and node is not branches[-1]:
                # Old files spell names out, as in AddBlack.
                name = re.sub("[a-z]", "", token) or token.upper()
            else:
                cause = "a value is never closed" if token == "[" else f"unexpected {quoted(token)}"
                raise BadRecord(f"line {line}: {cause}")
        raise BadRecord(f"line {self._line}: the file ends before its last )")

    def _value(self, name: str, match: re.Match[str]) -> str:
        if name in ("PB", "PW") and (odd := _NAME_WITH_BACKSLASH.match(self._text, match.start(1))):
            self.at = odd.end()
            return odd[1]
        if name in _TEXTS and (rest := _REST_OF_TEXT.match(self._text, self.at)):
            self.at = rest.end()
        return _unescape(self._text[match.start(1) : self.at])

    def skip_to_game(self) -> tuple[int | None, bool]:
        """Where the next game starts, if there is one, and whether other text comes first."""
        found = START.search(self._text, self.at)
        end = found.start() if found else len(self._text)
        if loose := _LOOSE_MOVE.search(self._text, self.at, end):
            line = self.line_at(loose.start())
            raise BadRecord(f"line {line}: a move stands outside the game. Check each ( and )")
        return found and end, any(map(str.isalnum, self._text[self.at : end]))

    def skip_bad_game(self) -> int | None:
        """Where the next game starts. A variation starts alike, but has no game's header."""
        found = _ROOT.search(self._text, self.at)
        return found.start() if found else None


def parse(text: str) -> Iterator[tuple[Node, bool] | BadRecord]:
    """Each game's root and whether other text is beside it, as in a letter; or else its fault."""
    parser = _Parser(text)
    start, before = parser.skip_to_game()
    while start is not None:
        try:
            roots = parser.games_at(start)
            start, after = parser.skip_to_game()
        except BadRecord as fault:
            yield fault
            start = parser.skip_bad_game()
        else:
            yield from ((root, before or after) for root in roots)
        before = False
