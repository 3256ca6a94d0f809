"""Splitting a typed list of moves into words, each with the kind of gap before it."""

import enum
import re
import unicodedata
from dataclasses import dataclass

from linkboard.catalog.ruleset import Ruleset
from linkboard.core.errors import BadRecord, quoted
from linkboard.records.record import MAX_TURNS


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
    mark: str = ""
    comment: str = ""


_PLAIN_SIGNS = str.maketrans("−–—“”", '---""', "\u200b\ufeff")
_TOKEN = r"""
    (?P<word>(?:1-0|0-1|1/2-1/2|1⁄2-1⁄2)(?![0-9,])|swap-sides|(?![0-9]+\s*[.):](?!\s*$))(?:{step}))
  | (?P<number>[0-9]{{1,9}})\s*(?:\.+|[):])
  | (?P<mark>[!?]+)
  | \{{(?P<braced>[^}}]*)\}} | \((?P<bracketed>[^()]*)\) | \#(?P<remark>.*)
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
        self._numbers_are_cells = ruleset.code_of("1") is not None
        self._between, self._quoting = "\n", False
        self._number: int | None = None

    def take(self, kind: str, text: str) -> None:
        is_bare_number = text.isascii() and text.isdigit() and len(text) < 10
        if kind == "number" or (kind == "word" and is_bare_number and not self._numbers_are_cells):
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
            self.words[-1].mark += text
        elif kind == "stray":
            raise BadRecord(f"line {self.line}: unexpected {quoted(text)}")
        else:
            self.words[-1].comment = f"{self.words[-1].comment} {text.strip()}".strip()


def words_in(text: str, ruleset: Ruleset, first_line: int) -> list[Word]:
    """The list's words, after one blank word."""
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS)
    splitter = _Splitter(ruleset, first_line)
    for match in re.finditer(
        _TOKEN.format(step=ruleset.typed_step), text, re.VERBOSE | re.IGNORECASE
    ):
        splitter.take(match.lastgroup or "", match[match.lastgroup or 0])
        splitter.line += match[0].count("\n")
        if len(splitter.words) > MAX_TURNS:
            raise BadRecord(f"a list has at most {MAX_TURNS:,} moves")
    return splitter.words
