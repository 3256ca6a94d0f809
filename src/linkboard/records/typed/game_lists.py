"""Where one game ends and the next begins, in a typed list.

A heading such as "Game 2", a ruled line, a result, or numbering that starts again always parts two
games. A line break usually does not: a long game is wrapped, and a slip in it must be reported and
not taken for a new game. Line breaks part games only if the moves cannot be read as one game, and
the lines or paragraphs are plainly several games.
"""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from linkboard.core.errors import BadRecord
from linkboard.game.game import Game
from linkboard.records.record import Pending, Record, refusing
from linkboard.records.request import Request
from linkboard.records.titles import (
    GAME_NUMBER,
    game_and_title,
    holds_moves,
    spec_described,
    title_of,
)
from linkboard.records.typed import table_games
from linkboard.records.typed.list_words import Gap, Word, words_in
from linkboard.records.typed.move_lists import (
    Playthrough,
    legal_playthrough,
    record_from,
    suggesting_a_title,
)
from linkboard.records.typed.table_syntax import Header, header_in

_HEADING = re.compile(rf"^[ \t#*=_\"-]*+{GAME_NUMBER}[ ]?[:.)]?", re.IGNORECASE | re.MULTILINE)
_REPEATS_OF_SEVERAL_GAMES = 3
"""If this many cells are played twice, that is more than a slip."""
_TURNS_IN_A_ROUND = 2
# How far apart two words' line numbers must be for the second to start a paragraph, or a line.
_PARAGRAPH_BREAK = 2
_LINE_BREAK = 1


class _Section(NamedTuple):
    """A part of the file, and the number of the line on which it starts."""

    text: str
    first_line: int


class _Heading(NamedTuple):
    """Where a heading such as "Game 2" starts in the text, and its number."""

    place: int
    number: str


class _GameWords(NamedTuple):
    """One game's words, and their playthrough if they have been played already."""

    words: list[Word]
    playthrough: Playthrough | None = None


def _starts_a_game(word: Word, previous: Word, last_number: int) -> bool:
    if word.line == previous.line or word.is_a_result:
        return False
    numbering_restarts = word.number == 1 and last_number > 1
    return word.follows_a_rule or previous.is_a_result or numbering_restarts


def _split_at_sure_signs(words: list[Word]) -> Iterator[list[Word]]:
    """Split at each ruled line, each result, and each place where the numbering starts again."""
    game: list[Word] = []
    last_number = 0
    for word in words:
        if game and _starts_a_game(word, game[-1], last_number):
            yield game
            game = []
            last_number = 0
        game.append(word)
        if word.number:
            last_number = word.number
    yield game


def _blocks(words: list[Word], lines_apart: int) -> list[list[Word]]:
    """Split wherever two words are at least so many lines apart."""
    blocks = [words[:1]]
    for previous, word in itertools.pairwise(words):
        if word.line - previous.line >= lines_apart:
            blocks.append([])
        blocks[-1].append(word)
    return blocks


def _are_numbered_in_order(blocks: list[list[Word]]) -> bool:
    """Whether the blocks are numbered 1, 2, 3 and so on, and have no other numbers."""
    return all(
        first.number == count and not any(word.number for word in others)
        for count, (first, *others) in enumerate(blocks, 1)
    )


def _game_of(words: list[Word], start: Game) -> Game | None:
    """The game that some words make, if they make one."""
    playthrough = legal_playthrough(words, start)
    return playthrough.game if playthrough else None


def _are_mostly_longer_than_a_round(blocks: list[list[Word]], start: Game) -> bool:
    """If numbered blocks are, then their numbers count games and not rounds."""
    games = (_game_of(block, start) for block in blocks)
    long_games = sum(1 for game in games if game and len(game.turns) > _TURNS_IN_A_ROUND)
    return long_games > len(blocks) / 2


def _are_separate_games(blocks: list[list[Word]], start: Game) -> bool:
    """Whether blocks that cannot be read as one game show that each is a game of its own.

    They do if all start with the same move, or all with the number 1, or if one is a finished game,
    or if each is legal and they have several cells in common.
    """
    first_words = [block[0] for block in blocks]
    start_alike = len({word.text.lower() for word in first_words}) == 1
    if start_alike and _game_of(first_words[:1], start):
        return True
    if all(word.number == 1 for word in first_words):
        return True
    games = [game for block in blocks if (game := _game_of(block, start))]
    if any(game.outcome for game in games):
        return True
    cells = [cell for game in games for cell in game.stones]
    repeats = len(cells) - len(set(cells))
    return len(games) == len(blocks) and repeats >= _REPEATS_OF_SEVERAL_GAMES


def _split_at_line_breaks(words: list[Word], start: Game) -> list[_GameWords]:
    """The words as one game, or failing that, as one game to each paragraph or to each line."""
    if not words or words[0].line == words[-1].line:
        return [_GameWords(words)]
    if playthrough := legal_playthrough(words, start):
        return [_GameWords(words, playthrough)]
    for lines_apart in (_PARAGRAPH_BREAK, _LINE_BREAK):
        blocks = _blocks(words, lines_apart)
        if len(blocks) == 1 or any(len(block) == 1 for block in blocks):
            continue
        if _are_numbered_in_order(blocks):
            unnumbered = [[replace(first, number=None), *others] for first, *others in blocks]
            if _are_mostly_longer_than_a_round(unnumbered, start):
                return [_GameWords(block) for block in unnumbered]
        elif _are_separate_games(blocks, start):
            return [_GameWords(block) for block in blocks]
    # It is one game with a fault, which reading it will report.
    return [_GameWords(words)]


def _pending(blank: Word, game: _GameWords, start: Game, title: str, moves: _Section) -> Pending:
    def build(words: list[Word], playthrough: Playthrough | None = None) -> Record:
        with suggesting_a_title(moves.text, moves.first_line):
            return record_from([blank, *words], start, title, playthrough)

    if game.playthrough is None:
        return functools.partial(build, game.words)
    # A playthrough holds a compiled state, which is too large to keep for each of a file's many
    # games. So the record is built at once, and the playthrough is let go.
    try:
        record = build(game.words, game.playthrough)
    except BadRecord as refusal:
        # The refusal is copied, since its traceback would keep the playthrough.
        return refusing(BadRecord(str(refusal)))
    return lambda: record


def _in_list(moves: _Section, start: Game, title: str) -> Iterator[Pending]:
    try:
        blank, *words = words_in(moves.text, start, moves.first_line)
    except BadRecord as refusal:
        yield refusing(refusal)
        return
    for part in _split_at_sure_signs(words):
        for game in _split_at_line_breaks(part, start):
            yield _pending(blank, game, start, title, moves)
            # As in a .lbr file, what stands above the first game is kept with that one alone.
            blank = Word("", blank.line, Gap.BREAK)
            title = ""


def _in_table(
    rows: _Section, header: Header, start: Game, request: Request, title: str
) -> Iterator[Pending]:
    for game in table_games.games_in(rows.text, header, start, rows.first_line):
        try:
            # A column of games may hold their specs, which count as they do in a title.
            own_start = request.game_for(spec_described(game.name, start, request))
            moves = _Section(game.as_list(), game.first_line)
        except BadRecord as refusal:
            yield refusing(refusal)
        else:
            yield from _in_list(moves, own_start, f"{title}\n{game.name}")
        title = ""


def _in_section(section: _Section, request: Request, above: str = "") -> Iterator[Pending]:
    """The games in a list or a table with its title. `above` is the whole file's title, if any."""
    start, title = game_and_title(section.text, request)
    moves = _Section(section.text[len(title) :], section.first_line + title.count("\n"))
    # A table's header holds no move, so it is the last line of the title.
    header = header_in(title, start)
    if header is None:
        yield from _in_list(moves, start, above + title)
        return
    title = title[: header.start]
    request = replace(request, spec=spec_described(title, start, request))
    yield from _in_table(moves, header, start, request, above + title)


def _dividing_headings(text: str, title: str, start: Game) -> list[_Heading]:
    """The headings at which the text divides into games, or none if they do not divide it."""
    headings: list[_Heading] = []
    for found in _HEADING.finditer(text):
        heading = _Heading(found.start(), found[1])
        if not headings or heading.number != headings[-1].number:
            headings.append(heading)
    if not headings:
        return []
    header = header_in(title, start)
    if header and header.start < headings[0].place:
        # They are the cells of a table's first column.
        return []
    if headings[0].place > len(title):
        # The first game has no heading, so the first heading must be the second game's.
        return headings if headings[0].number == "2" else []
    is_any_below_moves = headings[-1].place > len(title)
    return headings if is_any_below_moves else []


def _without_inline_headings(text: str, start: Game) -> str:
    """Drop each heading that shares its line with moves, as in "Game 2: a1 b2"."""

    def stripped(line: str) -> str:
        heading = _HEADING.match(line)
        return line[heading.end() :] if heading and holds_moves(line, start) else line

    return "\n".join(map(stripped, text.split("\n")))


def has_headings_or_columns(text: str, start: Game) -> bool:
    """Whether a text has headings or is a table, so that its lines are not all moves."""
    title = title_of(text, start)
    return bool(header_in(title, start) or _dividing_headings(text, title, start))


def read(text: str, request: Request) -> Iterator[Pending]:
    """Every game in a list or a table. Unless the request names the game, the title must."""
    if not text.strip():
        raise BadRecord("it is empty")
    start, title = game_and_title(text, request)
    cuts = [heading.place for heading in _dividing_headings(text, title, start)]
    if not cuts:
        yield from _in_section(_Section(text, first_line=1), request)
        return
    if cuts[0] > len(title):
        cuts.insert(0, len(title))
    # What stands above the first section gives options to all, but a title only to the first.
    above = text[: cuts[0]]
    request = replace(request, spec=spec_described(above, start, request))
    line = above.count("\n") + 1
    for first, stop in itertools.pairwise([*cuts, len(text)]):
        section = _Section(_without_inline_headings(text[first:stop], start), line)
        line += section.text.count("\n")
        try:
            yield from _in_section(section, request, above)
        except BadRecord as refusal:
            yield refusing(refusal)
        above = ""
