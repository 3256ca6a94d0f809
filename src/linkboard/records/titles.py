"""The free text that people put above a game: where it ends, and which game it names.

A line that holds a move is never a title, unless the move is in a comment.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from linkboard.catalog import NAMES, fixed_spec, games, info_of, read_spec
from linkboard.core.errors import BadRecord, BadSpec, UnnamedGame, quoted
from linkboard.core.spec import GameInfo, write_spec
from linkboard.game.game import Game, ruleset_of
from linkboard.records.patterns import OR_STOP
from linkboard.records.request import Request, on_a_known_board

LONGEST_TITLE = 100_000
_LONGEST_SEARCH = 2 * LONGEST_TITLE
"""How much of a text is searched for its title. The line after the title needs room too."""
SPREADSHEET_ERROR = r"(?i:div/0!|n/a\b|ref!|value!|name\?|num!|null!)"
# A comment is in braces, or runs from a # to the end of its line. `#2` and `#REF!` start none.
COMMENT = re.compile(rf"(?<!\S)#(?![0-9]|{SPREADSHEET_ERROR}).*|\{{[^{{}}]*+\}}")
# Such as "game 2" or "match no. 3", with the number as its one group.
GAME_NUMBER = r"(?:game|match|opening)[ _]?(?:#|no\.? ?)?([0-9]{1,6})\b"

# Dashes and curly quotes become ASCII, and invisible characters are dropped.
_PLAIN_SIGNS = str.maketrans("−–—“”", '---""', "\u200b\u200e\u200f\u2060\ufeff")
_LINE = re.compile(rf"(?:{COMMENT.pattern}|.{OR_STOP})*+\n?")
_SHIPPED_NAME = rf"(?:{'|'.join(NAMES)})(?![^\W0-9_])"
_OPTION = r"\b([a-z]++)=([./-]*+\w[\w./-]*+)"
# Its groups are the two sides in "11x11", and the one number in "size 11".
_SIZE = (
    r"(?<![0-9])([0-9]{1,3})(?:[x×*]| [x×*] | by )([0-9]{1,3})\b"
    r"|\b(?:size|side)\b[ :=-]{0,3}([0-9]{1,3})\b"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b\.?"
_DATE = (
    r"\b(?:[0-9]{4}[-./][0-9]{1,2}[-./][0-9]{1,2}|[0-9]{1,2}[-./][0-9]{1,2}[-./][0-9]{4}"
    rf"|[0-9]{{1,2}}\.? {_MONTH}|{_MONTH} [0-9]{{1,4}}\b|[0-9]{{2}}:[0-5][0-9]\b)"
)
_LABEL = r"\b(?:round|table|week|season|player|level) #?[0-9]{1,4}\b"
# Numbers in a title that could pass for cells, as in Tangle, but plainly are not.
_NO_MOVES = re.compile("|".join([_OPTION, _SIZE, _DATE, _LABEL, rf"\b{GAME_NUMBER}"]))
# A pair of coordinates such as `-1, 2`, or else a run of letters and digits.
_WORD = re.compile(r"-?[0-9]++ ?, ?-?[0-9]++|[^\W_]++")
# Such as `e4`, `1a1`, `a1b2` or `0,-1`.
_LIKE_A_STEP = re.compile(
    rf"[0-9]?(?:[^\W0-9_]{{1,2}}+[0-9]{{1,3}}+{OR_STOP})++|-?[0-9]{{1,3}} ?, ?-?[0-9]{{1,3}}"
)
# A whole line such as `1. anything`, `e-4`, `4e` or `44`.
_MISTYPED_STEP = re.compile(r"\W*+(?:1[.)]\s*+\S*+|[a-z]\W[0-9]{1,2}|[0-9]{1,2}[a-z]|[0-9]+)\W*+")


class _Mention(NamedTuple):
    """A place where a text names a game, and the name that a spec has for that game."""

    place: int
    name: str


def plain(text: str) -> str:
    """The text with wide letters, dashes and curly quotes in their plain forms."""
    return unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS)


def _bare(line: str) -> str:
    """The line in lower case, less its comments, options, sizes, dates and numbered labels."""
    return _NO_MOVES.sub(" ", COMMENT.sub(" ", plain(line).lower()))


def _is_placement(word: str, game: Game | None) -> bool:
    """Whether a word is a step onto one of the game's cells, or with no game, looks like a step.

    Steps such as `swap` do not count, because they are also plain English.
    """
    if game is None:
        return bool(_LIKE_A_STEP.fullmatch(word))
    notation = ruleset_of(game).notation
    # A word such as "3, 4" may be one pair of coordinates, or two cells that are numbers.
    parts = dict.fromkeys([word.replace(" ", ""), *re.findall("[^ ,]+", word)])
    return any(notation.cell_of(part) and notation.code_of(part) is not None for part in parts)


def starts_with_move(line: str, game: Game | None = None) -> bool:
    """Whether the line's first word, after at most two numbers, is a step or looks like one."""
    words = _WORD.findall(_bare(line))
    for word in words[:3]:
        if _LIKE_A_STEP.fullmatch(word) or _is_placement(word, game):
            return True
        if word.isdigit():
            continue
        if game is None or ruleset_of(game).notation.code_of(word) is None:
            return False
        # A step such as `swap` might begin a sentence. It counts if it is alone, or legal.
        return len(words) == 1 or word in game.legal_moves()
    return False


def is_mostly_moves(line: str) -> bool:
    """Whether at least half of a line's words are moves, so that it does not just speak of one."""
    words = [word for word in _WORD.findall(_bare(line)) if not word.isdigit()]
    steps = [word for word in words if _LIKE_A_STEP.fullmatch(word)]
    return bool(steps) and 2 * len(steps) >= len(words)


def holds_moves(line: str, game: Game | None = None) -> bool:
    """Whether a line has a move outside its comments, even a mistyped one."""
    bare = _bare(line)
    words = _WORD.findall(bare)
    if any(_is_placement(word, game) for word in words) or starts_with_move(line, game):
        return True
    is_a_year = len(words) == 1 and len(words[0]) == 4 and words[0].isdigit()
    return bool(_MISTYPED_STEP.fullmatch(bare)) and not is_a_year


def _lines_of(text: str) -> Iterator[re.Match[str]]:
    """The text's lines. A comment in braces keeps the lines that it spans together."""
    return (line for line in _LINE.finditer(text) if line[0])


def title_of(text: str, game: Game | None) -> str:
    """All that comes before the first line that holds a move."""
    for line in _lines_of(text[:_LONGEST_SEARCH]):
        if holds_moves(line[0], game):
            return text[: line.start()]
        if line.end() > LONGEST_TITLE:
            raise BadRecord(f"it has no move in its first {LONGEST_TITLE:,} characters")
    return text


def _unpunctuated(value: str) -> str:
    """An option's value, less any full stop or other sign that the sentence put after it.

    In a layout a dot is a hole, and may come last. A layout's last row is as long as its first,
    which tells how many of the last dots belong to it.
    """
    stripped = value.rstrip("./-")
    *upper_rows, last_row = value.rstrip("/-").split("/")
    if not upper_rows:
        return stripped
    layout = "/".join([*upper_rows, last_row[: len(upper_rows[0])]])
    return max(stripped, layout, key=len)


def _options_in(title: str, info: GameInfo) -> Iterator[tuple[str, str]]:
    """The name and value of each option that the title gives, as in `swap=off` or `11x11`."""
    known = {option.name for option in info.options}
    for name, value in re.findall(_OPTION, title):
        if name in known:
            yield name, _unpunctuated(value)
    if "size" not in known:
        return
    for size in re.finditer(_SIZE, title):
        width, height, side = size.groups()
        if width != height:
            raise BadRecord(f"only square boards are played, not {quoted(size[0])}")
        yield "size", width or side


def _refuse_a_bare_size(title: str, info: GameInfo) -> None:
    """Refuse a title such as "Hex 13", where 13 may be the board's size or a game's number."""
    found = re.search(rf"{info.name}\W{{0,3}}([0-9]{{1,2}})\b", _NO_MOVES.sub(" ", title))
    size = next((option for option in info.options if option.name == "size"), None)
    if found is None or size is None or not size.bounds:
        return
    number = found[1]
    smallest, largest = size.bounds
    if number != size.default and smallest <= int(number) <= largest:
        raise UnnamedGame(
            f"the {number} in its title may or may not be the board's size. "
            f"Give the size, as in {info.name}:size={number}"
        )


def _name_stated(title: str, expected: str) -> str:
    """The game that a title says its moves are of, which is usually the expected one.

    A title may speak of other games in passing. It states another game only if it never mentions
    the expected one, and has a line with nothing but the other's name and options.
    """
    if any(mention.name == expected for mention in _mentions_in(title)):
        return expected
    for line in title.split("\n"):
        rest = _NO_MOVES.sub(" ", line).strip(' \t#*:,;.()"-')
        if rest in NAMES:
            return rest
    return expected


def spec_described(title: str, like: Game, request: Request) -> str:
    """The spec that a title and the request give between them.

    `like` is any game of the kind that is expected.
    """
    title = plain(title).lower()
    info = ruleset_of(like).info
    name = _name_stated(title, info.name)
    if name != info.name:
        info = info_of(name)
    options: dict[str, str] = {}
    for option, value in _options_in(title, info):
        earlier = options.setdefault(option, value)
        if earlier != value:
            raise BadRecord(f"its title gives {option} as {value}, which contradicts {earlier}")
    try:
        spec = request.spec_for(write_spec(info, options))
        _, all_options = read_spec(spec)
        if "size" not in all_options:
            _refuse_a_bare_size(title, info)
    except BadSpec as refusal:
        raise BadRecord(f"its title makes no game: {refusal}") from None
    return spec


def _designers_games() -> dict[str, str]:
    """The name of each designer's game that is loaded, by each way that a title may write it."""
    names = {}
    for info in games():
        if info.name in NAMES:
            continue
        for words in (info.name, info.name.replace("_", " "), plain(info.title).lower()):
            if words and words not in NAMES:
                names[words] = info.name
    return names


def _mentions_in(text: str) -> Iterator[_Mention]:
    """Every mention of a game in lower-case text."""
    designed = _designers_games()
    # The longest name is tried first, so "Misère Span" is not Span. A designer's name may not run
    # into a digit, so the cell `y12` is not the game Y.
    longest_first = sorted(designed, key=len, reverse=True)
    patterns = [rf"{re.escape(words)}(?![^\W_])" for words in longest_first]
    patterns.append(_SHIPPED_NAME)
    for found in re.finditer(rf"(?<![^\W_])(?:{'|'.join(patterns)})", text):
        yield _Mention(found.start(), designed.get(found[0], found[0]))


def _name_in(text: str) -> str:
    """The one game that the text's title names.

    Where the title ends depends on the game. So this takes the first game that is mentioned, and
    then checks that the mention is in that game's title, or on the first line of its moves.
    """
    head = plain(text[:_LONGEST_SEARCH]).lower()
    if first := next(_mentions_in(head), None):
        title = title_of(head, Game(fixed_spec(first.name)))
        is_near_title = "\n" not in head[len(title) : first.place]
        if is_near_title and all(other.name == first.name for other in _mentions_in(title)):
            return first.name
    raise UnnamedGame(
        "it does not say which game it is. "
        'Name one, as with --game mirador, or game="mirador" in Python'
    )


def game_and_title(text: str, request: Request) -> tuple[Game, str]:
    """The game that the text's title and the request describe between them, and that title."""
    like = Game(fixed_spec(request.spec or _name_in(text)))
    spec = spec_described(title_of(text, like), like, request)
    try:
        game = on_a_known_board(spec)
    except BadSpec as refusal:
        raise BadRecord(f"its title makes no game: {refusal}") from None
    # The board's size decides which words are cells, so the title's end is found again.
    return game, title_of(text, game)


def title_tags(title: str) -> dict[str, str]:
    """A `Title` tag with the title on one line, or no tags if the title is blank."""
    lines = (line.strip(' \t,;#"') for line in title.split("\n"))
    text = " ".join(line for line in lines if line)
    return {"Title": text} if text else {}
