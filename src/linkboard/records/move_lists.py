"""Lists of moves as people type them.

Where a turn can have several steps, a gap may or may not end it. Commas that group steps settle
that. Otherwise each kind of gap is tried, the numbering rules some readings out, and of the rest
the one that cuts far fewer turns short is right. If none stands out, the list is refused.
"""

import contextlib
import itertools
import re
from collections.abc import Iterator

from linkboard.core.errors import BadRecord, BadSpec, IllegalMove, quoted
from linkboard.game.game import Game, ruleset_of, turn_is_open
from linkboard.records.list_words import WINNERS, Gap, Word, words_in
from linkboard.records.movers import Mover, label_of
from linkboard.records.record import NO_RESULT, BadMove, Record, record_of, set_result
from linkboard.records.swapped_pieces import Mirror
from linkboard.records.titles import is_mostly_moves, title_tags

_CLEAR_LEAD = 3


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
        self._turns = 0
        self._numberings = {"turn", "round", "stone"}
        if start.to_move == start.colors[1]:
            self._numberings.add("round after half a round")
        self._label_senses = {"color", "seat"}
        """What a player's name or number may stand for, as far as the list has shown."""
        self._widest = max((word.gap for word in words[1:]), default=Gap.QUOTED)
        for word in words:
            if word.fault:
                self.refusal = f"line {word.line}: {word.fault}"
                return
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

    def _check_number(self, word: Word) -> None:
        number = word.number
        expected = {
            "turn": self._turns,
            "round": (self._turns + 1) // 2,
            "round after half a round": self._turns // 2 + 1,
            # Only where each stone says whose it is can the numbers be spared from parting turns.
            "stone": word.mover and len(self.turn_of_word) + 1,
        }
        self._numberings = {kind for kind in self._numberings if expected[kind] == number}
        if not self._numberings:
            raise IllegalMove(f"it is numbered {number}, so a move or a number is missing or extra")

    def senses_of(self, mover: Mover) -> set[str]:
        """The senses in which a label means whoever is to move."""
        game = self.game
        color = int(game.to_move == game.colors[1])
        if game.player_colors != game.colors:
            color = self._mirror.color(color)
        sides = {"color": color, "seat": game.player_to_move}
        senses = {"color"} if mover.is_a_color else self._label_senses
        return {sense for sense in senses if sides[sense] == mover.side}

    def _check_mover(self, mover: Mover) -> None:
        game, senses = self.game, self.senses_of(mover)
        if not senses:
            cause = f"it is not {label_of(mover, game).title()}'s turn"
            if game.steps[-1:] == ["swap"] and self._mirror.is_possible and not self._mirror.on:
                cause += ". If the first stone changed colour, write swap-pieces"
            raise IllegalMove(cause)
        if not mover.is_a_color:
            self._label_senses = senses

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
        mover = None if step == "end" or game.outcome else word.mover
        if mover:
            goes_on = turn_is_open(game) and bool(self.senses_of(mover))
        else:
            goes_on = self._goes_on(word, step)
        if not goes_on:
            if turn_is_open(game):
                self._close_turn()
            self._turns += not turn_is_open(game)
        if mover:
            self._check_mover(mover)
        if word.number is not None:
            self._check_number(word)
        if step != "end" or turn_is_open(game) or not goes_on:
            game.play(step)
        self.turn_of_word.append(self._turns)


def _best_reading(start: Game, words: list[Word]) -> _Reading:
    """If no reading is legal, the one that gets furthest, which has a refusal."""
    readings = [_Reading(start, words, Gap.COMMA)]
    has_groups = any(readings[0].joins.get(word.gap) for word in words)
    if not has_groups and readings[0].cut_short:
        readings += [_Reading(start, words, boundary) for boundary in (Gap.BREAK, Gap.NUMBER)]
    legal = {tuple(reading.game.steps): reading for reading in readings if not reading.refusal}
    if not legal:
        return max(readings, key=lambda reading: len(reading.turn_of_word))
    best, *others = sorted(legal.values(), key=lambda reading: reading.cut_short)
    if others and others[0].cut_short - best.cut_short < _CLEAR_LEAD:
        pairs = zip(words, best.turn_of_word, others[0].turn_of_word, strict=True)
        word = next(word for word, one, other in pairs if one != other)
        raise BadRecord(
            f"line {word.line}: {quoted(word.text)} may start a turn or go on with one. "
            "Number the turns, and join each turn's stones with commas"
        )
    return best


def _moves_and_ending(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The words apart from those at the end that give the result, and those."""
    count = len(words)
    while count and words[count - 1].is_a_result and not words[count - 1].fault:
        count -= 1
    return words[:count], words[count:]


def _note_ending(record: Record, reading: _Reading, ending: list[Word]) -> None:
    game = reading.game
    for word in reversed(ending):
        try:
            if word.text in WINNERS:
                set_result(record, game, WINNERS[word.text])
            elif word.text != NO_RESULT and not game.outcome and not record.ending:
                mover_resigns = word.mover is None or bool(reading.senses_of(word.mover))
                mover = game.player_to_move or 0
                set_result(record, game, 1 - mover if mover_resigns else mover)
        except BadRecord as refusal:
            raise BadRecord(f"line {word.line}: {refusal}") from None


def _keep_notes(record: Record, words: list[Word], turn_of_word: list[int]) -> None:
    turns = [record.root, *record.main_line()]
    pairs = zip(turn_of_word, words, strict=True)
    for number, run in itertools.groupby(pairs, lambda pair: pair[0]):
        noted = [word for _, word in run]
        turns[number].mark = "".join(mark for word in noted for mark in word.marks)
        turns[number].comment = " ".join(text for word in noted for text in word.comments if text)


def _start_for(first: Word, start: Game) -> Game:
    """A list that gives the first move to the second colour starts from a setup of no stones."""
    if first.mover == Mover(1, is_a_color=True):
        with contextlib.suppress(BadSpec):
            return Game(start.spec, setup={}, to_move=start.colors[1])
    return start


def record_from(words: list[Word], start: Game, title: str) -> Record:
    """The record of one game's words. The first is a blank, with any comment before the moves."""
    if not words[1:]:
        raise BadRecord(f"it has no moves of {ruleset_of(start).info.title}")
    moves, ending = _moves_and_ending(words[1:])
    reading = _best_reading(_start_for(moves[0], start) if moves else start, moves)
    record = record_of(reading.game, title_tags(title))
    turn_of_word = [0, *reading.turn_of_word]
    if reading.refusal:
        _keep_notes(record, words[: len(turn_of_word)], turn_of_word)
        raise BadMove(reading.refusal, record)
    _keep_notes(record, words, turn_of_word + turn_of_word[-1:] * len(ending))
    _note_ending(record, reading, ending)
    return record


def try_reading(words: list[Word], start: Game) -> Game | None:
    """The game that some words make, if they make one."""
    try:
        reading = _best_reading(_start_for(words[0], start), _moves_and_ending(words)[0])
    except BadRecord:
        return None
    return None if reading.refusal else reading.game


def read_line(line: str, start: Game, number: int) -> Game | None:
    """The game after one line of moves, or None if it has only a comment."""
    with suggesting_a_title(line, number):
        moves, _ = _moves_and_ending(words_in(line, start, number)[1:])
        reading = _best_reading(start, moves)
        if reading.refusal:
            raise BadMove(reading.refusal, record_of(reading.game))
        return reading.game if moves else None


@contextlib.contextmanager
def suggesting_a_title(moves: str, first_line: int) -> Iterator[None]:
    """Add advice to a refusal of a first line that is mostly words."""
    try:
        yield
    except BadRecord as refusal:
        line = moves[:1000].partition("\n")[0]
        is_wordy = not is_mostly_moves(line) and re.search(r"[^\W0-9_]{3}", line)
        if str(refusal).startswith(f"line {first_line}:") and is_wordy:
            refusal.args = (f"{refusal}. If this line is a title, start it with #",)
        raise
