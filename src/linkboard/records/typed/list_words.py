"""Splitting a typed list into words: steps and results, with their numbers, movers and notes."""

import enum
import itertools
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from linkboard.core.errors import BadRecord, quoted
from linkboard.game.game import Game, ruleset_of
from linkboard.records.record import MAX_TURNS, NO_RESULT, RESULTS
from linkboard.records.titles import plain
from linkboard.records.typed.movers import SECOND_COLOR, Mover, by_first_appearance, typed_labels

RESIGNING = ("resign", "resigns", "resigned")
WINNERS = {text: player for player, text in RESULTS.items()} | {"1⁄2-1⁄2": None}
"""The player who won, by the score. `plain` turns ½ into the form with a fraction slash."""

_LONGEST_ROUND = 15
"""The most words that one round is expected to have, with its number."""
_MOST_DIGITS = 9
_GAP_CHARACTERS_KEPT = 8
# `words_in` fills in the game's own {labels}, its colours' {initials}, and the form of a {step}.
# A `label` is a known way to say who moves, and a `name` is any other word before a colon.
# The groups `braced`, `bracketed`, `squared` and `remark` are comments.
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
    """Both steps are inside one pair of quotes, as in a spreadsheet's cell."""
    COMMA = 1
    COMMA_AND_SPACE = 2
    SPACE = 3
    BREAK = 4
    """A new line, a tab, a semicolon, a bar or a quote."""
    NUMBER = 5
    """The second step has a number before it."""


@dataclass
class Word:
    """A step or a result as it was typed, with the number before it and the notes after it.

    What cannot be read is a word with a `fault`, so that the games after it can still be found.
    """

    text: str
    line: int
    gap: Gap
    """What lies between this word and the one before it."""
    number: int | None = None
    marks: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    mover: Mover | None = None
    follows_a_rule: bool = False
    """Whether a ruled line, such as `-----`, comes before it."""
    fault: str = ""

    @property
    def is_a_result(self) -> bool:
        """Whether it says how a game ended."""
        return self.text.lower() in (*RESIGNING, *WINNERS, NO_RESULT)


class _Label(NamedTuple):
    """A colour or a name that stands beside the moves."""

    text: str
    line: int
    next_word: int
    """The index, among the list's words, of the word after the label."""


def _gap_of(between: str, *, in_quotes: bool) -> Gap:
    """The kind of gap that some characters make."""
    if set(between) & set("\t;|\"'"):
        return Gap.BREAK
    if in_quotes:
        return Gap.QUOTED
    if set(between) & set(",-"):
        return Gap.COMMA if len(between) == 1 else Gap.COMMA_AND_SPACE
    return Gap.BREAK if "\n" in between else Gap.SPACE


def _comments_as_typed(typed: str) -> dict[str, str]:
    """Each comment as it was typed, by its plain form.

    The list is read in its plain form, but a comment should keep its own dashes and quotes.
    """
    if typed.isascii():
        return {}
    comments = (found[found.lastindex or 0] for found in _COMMENT.finditer(typed))
    return {plain(text): text for text in comments}


class _Splitter:
    """Takes a list's tokens one by one, and gathers its `words` and `labels`."""

    def __init__(self, game: Game, line: int, typed: str) -> None:
        self.words = [Word("", line, Gap.BREAK)]
        """The first is a blank, which takes any comment before the moves."""
        self.labels: list[_Label] = []
        self.known_labels = typed_labels(game)
        self.line = line
        self.numbers_are_cells = ruleset_of(game).notation.code_of("1") is not None
        self._as_typed = _comments_as_typed(typed)
        self._in_quotes = False
        self._last_kind = ""
        # These three describe what has come since the last word.
        self._between = "\n"
        self._number: int | None = None
        self._follows_a_rule = False

    def _add_word(self, text: str, fault: str = "") -> None:
        if self._number is None:
            gap = _gap_of(self._between, in_quotes=self._in_quotes)
        else:
            gap = Gap.NUMBER
        self.words.append(
            Word(
                text, self.line, gap, self._number, follows_a_rule=self._follows_a_rule, fault=fault
            )
        )
        self._between = ""
        self._number = None
        self._follows_a_rule = False

    def _add_to_gap(self, character: str) -> None:
        self._between = self._between[-_GAP_CHARACTERS_KEPT:] + character
        if character == '"':
            self._in_quotes = not self._in_quotes
        elif character == "\n":
            self._in_quotes = False

    def _true_kind(self, kind: str, text: str) -> str:
        """What a token is, where its form alone does not tell."""
        is_bare_number = text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS
        if kind == "word" and is_bare_number and not self.numbers_are_cells:
            return "number"
        if kind == "squared" and self._last_kind == "label":
            # This is a move in SGF's style, such as B[e4].
            return "word"
        if kind in ("bracketed", "squared") and text.lower() in self.known_labels:
            # "(White)" labels a move only in a list that has labels from its first move on.
            move_count = len(self.words) - 1
            if self.labels or move_count <= 1:
                return "label"
        return kind

    def take(self, kind: str, text: str) -> None:
        """Add one token. `kind` is the name of the group in `_TOKEN` that matched."""
        kind = self._true_kind(kind, text)
        self._last_kind = kind
        if kind == "number":
            if self._number is not None:
                self._add_word("", fault=f"there is no move after {self._number}")
            self._number = int(text)
        elif kind == "word":
            self._add_word(text)
        elif kind in ("label", "name"):
            self.labels.append(_Label(text.lower(), self.line, next_word=len(self.words)))
        elif kind == "gap":
            self._add_to_gap(text)
        elif kind == "rule":
            self._follows_a_rule = True
        elif kind == "mark":
            self.words[-1].marks.append(text)
        elif kind == "stray":
            self._add_word(text[0], fault=f"unexpected {quoted(text[0])}")
        else:
            self.words[-1].comments.append(self._as_typed.get(text, text).strip())


def _labels_follow_moves(labels: list[_Label], words: list[Word]) -> bool:
    """Whether each label comes after its move, as in "c3 black", and not before it."""
    if not labels:
        return False
    last_move = max((index for index, word in enumerate(words) if not word.is_a_result), default=0)
    return labels[0].next_word > 1 and labels[-1].next_word > last_move


def _set_mover(beside: list[Word], mover: Mover) -> None:
    """Label the nearest word, and those beyond it as far as a result or the end of its line."""
    nearest, *further = beside
    nearest.mover = mover
    for word in further:
        if word.line != nearest.line or word.is_a_result:
            break
        word.mover = mover


def _give_movers(labels: list[_Label], words: list[Word], known: dict[str, Mover]) -> None:
    """Give each word the mover that its label names. A label holds as far as the next label."""
    starts_with_a_label = labels[0].next_word == 1
    if starts_with_a_label and not any(label.text in known for label in labels):
        known = by_first_appearance(label.text for label in labels)
    # The label in "White resigns" comes first, even in a list whose labels follow their moves.
    resignations = {index for index, word in enumerate(words) if word.text.lower() in RESIGNING}
    labels_of_moves = [label for label in labels if label.next_word not in resignations]
    labels_follow = _labels_follow_moves(labels_of_moves, words)
    edges = [1, *(label.next_word for label in labels), len(words)]
    for index, label in enumerate(labels):
        previous_edge, edge, next_edge = edges[index : index + 3]
        if labels_follow and edge not in resignations:
            beside = list(reversed(words[previous_edge:edge]))
        else:
            beside = words[edge:next_edge]
        if beside and label.text in known:
            _set_mover(beside, known[label.text])
        else:
            blamed = words[min(edge, len(words) - 1)]
            if not blamed.fault:
                blamed.fault = f"unexpected {quoted(label.text)}"


def _counts_along(words: list[Word]) -> bool:
    """Whether 1, 2, 3 and so on come in order to the end, each with a turn or a round after it."""
    if len(words) < 2 or words[0].text != "1" or words[1].line > words[0].line:
        return False
    count = 1
    last_place = 0
    for place, word in enumerate(words):
        if word.text == str(count + 1) and 1 < place - last_place <= _LONGEST_ROUND:
            count += 1
            last_place = place
    return len(words) - last_place <= _LONGEST_ROUND


def _top_of_counting_column(words: list[Word]) -> Word | None:
    """If the lines' first words count upward, or their last words do, the top one of those."""
    lines = [list(run) for _, run in itertools.groupby(words, lambda word: word.line)]
    if not all(1 < len(line) <= _LONGEST_ROUND for line in lines):
        return None
    first_column = [line[0] for line in lines]
    last_column = [line[-1] for line in lines]
    for column in (first_column, last_column):
        top = column[0]
        # Over several lines a count may start anywhere. On a single line, only a 1 is suspect.
        is_a_number = top.text.isdecimal() and len(top.text) <= _MOST_DIGITS
        first_number = int(top.text) if len(lines) > 1 and is_a_number else 1
        if all(word.text == str(number) for number, word in enumerate(column, first_number)):
            return top
    return None


def _doubtful_number(words: list[Word], text: str) -> Word | None:
    """In a game whose cells are numbers, a word that may be a cell or may be a turn's number."""
    numbered = [index for index, word in enumerate(words) if word.number is not None]
    if not numbered:
        return words[0] if _counts_along(words) else _top_of_counting_column(words)
    # The list has numbers with dots. So the only suspect is the number that would come next.
    last_numbered = numbered[-1]
    next_number = str((words[last_numbered].number or 0) + 1)
    last = words[-1]
    ends_like_a_number = text.rstrip().endswith(tuple(next_number + sign for sign in ".):"))
    if ends_like_a_number and last.text == next_number and last.number is None:
        return last
    for previous, word in itertools.pairwise(words[last_numbered:]):
        if word.text == next_number and word.line > previous.line:
            return word
    return None


def words_in(typed: str, game: Game, first_line: int) -> list[Word]:
    """The list's words, after one blank word that holds any comment before the moves."""
    text = plain(typed)
    splitter = _Splitter(game, first_line, typed)
    token = _TOKEN.format(
        step=ruleset_of(game).notation.typed_step,
        labels="|".join(map(re.escape, splitter.known_labels)),
        initials="".join(color[0] for color in game.colors).upper(),
    )
    for match in re.finditer(token, text, re.VERBOSE | re.IGNORECASE):
        kind = match.lastgroup or ""
        splitter.take(kind, match[kind])
        splitter.line += match[0].count("\n")
        if max(len(splitter.words), len(splitter.labels)) > MAX_TURNS:
            raise BadRecord(f"a list has at most {MAX_TURNS:,} moves")
    if splitter.labels:
        _give_movers(splitter.labels, splitter.words, splitter.known_labels)
    blank, *words = splitter.words
    if not words:
        return [blank]
    if words[0].mover is None and re.match(r"\s*+1[ ]?\.\.\.", text):
        # As in chess, "1... d4" is the second colour's move.
        words[0].mover = SECOND_COLOR
    doubtful = _doubtful_number(words, text) if splitter.numbers_are_cells else None
    if doubtful:
        raise BadRecord(
            f"line {doubtful.line}: it is ambiguous whether {doubtful.text} numbers a turn or "
            "names a cell. Give every turn a number with a dot, and a move after it, as in 1. 23"
        )
    return [blank, *words]
