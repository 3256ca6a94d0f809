"""Where one game ends and the next begins, in typed lists and in tables.

A heading such as "Game 2", a ruled line, a result, or numbering that starts again always parts two
games. Line breaks alone do not, since a long game is wrapped, and a slip in it must be reported and
not taken for a new game. They do only if the moves are no one game, and the lines plainly several.
"""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from linkboard.core.errors import BadRecord
from linkboard.game.game import Game
from linkboard.records import table_games
from linkboard.records.list_words import Gap, Word, words_in
from linkboard.records.move_lists import record_from, suggesting_a_title, try_reading
from linkboard.records.record import Pending, Record, refusing
from linkboard.records.request import Request
from linkboard.records.table_syntax import header_in
from linkboard.records.titles import (
    GAME_NUMBER,
    game_and_title,
    holds_moves,
    spec_described,
    title_of,
)

_HEADING = re.compile(rf"^[ \t#*=_\"-]*+{GAME_NUMBER}[ ]?[:.)]?", re.IGNORECASE | re.MULTILINE)
_REPEATS_OF_SEVERAL_GAMES = 3
"""So many cells played twice are more than a slip."""


class _Section(NamedTuple):
    text: str
    first_line: int


def _starts_a_game(word: Word, last: Word, last_number: int) -> bool:
    if word.line == last.line or word.is_a_result:
        return False
    return word.follows_a_rule or last.is_a_result or (word.number == 1 and last_number > 1)


def _plainly_apart(words: list[Word]) -> Iterator[list[Word]]:
    game: list[Word] = []
    last_number = 0
    for word in words:
        if game and _starts_a_game(word, game[-1], last_number):
            yield game
            game = []
            last_number = 0
        game.append(word)
        last_number = word.number or last_number
    yield game


def _blocks(words: list[Word], lines_apart: int) -> list[list[Word]]:
    """The words by line, or with 2 by paragraph."""
    blocks = [words[:1]]
    for last, word in itertools.pairwise(words):
        if word.line - last.line >= lines_apart:
            blocks.append([])
        blocks[-1].append(word)
    return blocks


def _unnumbered(blocks: list[list[Word]]) -> list[list[Word]] | None:
    """The blocks less their numbers, if those count the blocks and nothing else."""
    for count, (first, *others) in enumerate(blocks, 1):
        if first.number != count or any(word.number for word in others):
            return None
    return [[replace(first, number=None), *others] for first, *others in blocks]


def _are_games(blocks: list[list[Word]], start: Game) -> bool:
    """Whether blocks that are no one game show that each is a game of its own."""
    openings = {block[0].text.lower() for block in blocks}
    start_alike = len(openings) == 1 and try_reading(blocks[0][:1], start) is not None
    if start_alike or all(block[0].number == 1 for block in blocks):
        return True
    games = [try_reading(block, start) for block in blocks]
    if any(game and game.outcome for game in games):
        return True
    steps = [step for game in games if game for step in set(game.stones)]
    return all(games) and len(steps) - len(set(steps)) >= _REPEATS_OF_SEVERAL_GAMES


def _by_lines(words: list[Word], start: Game) -> list[list[Word]]:
    """The words as one game, or else as a game to each paragraph or each line."""
    if not words or words[0].line == words[-1].line or try_reading(words, start):
        return [words]
    for lines_apart in (2, 1):
        blocks = _blocks(words, lines_apart)
        if len(blocks) == 1 or not all(block[1:] for block in blocks):
            continue
        if bare := _unnumbered(blocks):
            games = [try_reading(block, start) for block in bare]
            if sum(game is not None and len(game.turns) > 2 for game in games) > len(bare) / 2:
                return bare
        elif _are_games(blocks, start):
            return blocks
    return [words]


def _record_of(words: list[Word], start: Game, title: str, moves: _Section) -> Record:
    with suggesting_a_title(*moves):
        return record_from(words, start, title)


def _in_list(moves: _Section, start: Game, title: str) -> Iterator[Pending]:
    try:
        blank, *words = words_in(moves.text, start, moves.first_line)
    except BadRecord as refusal:
        yield refusing(refusal)
        return
    for part in _plainly_apart(words):
        for game in _by_lines(part, start):
            yield functools.partial(_record_of, [blank, *game], start, title, moves)
            # As in a .lbr file, what stands above the first game is kept with that one alone.
            blank = Word("", blank.line, Gap.BREAK)
            title = ""


def _in_section(section: _Section, request: Request, above: str = "") -> Iterator[Pending]:
    start, title = game_and_title(section.text, request)
    moves = _Section(section.text[len(title) :], section.first_line + title.count("\n"))
    header = header_in(title, start)
    if header is None:
        yield from _in_list(moves, start, above + title)
        return
    title = title[: header.start]
    request = replace(request, spec=spec_described(title, start, request))
    for game in table_games.games_in(moves.text, header, start, moves.first_line):
        try:
            # A column of games may hold their specs, which count as they do in a title.
            own = request.game_for(spec_described(game.name, start, request))
            rows = _Section(game.as_list(), game.first_line)
        except BadRecord as refusal:
            yield refusing(refusal)
        else:
            yield from _in_list(rows, own, f"{above}{title}\n{game.name}")
        above = title = ""


def _headings(text: str, title: str, start: Game) -> list[re.Match[str]]:
    """Those that part the text into games: they begin above the moves, or else with game 2."""
    runs = itertools.groupby(_HEADING.finditer(text), lambda heading: heading[1])
    headings = [next(run) for _, run in runs]
    header = header_in(title, start)
    if not headings or (header and header.start < headings[0].start()):
        return []
    if headings[0].start() > len(title):
        return headings if headings[0][1] == "2" else []
    return headings if headings[-1].start() > len(title) else []


def _without_labels(text: str, start: Game) -> str:
    """A heading that shares its line with moves, as in "Game 2: a1 b2", is no title."""

    def stripped(line: str) -> str:
        heading = _HEADING.match(line)
        return line[heading.end() :] if heading and holds_moves(line, start) else line

    return "\n".join(map(stripped, text.split("\n")))


def is_divided(text: str, start: Game) -> bool:
    """Whether a text has headings or is a table, so that its lines are not all moves."""
    title = title_of(text, start)
    return bool(header_in(title, start) or _headings(text, title, start))


def read(text: str, request: Request) -> Iterator[Pending]:
    """Every game in a list or a table. Unless the request names the game, the title must."""
    if not text.strip():
        raise BadRecord("it is empty")
    start, title = game_and_title(text, request)
    cuts = [heading.start() for heading in _headings(text, title, start)]
    if not cuts:
        yield from _in_section(_Section(text, 1), request)
        return
    if cuts[0] > len(title):
        cuts.insert(0, len(title))
    above = text[: cuts[0]]
    request = replace(request, spec=spec_described(above, start, request))
    line = above.count("\n") + 1
    for first, stop in itertools.pairwise([*cuts, len(text)]):
        section = _Section(_without_labels(text[first:stop], start), line)
        line += section.text.count("\n")
        try:
            yield from _in_section(section, request, above)
        except BadRecord as refusal:
            yield refusing(refusal)
        above = ""
