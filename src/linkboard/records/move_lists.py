"""Lists of moves as people type them.

Where a turn can have several steps, a gap may or may not end it. Commas that group steps settle
that. Otherwise each kind of gap is tried, the numbering rules some readings out, and of the rest
the one that cuts far fewer turns short is right. If none stands out, the list is refused.
"""

import contextlib
import enum
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from linkboard.catalog.ruleset import Ruleset
from linkboard.core.errors import BadRecord, IllegalMove, quoted
from linkboard.game.game import Game, ruleset_of, turn_is_open
from linkboard.records.move_tables import as_list, header_in
from linkboard.records.record import (
    MAX_TURNS,
    NO_RESULT,
    RESULTS,
    BadMove,
    Record,
    record_of,
    set_result,
)
from linkboard.records.swapped_pieces import Mirror
from linkboard.records.titles import (
    game_and_title,
    is_mostly_moves,
    plain,
    title_tags,
)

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

_CLEAR_LEAD = 3
_RESIGNING = ("resign", "resigns", "resigned")
_WINNERS = {text: player for player, text in RESULTS.items()} | {"1⁄2-1⁄2": None}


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


class _Reading:
    """One way to read the words: a gap of `boundary` or more always ends a turn."""

    def __init__(self, start: Game, words: list[Word], boundary: Gap) -> None:
        self.game, self.boundary = start.copy(), boundary
        self._mirror = Mirror(self.game)
        self.turn_of_word: list[int] = []
        self.cut_short = 0
        self.refusal: str | None = None
        self.joins = {Gap.QUOTED: True}
        """Whether a kind of comma joins steps, as its first use shows."""
        self._turns, self._numberings = 0, {"turn", "round"}
        self._widest = max((word.gap for word in words[1:]), default=Gap.QUOTED)
        for word in words:
            try:
                self._take(word)
            except IllegalMove as cause:
                self.refusal = f"line {word.line}: move {self._turns}, {quoted(word.text)}: {cause}"
                self.refusal += self._mirror.caution
                return
        if turn_is_open(self.game):
            self._close_turn()

    def _close_turn(self) -> None:
        if "end" in self.game.legal_moves():
            self.game.play("end")
            self.cut_short += 1

    def _check_number(self, number: int) -> None:
        expected = {"turn": self._turns, "round": (self._turns + 1) // 2}
        self._numberings = {kind for kind in self._numberings if expected[kind] == number}
        if not self._numberings:
            raise IllegalMove(f"it is numbered {number}, so a move or a number is missing or extra")

    def _goes_on(self, word: Word, step: str) -> bool:
        is_open = turn_is_open(self.game)
        may_join = is_open and word.gap < self._widest
        if word.gap < Gap.SPACE and self.joins.setdefault(word.gap, may_join):
            if not is_open and step != "end":
                raise IllegalMove(f"the turn ended at {self.game.steps[-1]}")
            return True
        return is_open and (
            step == "end" or (word.gap < self.boundary and step in self.game.legal_moves())
        )

    def _step_of(self, word: Word) -> str:
        step = re.sub(r"[\s()]", "", word.text.lower())
        swap = re.fullmatch("swap[-_]?(sides|pieces)", step)
        if swap and swap[1] == "pieces":
            if not self._mirror.is_possible:
                raise IllegalMove("only Hex swaps pieces. Write swap if the players changed sides")
            self._mirror.on = "swap" in self.game.legal_moves()
        return "swap" if swap else self._mirror.step(step)

    def _take(self, word: Word) -> None:
        game, step = self.game, self._step_of(word)
        goes_on = self._goes_on(word, step)
        if not goes_on:
            if turn_is_open(game):
                self._close_turn()
            self._turns += not turn_is_open(game)
        if word.number is not None:
            self._check_number(word.number)
        if step != "end" or turn_is_open(game) or not goes_on:
            game.play(step)
        self.turn_of_word.append(self._turns)


def _best_reading(start: Game, words: list[Word]) -> _Reading:
    readings = [_Reading(start, words, Gap.COMMA)]
    has_groups = any(readings[0].joins.get(word.gap) for word in words)
    if not has_groups and readings[0].cut_short:
        readings += [_Reading(start, words, boundary) for boundary in (Gap.BREAK, Gap.NUMBER)]
    legal = {tuple(reading.game.steps): reading for reading in readings if not reading.refusal}
    if not legal:
        furthest = max(readings, key=lambda reading: len(reading.turn_of_word))
        raise BadMove(furthest.refusal or "", record_of(furthest.game))
    best, *others = sorted(legal.values(), key=lambda reading: reading.cut_short)
    if others and others[0].cut_short - best.cut_short < _CLEAR_LEAD:
        pairs = zip(words, best.turn_of_word, others[0].turn_of_word, strict=True)
        word = next(word for word, one, other in pairs if one != other)
        raise BadRecord(
            f"line {word.line}: {quoted(word.text)} may start a turn or go on with one. "
            "Number the turns, and join each turn's stones with commas"
        )
    return best


def _take_ending(words: list[Word]) -> list[Word]:
    """Remove the words at the end that give the result."""
    ending: list[Word] = []
    while words[1:] and words[-1].text.lower() in (*_RESIGNING, *_WINNERS, NO_RESULT):
        ending.append(words.pop())
    return ending


def _note_ending(record: Record, game: Game, ending: list[Word]) -> None:
    for word in ending:
        try:
            if word.text in _WINNERS:
                set_result(record, game, _WINNERS[word.text])
            elif word.text != NO_RESULT and not game.outcome and not record.ending:
                set_result(record, game, int(game.player_to_move == 0))
        except BadRecord as refusal:
            raise BadRecord(f"line {word.line}: {refusal}") from None


def _keep_notes(record: Record, words: list[Word], turn_of_word: list[int]) -> None:
    turns = [record.root, *record.main_line()]
    pairs = zip(turn_of_word, words, strict=True)
    for number, run in itertools.groupby(pairs, lambda pair: pair[0]):
        noted = [word for _, word in run]
        turns[number].mark = "".join(mark for word in noted for mark in word.marks)
        turns[number].comment = " ".join(text for word in noted for text in word.comments if text)


def _record_of(words: list[Word], start: Game, title: str) -> Record:
    if not words[1:]:
        raise BadRecord(f"it has no moves of {ruleset_of(start).info.title}")
    ending = _take_ending(words)
    reading = _best_reading(start, words[1:])
    record = record_of(reading.game, title_tags(title))
    turn_of_word = [0, *reading.turn_of_word]
    _keep_notes(record, words + ending[::-1], turn_of_word + turn_of_word[-1:] * len(ending))
    _note_ending(record, reading.game, ending)
    return record


def read(text: str, spec: str | None) -> Iterator[Record]:
    """The one game in a list. Without `spec`, its title must name the game."""
    if not text.strip():
        raise BadRecord("it is empty")
    start, title = game_and_title(text, spec)
    moves, first_line = text[len(title) :], title.count("\n") + 1
    if header := header_in(title, start):
        moves, title = as_list(moves, header, start, first_line), title[: header.start]
    with _suggesting_a_title(moves, first_line):
        record = _record_of(words_in(moves, ruleset_of(start), first_line), start, title)
    yield record


def read_line(line: str, start: Game, number: int) -> Game | None:
    """The game after one line of moves, or None if it has only a comment."""
    with _suggesting_a_title(line, number):
        words = words_in(line, ruleset_of(start), number)[1:]
        return _best_reading(start, words).game if words else None


@contextlib.contextmanager
def _suggesting_a_title(moves: str, first_line: int) -> Iterator[None]:
    """Add advice to a refusal of a first line that is mostly words."""
    try:
        yield
    except BadRecord as refusal:
        line = moves[:1000].partition("\n")[0]
        is_wordy = not is_mostly_moves(line) and re.search(r"[^\W0-9_]{3}", line)
        if str(refusal).startswith(f"line {first_line}:") and is_wordy:
            refusal.args = (f"{refusal}. If this line is a title, start it with #",)
        raise
