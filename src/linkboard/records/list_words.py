"""A typed list as words: each step or result, with its number, its mover and its notes."""

import enum
import itertools
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from linkboard.core.errors import BadRecord, quoted
from linkboard.game.game import Game, ruleset_of
from linkboard.records.movers import Mover, by_first_appearance, typed_labels
from linkboard.records.record import MAX_TURNS, NO_RESULT, RESULTS
from linkboard.records.titles import plain

RESIGNING = ("resign", "resigns", "resigned")
WINNERS = {text: player for player, text in RESULTS.items()} | {"1⁄2-1⁄2": None}

_LONGEST_ROUND = 15
_TOKEN = r"""
    (?P<rule>(?m:^)[-=*_]{{3,}}+[ ]*+(?m:$))
  | (?P<label>(?:{labels})(?![\w+]) | (?-i:[{initials}](?=[a-z][0-9])))(?:[ ]*+[:=])?
  | (?P<name>[^\W0-9_]{{2,}}+)[ ]*+:
  | (?P<word>(?:1-0|0-1|1/2-1/2|1⁄2-1⁄2)(?![0-9,])
      | swap[-_ ](?:sides|pieces) | swap[ ]?\((?:sides|pieces)\)
      | (?![0-9]+\s*+[.):](?!\s*+$))(?:{step}))
  | (?P<number>[0-9]{{1,9}})\s*(?:\.+|[):])
  | (?P<mark>[!?]+)
  | \{{(?P<braced>[^}}]*)\}} | \((?P<bracketed>[^()]*)\) | \[(?P<squared>[^][]*)\]
  | \#(?P<remark>.*)
  | (?P<gap>[\s,;|"'.-])
  | (?P<stray>\{{[\s\S]*+|.)
"""
_COMMENT = re.compile(r"\{([^{}]*+)\}|\(([^()]*+)\)|\[([^][]*+)\]|#(.*)")


class Gap(enum.IntEnum):
    """What lies between two steps, from the closest tie to the surest end of a turn."""

    QUOTED = 0
    COMMA = 1
    COMMA_AND_SPACE = 2
    SPACE = 3
    BREAK = 4
    NUMBER = 5


@dataclass
class Word:
    """A step or a result as it was typed, with the number before it and the notes after it.

    What cannot be read is a word with a `fault`, so that the games after it can still be found.
    """

    text: str
    line: int
    gap: Gap
    number: int | None = None
    marks: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    mover: Mover | None = None
    follows_a_rule: bool = False
    fault: str = ""

    @property
    def is_a_result(self) -> bool:
        """Whether it says how a game ended."""
        return self.text.lower() in (*RESIGNING, *WINNERS, NO_RESULT)


class _Label(NamedTuple):
    """A colour or a name beside the moves, and the place in the list of the word after it."""

    text: str
    line: int
    before: int


def _gap_of(between: str, quoting: bool) -> Gap:
    if set(between) & set("\t;|\"'"):
        return Gap.BREAK
    if quoting:
        return Gap.QUOTED
    if set(between) & set(",-"):
        return Gap.COMMA if len(between) == 1 else Gap.COMMA_AND_SPACE
    return Gap.BREAK if "\n" in between else Gap.SPACE


class _Splitter:
    def __init__(self, game: Game, line: int, typed: str) -> None:
        self.words = [Word("", line, Gap.BREAK)]
        """The first is a blank, which takes any comment before the moves."""
        self.labels: list[_Label] = []
        self.known_labels = typed_labels(game)
        self.line = line
        self.numbers_are_cells = ruleset_of(game).notation.code_of("1") is not None
        self._between = "\n"
        self._quoting = False
        self._number: int | None = None
        self._follows_a_rule = False
        self._last_kind = ""
        # Moves are read in their plain forms, but a comment keeps the signs that were typed.
        comments = (found[found.lastindex or 0] for found in _COMMENT.finditer(typed))
        self._as_typed = {} if typed.isascii() else {plain(text): text for text in comments}

    def _add_word(self, text: str, fault: str = "") -> None:
        gap = _gap_of(self._between, self._quoting) if self._number is None else Gap.NUMBER
        word = Word(text, self.line, gap, self._number, fault=fault)
        word.follows_a_rule = self._follows_a_rule
        self.words.append(word)
        self._between = ""
        self._number = None
        self._follows_a_rule = False

    def _true_kind(self, kind: str, text: str) -> str:
        """What a token is, where its form alone does not tell."""
        is_bare_number = text.isascii() and text.isdigit() and len(text) < 10
        if kind == "word" and is_bare_number and not self.numbers_are_cells:
            return "number"
        if kind == "squared" and self._last_kind == "label":
            return "word"
        # "(White)" labels a move only in a list that does so from its first.
        may_be_a_label = kind in ("bracketed", "squared") and (self.labels or not self.words[2:])
        return "label" if may_be_a_label and text.lower() in self.known_labels else kind

    def take(self, kind: str, text: str) -> None:
        self._last_kind = kind = self._true_kind(kind, text)
        if kind == "number":
            if self._number is not None:
                self._add_word("", f"there is no move after {self._number}")
            self._number = int(text)
        elif kind == "word":
            self._add_word(text)
        elif kind in ("label", "name"):
            self.labels.append(_Label(text.lower(), self.line, len(self.words)))
        elif kind == "gap":
            self._between = self._between[-8:] + text
            self._quoting = (self._quoting ^ (text == '"')) and text != "\n"
        elif kind == "rule":
            self._follows_a_rule = True
        elif kind == "mark":
            self.words[-1].marks.append(text)
        elif kind == "stray":
            self._add_word(text[0], f"unexpected {quoted(text[0])}")
        else:
            self.words[-1].comments.append(self._as_typed.get(text, text).strip())


def _labels_follow(labels: list[_Label], words: list[Word]) -> bool:
    """Whether each label comes after its move, as in "c3 black", and not before it."""
    last_move = max((at for at, word in enumerate(words) if not word.is_a_result), default=0)
    return labels[0].before > 1 and labels[-1].before > last_move


def _give_movers(labels: list[_Label], words: list[Word], known: dict[str, Mover]) -> None:
    """A label holds for the moves beside it, as far as the next label or the end of its line."""
    if not any(label.text in known for label in labels) and labels[0].before == 1:
        known = by_first_appearance(label.text for label in labels)
    resignations = {at for at, word in enumerate(words) if word.text.lower() in RESIGNING}
    of_moves = [label for label in labels if label.before not in resignations]
    follow = bool(of_moves) and _labels_follow(of_moves, words)
    edges = [1, *(label.before for label in labels), len(words)]
    for at, label in enumerate(labels):
        is_a_suffix = follow and label.before not in resignations
        first, stop = edges[at : at + 2] if is_a_suffix else edges[at + 1 : at + 3]
        beside = words[first:stop][:: -1 if is_a_suffix else 1]
        if label.text not in known or not beside:
            word = words[min(label.before, len(words) - 1)]
            word.fault = word.fault or f"unexpected {quoted(label.text)}"
            continue
        beside[0].mover = known[label.text]
        for word in beside[1:]:
            if word.line != beside[0].line or word.is_a_result:
                break
            word.mover = known[label.text]


def _counts_along(words: list[Word]) -> bool:
    """Whether 1, 2, 3 … come in order to the end, each with a turn or a round after it."""
    if words[0].text != "1" or not words[1:] or words[1].line > words[0].line:
        return False
    places = [0]
    for at, word in enumerate(words):
        if word.text == str(len(places) + 1) and 1 < at - places[-1] <= _LONGEST_ROUND:
            places.append(at)
    return len(words) - places[-1] <= _LONGEST_ROUND


def _counting_column(words: list[Word]) -> Word | None:
    """The top of a first or last column that counts, from 1 or over several lines."""
    lines = [list(run) for _, run in itertools.groupby(words, lambda word: word.line)]
    if all(1 < len(line) <= _LONGEST_ROUND for line in lines):
        for column in ([line[0] for line in lines], [line[-1] for line in lines]):
            top = column[0].text
            first = int(top) if lines[1:] and top.isdecimal() and len(top) < 10 else 1
            if all(word.text == str(number) for number, word in enumerate(column, first)):
                return column[0]
    return None


def _bare_number(words: list[Word], text: str) -> Word | None:
    """A cell that may be a turn's number, in a game whose cells are numbers."""
    numbered = [at for at, word in enumerate(words) if word.number is not None]
    if not numbered:
        return words[0] if _counts_along(words) else _counting_column(words)
    due = str((words[numbered[-1]].number or 0) + 1)
    ends_like_a_number = text.rstrip().endswith(tuple(due + sign for sign in ".):"))
    if ends_like_a_number and words[-1].text == due and words[-1].number is None:
        return words[-1]
    pairs = itertools.pairwise(words[numbered[-1] :])
    return next((word for last, word in pairs if word.text == due and word.line > last.line), None)


def words_in(typed: str, game: Game, first_line: int) -> list[Word]:
    """The list's words, after one blank word."""
    text = plain(typed)
    splitter = _Splitter(game, first_line, typed)
    labels = "|".join(map(re.escape, splitter.known_labels))
    initials = "".join(color[0] for color in game.colors).upper()
    token = _TOKEN.format(
        step=ruleset_of(game).notation.typed_step, labels=labels, initials=initials
    )
    for match in re.finditer(token, text, re.VERBOSE | re.IGNORECASE):
        splitter.take(match.lastgroup or "", match[match.lastgroup or 0])
        splitter.line += match[0].count("\n")
        if max(len(splitter.words), len(splitter.labels)) > MAX_TURNS:
            raise BadRecord(f"a list has at most {MAX_TURNS:,} moves")
    words = splitter.words
    if splitter.labels:
        _give_movers(splitter.labels, words, splitter.known_labels)
    if words[1:] and words[1].mover is None and re.match(r"\s*+1[ ]?\.\.\.", text):
        # As in chess, "1... d4" is the second colour's move.
        words[1].mover = Mover(1, is_a_color=True)
    if splitter.numbers_are_cells and words[1:] and (doubt := _bare_number(words[1:], text)):
        raise BadRecord(
            f"line {doubt.line}: it is ambiguous whether {doubt.text} numbers a turn or names a "
            "cell. Give every turn a number with a dot, and a move after it, as in 1. 23"
        )
    return words
