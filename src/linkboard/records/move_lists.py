"""Lists of moves as people type them.

Where a turn can have several steps, a gap may or may not end it. Commas that group steps settle
that. Otherwise each kind of gap is tried, the numbering rules some readings out, and of the rest
the one that cuts far fewer turns short is right. If none stands out, the list is refused.
"""

import itertools
import re
from collections.abc import Iterator

from linkboard.core.errors import BadRecord, IllegalMove, quoted
from linkboard.game.game import Game, ruleset_of, turn_is_open
from linkboard.records.lbr_syntax import NO_RESULT, RESULTS
from linkboard.records.list_tables import as_list, header_in
from linkboard.records.list_words import Gap, Word, words_in
from linkboard.records.record import BadMove, Record, record_of, set_result
from linkboard.records.swapped_pieces import Mirror
from linkboard.records.titles import game_and_title, is_mostly_moves, title_tags

_CLEAR_LEAD = 3
_RESIGNING = ("resign", "resigns", "resigned")
_WINNERS = {text: player for player, text in RESULTS.items()} | {"1⁄2-1⁄2": None}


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
    try:
        record = _record_of(words_in(moves, ruleset_of(start), first_line), start, title)
    except BadRecord as refusal:
        if str(refusal).startswith(f"line {first_line}:") and _may_be_a_title(moves):
            refusal.args = (f"{refusal}. If this line is a title, start it with #",)
        raise
    yield record


def _may_be_a_title(moves: str) -> bool:
    line = moves[:1000].partition("\n")[0]
    return not is_mostly_moves(line) and re.search(r"[^\W0-9_]{3}", line) is not None
