"""The Smart Game Format as a tree of properties, with no meaning given to them."""

import re
from dataclasses import dataclass, field

from linkboard.core.errors import BadRecord, quoted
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
}
MARKS = {"!": "TE[1]", "!!": "TE[2]", "?": "BM[1]", "??": "BM[2]", "!?": "IT[]", "?!": "DO[]"}
REASONS = {"resignation": "Resign", "time": "Time", "forfeit": "Forfeit"}

_TOKEN = re.compile(r"\s*+([();]|[A-Za-z]++|\[(?:[^\]\\]++|\\.)*+\]|\S)", re.DOTALL)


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


class _Parser:
    def __init__(self) -> None:
        self.top = self._node = Node(0)
        self.branches: list[Node] = []
        self._name: str | None = None
        self._nodes = 0

    def take(self, token: str, line: int) -> None:
        in_node = bool(self.branches) and self._node is not self.branches[-1]
        if token == "(":
            self._nodes *= bool(self.branches)
            self.branches.append(self._node)
        elif token == ")" and self.branches:
            self._node = self.branches.pop()
        elif token == ";" and self.branches:
            self._add_node(line)
        elif token.isalpha() and in_node:
            # Old files spell names out, as in AddBlack.
            self._name = re.sub("[a-z]", "", token) or token.upper()
            return
        elif len(token) > 1 and token[0] == "[" and self._name:
            self._node.values.setdefault(self._name, []).append(_unescape(token))
            return
        else:
            cause = "a value is never closed" if token == "[" else f"unexpected {quoted(token)}"
            raise BadRecord(f"line {line}: {cause}")
        self._name = None

    def _add_node(self, line: int) -> None:
        self._nodes += 1
        if self._nodes > MAX_TURNS:
            raise BadRecord(f"a record has at most {MAX_TURNS:,} nodes, variations included")
        self._node.children.append(Node(line))
        self._node = self._node.children[-1]


def parse(text: str, start: int) -> list[Node]:
    """The root of each game, from one place in the text on."""
    parser, line, counted = _Parser(), 1, 0
    for match in _TOKEN.finditer(text.rstrip(), start):
        line, counted = line + text.count("\n", counted, match.start(1)), match.start(1)
        parser.take(match[1], line)
    if parser.branches:
        raise BadRecord(f"line {line}: the file ends before its last )")
    return parser.top.children
