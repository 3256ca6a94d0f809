"""The free text that people put above a game: where it ends, and which game it names.

A line that holds a move is never a title, unless the move is in a comment.
"""

import re
import unicodedata
from collections.abc import Iterator

from linkboard.catalog import NAMES, fixed_spec, games, info_of, read_spec
from linkboard.core.errors import BadRecord, BadSpec, UnnamedGame, quoted
from linkboard.core.spec import GameInfo, write_spec
from linkboard.game.game import Game, ruleset_of
from linkboard.records.patterns import OR_STOP
from linkboard.records.request import Request, on_a_known_board

LONGEST_TITLE = 100_000
SPREADSHEET_ERROR = r"(?i:div/0!|n/a\b|ref!|value!|name\?|num!|null!)"
COMMENT = re.compile(rf"(?<!\S)#(?![0-9]|{SPREADSHEET_ERROR}).*|\{{[^{{}}]*+\}}")
GAME_NUMBER = r"(?:game|match|opening)[ _]?(?:#|no\.? ?)?([0-9]{1,6})\b"

_PLAIN_SIGNS = str.maketrans("−–—“”", '---""', "\u200b\u200e\u200f\u2060\ufeff")
_LINE = re.compile(rf"(?:{COMMENT.pattern}|.{OR_STOP})*+\n?")
_SHIPPED_NAME = rf"(?:{'|'.join(NAMES)})(?![^\W0-9_])"
_OPTION = r"\b([a-z]++)=([./-]*+\w[\w./-]*+)"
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
_WORD = re.compile(r"-?[0-9]++ ?, ?-?[0-9]++|[^\W_]++")
_LIKE_A_STEP = re.compile(
    rf"[0-9]?(?:[^\W0-9_]{{1,2}}+[0-9]{{1,3}}+{OR_STOP})++|-?[0-9]{{1,3}} ?, ?-?[0-9]{{1,3}}"
)
_MISTYPED_STEP = re.compile(r"\W*+(?:1[.)]\s*+\S*+|[a-z]\W[0-9]{1,2}|[0-9]{1,2}[a-z]|[0-9]+)\W*+")


def plain(text: str) -> str:
    """The text with wide letters, dashes and curly quotes in their plain forms."""
    return unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS)


def _bare(line: str) -> str:
    return _NO_MOVES.sub(" ", COMMENT.sub(" ", plain(line).lower()))


def _is_step(word: str, game: Game | None) -> bool:
    """Without a game, whatever looks like one. Words such as `swap` are also plain English."""
    if game is None:
        return bool(_LIKE_A_STEP.fullmatch(word))
    ruleset = ruleset_of(game)
    parts = dict.fromkeys([word.replace(" ", ""), *re.findall("[^ ,]+", word)])
    return any(
        ruleset.notation.cell_of(part) and ruleset.notation.code_of(part) is not None
        for part in parts
    )


def starts_with_move(line: str, game: Game | None = None) -> bool:
    """Whether the line's first word, after any number, is a step or looks like one."""
    words = _WORD.findall(_bare(line))
    for word in words[:3]:
        if _LIKE_A_STEP.fullmatch(word) or _is_step(word, game):
            return True
        if not word.isdigit():
            is_a_step = game is not None and ruleset_of(game).notation.code_of(word) is not None
            return bool(game and is_a_step and (len(words) == 1 or word in game.legal_moves()))
    return False


def is_mostly_moves(line: str) -> bool:
    """Whether a line gives moves, and does not just speak of one."""
    words = [word for word in _WORD.findall(_bare(line)) if not word.isdigit()]
    steps = sum(_is_step(word, None) for word in words)
    return steps > 0 and 2 * steps >= len(words)


def holds_moves(line: str, game: Game | None = None) -> bool:
    """Whether a line has a move outside its comments, even a mistyped one."""
    bare = _bare(line)
    words = _WORD.findall(bare)
    is_a_year = len(words) == 1 and len(words[0]) == 4 and words[0].isdigit()
    return (
        any(_is_step(word, game) for word in words)
        or starts_with_move(line, game)
        or bool(_MISTYPED_STEP.fullmatch(bare) and not is_a_year)
    )


def lines_of(text: str) -> Iterator[re.Match[str]]:
    """The text's lines. A comment in braces keeps the lines that it spans together."""
    return (line for line in _LINE.finditer(text) if line[0])


def title_of(text: str, game: Game | None) -> str:
    """All that comes before the first line that holds a move."""
    for line in lines_of(text[: 2 * LONGEST_TITLE]):
        if holds_moves(line[0], game):
            return text[: line.start()]
        if line.end() > LONGEST_TITLE:
            raise BadRecord(f"it has no move in its first {LONGEST_TITLE:,} characters")
    return text


def _unpunctuated(value: str) -> str:
    """An option's value less any full stop. A layout's last row is as long as its first."""
    *upper, last = value.rstrip("/-").split("/")
    in_rows = "/".join([*upper, last[: len(upper[0])]]) if upper else ""
    return max(value.rstrip("./-"), in_rows, key=len)


def _options_in(title: str, info: GameInfo) -> Iterator[tuple[str, str]]:
    known = {option.name for option in info.options}
    found = re.findall(_OPTION, title)
    yield from ((name, _unpunctuated(value)) for name, value in found if name in known)
    for size in re.finditer(_SIZE, title) if "size" in known else ():
        if size[1] != size[2]:
            raise BadRecord(f"only square boards are played, not {quoted(size[0])}")
        yield "size", size[1] or size[3]


def _refuse_a_bare_size(title: str, info: GameInfo) -> None:
    """The 13 in "Hex 13" may be a size, or the number of a game."""
    bare = re.search(rf"{info.name}\W{{0,3}}([0-9]{{1,2}})\b", _NO_MOVES.sub(" ", title))
    size = next((option for option in info.options if option.name == "size"), None)
    if not (bare and size and size.bounds) or bare[1] == size.default:
        return
    if size.bounds[0] <= int(bare[1]) <= size.bounds[1]:
        raise UnnamedGame(
            f"the {bare[1]} in its title may or may not be the board's size. "
            f"Give the size, as in {info.name}:size={bare[1]}"
        )


def _name_stated(title: str, name: str) -> str:
    """A title may speak of any game, but a line that is only a name and options states its own."""
    lines = (_NO_MOVES.sub(" ", line).strip(' \t#*:,;.()"-') for line in title.split("\n"))
    stated = next((line for line in lines if line in NAMES), name)
    return name if any(own == name for _, own in _names_in(title)) else stated


def spec_described(title: str, like: Game, request: Request) -> str:
    """The spec that a title and the request give between them, for a game of this kind."""
    title = plain(title).lower()
    own_name = ruleset_of(like).info.name
    name = _name_stated(title, own_name)
    info = ruleset_of(like).info if name == own_name else info_of(name)
    options: dict[str, str] = {}
    for option, value in _options_in(title, info):
        if options.setdefault(option, value) != value:
            raise BadRecord(
                f"its title gives {option} as {value}, which contradicts {options[option]}"
            )
    try:
        spec = request.spec_for(write_spec(info, options))
        if "size" not in read_spec(spec)[1]:
            _refuse_a_bare_size(title, info)
    except BadSpec as refusal:
        raise BadRecord(f"its title makes no game: {refusal}") from None
    return spec


def _names_in(text: str) -> Iterator[tuple[int, str]]:
    """Where the text names a game, and which. "Misère Span" is not Span, and `y12` is not Y."""
    designed = {
        words: info.name
        for info in games()
        if info.name not in NAMES
        for words in (info.name, info.name.replace("_", " "), plain(info.title).lower())
        if words and words not in NAMES
    }
    own = (rf"{re.escape(words)}(?![^\W_])" for words in sorted(designed, key=len, reverse=True))
    for found in re.finditer(rf"(?<![^\W_])(?:{'|'.join([*own, _SHIPPED_NAME])})", text):
        yield found.start(), designed.get(found[0], found[0])


def _name_in(text: str) -> str:
    """The one game that the title names. Only the game tells exactly where the title ends."""
    head = plain(text[: 2 * LONGEST_TITLE]).lower()
    start, name = next(_names_in(head), (0, None))
    if name:
        title = title_of(head, Game(fixed_spec(name)))
        is_in_reach = "\n" not in head[len(title) : start]
        if is_in_reach and all(other == name for _, other in _names_in(title)):
            return name
    raise UnnamedGame("it does not say which game it is. Name one, as with --game mirador")


def game_and_title(text: str, request: Request) -> tuple[Game, str]:
    """The game that the text's title and the request describe between them, and that title."""
    like = Game(fixed_spec(request.spec or _name_in(text)))
    spec = spec_described(title_of(text, like), like, request)
    try:
        game = on_a_known_board(spec)
    except BadSpec as refusal:
        raise BadRecord(f"its title makes no game: {refusal}") from None
    return game, title_of(text, game)


def title_tags(title: str) -> dict[str, str]:
    """The tags that keep a title."""
    text = " ".join(filter(None, (line.strip(' \t,;#"') for line in title.split("\n"))))
    return {"Title": text} if text else {}
