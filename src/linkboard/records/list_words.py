"""Splitting a typed list of moves into words, each with the kind of gap before it."""

import enum
import itertools
import re
from dataclasses import dataclass, field

from linkboard.catalog.ruleset import Ruleset
from linkboard.core.errors import BadRecord, quoted
from linkboard.records.record import MAX_TURNS
from linkboard.records.titles import plain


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
    """A step or a result as it was typed, with the number before it and the notes after it."""

    text: str
    line: int
    gap: Gap
    number: int | None = None
    marks: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


_LONGEST_ROUND = 15
_TOKEN = r"""
    (?P<word>(?:1-0|0-1|1/2-1/2|1⁄2-1⁄2)(?![0-9,])
      | swap[-_ ](?:sides|pieces) | swap[ ]?\((?:sides|pieces)\)
      | (?![0-9]+\s*+[.):](?!\s*+$))(?:{step}))
  | (?P<number>[0-9]{{1,9}})\s*(?:\.+|[):])
  | (?P<mark>[!?]+)
  | \{{(?P<braced>[^}}]*)\}} | \((?P<bracketed>[^()]*)\) | \[(?P<squared>[^][]*)\]
  | \#(?P<remark>.*)
  | (?P<gap>[\s,;|"'.-])
  | (?P<stray>.)
"""


def _gap_of(between: str, quoting: bool) -> Gap:
    if set(between) & set("\t;|\"'"):
        return Gap.BREAK
    if quoting:
        return Gap.QUOTED
    if set(between) & set(",-"):
        return Gap.COMMA if len(between) == 1 else Gap.COMMA_AND_SPACE
    return Gap.BREAK if "\n" in between else Gap.SPACE


class _Splitter:
    def __init__(self, ruleset: Ruleset, line: int) -> None:
        self.words = [Word("", line, Gap.BREAK)]
        """The first is a blank, which takes any comment before the moves."""
        self.line = line
        self.numbers_are_cells = ruleset.code_of("1") is not None
        self._between, self._quoting = "\n", False
        self._number: int | None = None

    def take(self, kind: str, text: str) -> None:
        is_bare_number = text.isascii() and text.isdigit() and len(text) < 10
        if kind == "number" or (kind == "word" and is_bare_number and not self.numbers_are_cells):
            if self._number is not None:
                raise BadRecord(f"line {self.line}: there is no move after {self._number}")
            self._number = int(text)
        elif kind == "word":
            gap = _gap_of(self._between, self._quoting) if self._number is None else Gap.NUMBER
            self.words.append(Word(text, self.line, gap, self._number))
            self._between, self._number = "", None
        elif kind == "gap":
            self._between = self._between[-8:] + text
            self._quoting = (self._quoting ^ (text == '"')) and text != "\n"
        elif kind == "mark":
            self.words[-1].marks.append(text)
        elif kind == "stray":
            raise BadRecord(f"line {self.line}: unexpected {quoted(text)}")
        else:
            self.words[-1].comments.append(text.strip())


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


def words_in(text: str, ruleset: Ruleset, first_line: int) -> list[Word]:
    """The list's words, after one blank word."""
    text, splitter = plain(text), _Splitter(ruleset, first_line)
    for match in re.finditer(
        _TOKEN.format(step=ruleset.typed_step), text, re.VERBOSE | re.IGNORECASE
    ):
        splitter.take(match.lastgroup or "", match[match.lastgroup or 0])
        splitter.line += match[0].count("\n")
        if len(splitter.words) > MAX_TURNS:
            raise BadRecord(f"a list has at most {MAX_TURNS:,} moves")
    words = splitter.words
    if splitter.numbers_are_cells and words[1:] and (doubt := _bare_number(words[1:], text)):
        raise BadRecord(
            f"line {doubt.line}: it is ambiguous whether {doubt.text} numbers a turn or names a "
            "cell. Give every turn a number with a dot, and a move after it, as in 1. 23"
        )
    return words
