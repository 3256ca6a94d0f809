"""Grouping one game's words into turns, and building its record.

Where a turn can have several steps, the gap between two steps may or may not end the turn. If the
list joins steps with commas, that settles it. Otherwise the words are played once for each kind of
gap that might end turns, and the list's numbering rules some of those playthroughs out. Of the
rest, the right one is the one that cuts far fewer turns short. If none stands out, the list is
refused.
"""

import contextlib
import enum
import re
from collections import defaultdict
from collections.abc import Iterator

from linkboard.core.errors import BadRecord, BadSpec, IllegalMove, quoted
from linkboard.game.game import Game, ruleset_of, turn_is_open
from linkboard.records.record import NO_RESULT, BadMove, Record, record_of, set_result
from linkboard.records.swapped_pieces import Mirror
from linkboard.records.titles import is_mostly_moves, title_tags
from linkboard.records.typed.list_words import WINNERS, Gap, Word, words_in
from linkboard.records.typed.movers import SECOND_COLOR, Mover, label_of

_CLEAR_LEAD = 3
"""The best playthrough must cut this many fewer turns short than the next."""
_LONGEST_FIRST_LINE = 1000


class _Numbering(enum.Enum):
    """What a list's numbers may be counting."""

    TURNS = enum.auto()
    ROUNDS = enum.auto()
    ROUNDS_AFTER_HALF_A_ROUND = enum.auto()
    STONES = enum.auto()


class _Meaning(enum.Enum):
    """What a label such as "Player 1" may stand for. The two differ only after a swap."""

    COLOR = enum.auto()
    SEAT = enum.auto()


class Playthrough:
    """The words played in one way, in which a gap of `boundary` or more always ends a turn.

    It stops at the first word that cannot be played, and then has a `refusal`.
    """

    def __init__(self, start: Game, words: list[Word], boundary: Gap) -> None:
        self.game = start.copy()
        self.turn_of_word: list[int] = []
        """For each word that was played, the number of its turn."""
        self.turns_cut_short = 0
        self.refusal: str | None = None
        self.joins_steps = {Gap.QUOTED: True}
        """For each kind of comma, whether it joins the steps of a turn, as its first use shows."""
        self._boundary = boundary
        self._widest_gap = max((word.gap for word in words[1:]), default=Gap.QUOTED)
        self._mirror = Mirror(self.game)
        self._turn = 0
        # These two hold what is still possible, and shrink as the list rules things out.
        self._meanings = set(_Meaning)
        self._numberings = set(_Numbering)
        if start.to_move != start.colors[1]:
            self._numberings.remove(_Numbering.ROUNDS_AFTER_HALF_A_ROUND)
        self._play(words)

    def _play(self, words: list[Word]) -> None:
        for word in words:
            if word.fault:
                self.refusal = f"line {word.line}: {word.fault}"
                return
            try:
                self._take(word)
            except IllegalMove as cause:
                place = f"line {word.line}: move {self._turn}, {quoted(word.text)}"
                self.refusal = f"{place}: {cause}{self._mirror.caution}"
                return
        self._close_any_open_turn()

    def _close_any_open_turn(self) -> None:
        """End the turn early, if it is open and the rules let it end."""
        if turn_is_open(self.game) and "end" in self.game.legal_moves():
            self.game.play("end")
            self.turns_cut_short += 1

    def _check_number(self, word: Word) -> None:
        expected = {
            _Numbering.TURNS: self._turn,
            _Numbering.ROUNDS: (self._turn + 1) // 2,
            _Numbering.ROUNDS_AFTER_HALF_A_ROUND: self._turn // 2 + 1,
        }
        # Numbers may count stones only if labels are there to show where the turns end.
        if word.mover:
            expected[_Numbering.STONES] = len(self.turn_of_word) + 1
        self._numberings = {kind for kind in self._numberings if expected.get(kind) == word.number}
        if not self._numberings and turn_is_open(self.game):
            raise IllegalMove(
                f"it is numbered {word.number}, but turn {self._turn} is not finished"
            )
        if not self._numberings:
            raise IllegalMove(
                f"it is numbered {word.number}, so a move or a number is missing or extra"
            )

    def _fitting_meanings(self, mover: Mover) -> set[_Meaning]:
        """The meanings under which a label stands for whoever is to move."""
        game = self.game
        color = 1 if game.to_move == game.colors[1] else 0
        if game.player_colors != game.colors:
            color = self._mirror.color(color)
        side_to_move = {_Meaning.COLOR: color, _Meaning.SEAT: game.player_to_move}
        possible = {_Meaning.COLOR} if mover.is_a_color else self._meanings
        return {meaning for meaning in possible if side_to_move[meaning] == mover.side}

    def is_to_move(self, mover: Mover) -> bool:
        """Whether a label can stand for whoever is to move."""
        return bool(self._fitting_meanings(mover))

    def _check_mover(self, mover: Mover) -> None:
        meanings = self._fitting_meanings(mover)
        if not meanings:
            cause = f"it is not {label_of(mover, self.game).title()}'s turn"
            has_just_swapped = self.game.steps[-1:] == ["swap"]
            if has_just_swapped and self._mirror.is_possible and not self._mirror.on:
                cause += ". If the first stone changed colour, write swap-pieces"
            raise IllegalMove(cause)
        if not mover.is_a_color:
            self._meanings = meanings

    def _gap_continues_turn(self, gap: Gap, step: str) -> bool:
        """Whether a step with no label is in the same turn as the step before it."""
        is_open = turn_is_open(self.game)
        if gap < Gap.SPACE:
            if gap not in self.joins_steps:
                # A comma can join steps only if the list has some wider gap to part its turns.
                self.joins_steps[gap] = is_open and gap < self._widest_gap
            if self.joins_steps[gap]:
                if not is_open and step != "end":
                    raise IllegalMove(f"the turn ended at {self.game.steps[-1]}")
                return True
        if not is_open:
            return False
        return step == "end" or (gap < self._boundary and step in self.game.legal_moves())

    def _step_of(self, word: Word) -> str:
        """The word as our step. A swap of pieces turns the mirror on for the steps after it."""
        step = re.sub(r"[\s()]", "", word.text.lower())
        swap = re.fullmatch("swap[-_]?(sides|pieces)", step)
        if swap is None:
            return self._mirror.step(step)
        if swap[1] == "pieces":
            if not self._mirror.is_possible:
                raise IllegalMove("only Hex swaps pieces. Write swap if the players changed sides")
            self._mirror.on = "swap" in self.game.legal_moves()
        return "swap"

    def _take(self, word: Word) -> None:
        game = self.game
        step = self._step_of(word)
        mover = None if step == "end" or game.outcome else word.mover
        if mover:
            continues_turn = turn_is_open(game) and self.is_to_move(mover)
        else:
            continues_turn = self._gap_continues_turn(word.gap, step)
        if not continues_turn:
            self._close_any_open_turn()
            if not turn_is_open(game):
                self._turn += 1
        if mover:
            self._check_mover(mover)
        if word.number is not None:
            self._check_number(word)
        # Writing out the `end` of a turn that has ended by itself does no harm.
        is_needless_end = step == "end" and continues_turn and not turn_is_open(game)
        if not is_needless_end:
            game.play(step)
        self.turn_of_word.append(self._turn)


def _best_playthrough(start: Game, moves: list[Word]) -> Playthrough:
    """The right way to play the moves. If none is legal, it is the one that gets furthest."""
    strictest = Playthrough(start, moves, boundary=Gap.COMMA)
    tried = [strictest]
    commas_join_steps = any(strictest.joins_steps.get(word.gap) for word in moves)
    if strictest.turns_cut_short and not commas_join_steps:
        tried.append(Playthrough(start, moves, boundary=Gap.BREAK))
        tried.append(Playthrough(start, moves, boundary=Gap.NUMBER))
    # Playthroughs that come to the same steps count as one.
    legal = {tuple(each.game.steps): each for each in tried if not each.refusal}
    if not legal:
        return max(tried, key=lambda each: len(each.turn_of_word))
    best, *others = sorted(legal.values(), key=lambda each: each.turns_cut_short)
    if others and others[0].turns_cut_short - best.turns_cut_short < _CLEAR_LEAD:
        compared = zip(moves, best.turn_of_word, others[0].turn_of_word, strict=True)
        word = next(word for word, one, other in compared if one != other)
        raise BadRecord(
            f"line {word.line}: {quoted(word.text)} may start a turn or go on with one. "
            "Number the turns, and join each turn's stones with commas"
        )
    return best


def _moves_and_ending(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """Split the words into the moves, and the words after them that give the result."""
    count = len(words)
    while count and words[count - 1].is_a_result and not words[count - 1].fault:
        count -= 1
    return words[:count], words[count:]


def _start_for(moves: list[Word], start: Game) -> Game:
    """A list that gives the first move to the second colour starts from a setup of no stones."""
    if moves and moves[0].mover == SECOND_COLOR:
        with contextlib.suppress(BadSpec):
            return Game(start.spec, setup={}, to_move=start.colors[1])
    return start


def _note_ending(record: Record, playthrough: Playthrough, ending: list[Word]) -> None:
    """Note a score such as `1-0`, or a resignation. The score, which comes last, counts first."""
    game = playthrough.game
    for word in reversed(ending):
        try:
            if word.text in WINNERS:
                set_result(record, game, WINNERS[word.text])
            elif word.text != NO_RESULT and not game.outcome and not record.ending:
                mover = game.player_to_move or 0
                mover_resigns = word.mover is None or playthrough.is_to_move(word.mover)
                set_result(record, game, winner=1 - mover if mover_resigns else mover)
        except BadRecord as refusal:
            raise BadRecord(f"line {word.line}: {refusal}") from None


def _keep_notes(record: Record, words: list[Word], turn_of_word: list[int]) -> None:
    """Give each turn the marks and comments of its words. The root is turn 0."""
    words_of_turn = defaultdict(list)
    for number, word in zip(turn_of_word, words, strict=True):
        words_of_turn[number].append(word)
    turns = [record.root, *record.main_line()]
    for number, noted in words_of_turn.items():
        turns[number].mark = "".join(mark for word in noted for mark in word.marks)
        turns[number].comment = " ".join(text for word in noted for text in word.comments if text)


def record_from(
    words: list[Word], start: Game, title: str, playthrough: Playthrough | None = None
) -> Record:
    """The record of one game's words. The first is a blank, with any comment before the moves.

    A caller that has a `playthrough` of the words from `legal_playthrough` saves playing it again.
    """
    if len(words) == 1:
        raise BadRecord(f"it has no moves of {ruleset_of(start).info.title}")
    moves, ending = _moves_and_ending(words[1:])
    if playthrough is None:
        playthrough = _best_playthrough(_start_for(moves, start), moves)
    record = record_of(playthrough.game, title_tags(title))
    turn_of_word = [0, *playthrough.turn_of_word]
    if playthrough.refusal:
        _keep_notes(record, words[: len(turn_of_word)], turn_of_word)
        raise BadMove(playthrough.refusal, record)
    # Notes on the result go to the last turn.
    turn_of_word += [turn_of_word[-1]] * len(ending)
    _keep_notes(record, words, turn_of_word)
    _note_ending(record, playthrough, ending)
    return record


def legal_playthrough(words: list[Word], start: Game) -> Playthrough | None:
    """The words played as one game, or None if they are illegal or ambiguous."""
    moves, _ = _moves_and_ending(words)
    try:
        playthrough = _best_playthrough(_start_for(moves, start), moves)
    except BadRecord:
        return None
    return None if playthrough.refusal else playthrough


def read_line(line: str, start: Game, number: int) -> Game | None:
    """The game after one line of moves, or None if the line has none. `number` is the line's."""
    with suggesting_a_title(line, number):
        _blank, *words = words_in(line, start, number)
        moves, _ = _moves_and_ending(words)
        playthrough = _best_playthrough(start, moves)
        if playthrough.refusal:
            raise BadMove(playthrough.refusal, record_of(playthrough.game))
        return playthrough.game if moves else None


@contextlib.contextmanager
def suggesting_a_title(moves: str, first_line: int) -> Iterator[None]:
    """If the block refuses the first line of `moves`, and that is mostly prose, add advice."""
    try:
        yield
    except BadRecord as refusal:
        line, _, _ = moves[:_LONGEST_FIRST_LINE].partition("\n")
        has_a_long_word = re.search(r"[^\W0-9_]{3}", line) is not None
        is_prose = has_a_long_word and not is_mostly_moves(line)
        if is_prose and str(refusal).startswith(f"line {first_line}:"):
            refusal.args = (f"{refusal}. If this line is a title, start it with #",)
        raise
