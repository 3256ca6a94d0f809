"""A book's file, which is JSON compressed with xz, and the books that ship."""

import functools
import json
import lzma
from pathlib import Path
from typing import Any, TypeAlias

from linkboard import catalog
from linkboard.book.advice import Advice
from linkboard.book.graph import Book, Entry, Move, without_pie
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.files import write_atomically
from linkboard.game.game import Game, ruleset_of

BookChoice: TypeAlias = bool | Path
"""Whether to use the book that ships, or else the folder of a user's own."""

FORMAT = 1
FILE_NAME = "book.json.xz"
MOST_POSITIONS = 200_000
MOST_BYTES = 128 << 20
# What a file that is not a book can raise while it is read.
_SIGNS_OF_DAMAGE = (
    lzma.LZMAError,
    EOFError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
)


def save_book(book: Book, path: Path) -> None:
    """Write the file, in one step."""
    positions = [
        {
            "steps": " ".join(entry.steps),
            "player": entry.player,
            "score": entry.score,
            "proven": entry.proven,
            "moves": [[move.step, move.guess, move.leads_to] for move in entry.moves],
        }
        for entry in book.entries
    ]
    fields = {
        "format": FORMAT,
        "game": book.start.spec,
        "engine": book.engine,
        "nodes": book.nodes,
        "seconds": round(book.seconds, 1),
        "positions": positions,
    }
    write_atomically(path, lzma.compress(json.dumps(fields).encode(), preset=2))


def _score_in(value: Any) -> float:
    if not 0 <= value <= 1:
        raise ValueError("a score is from 0 to 1")
    return float(value)


def _entry_in(fields: Any) -> Entry:
    moves = [Move(step, _score_in(guess), leads_to) for step, guess, leads_to in fields["moves"]]
    steps = tuple(fields["steps"].split())
    player = (0, 1).index(fields["player"])
    return Entry(steps, player, _score_in(fields["score"]), bool(fields["proven"]), moves)


def _check_links(entries: list[Entry], start: Game) -> None:
    """Minimax needs each move to lead one step deeper, and each open position to have a move."""
    code_of = ruleset_of(start).notation.code_of
    for entry in entries:
        if not (entry.moves or entry.proven):
            raise ValueError("an open position has no moves")
        for move in entry.moves:
            if code_of(move.step) is None:
                raise ValueError("a move is no step of this game")
            if move.leads_to is not None and (
                move.leads_to < 0 or len(entries[move.leads_to].steps) != len(entry.steps) + 1
            ):
                raise ValueError("a move leads to the wrong position")


def _book_in(path: Path, start: Game) -> Book:
    with lzma.open(path) as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise LinkboardError(f"{path} unpacks to more than the limit of {MOST_BYTES >> 20} MB")
    fields = json.loads(content)
    if fields["format"] > FORMAT:
        raise LinkboardError(
            f"{path} is a book in format {fields['format']}: upgrade Linkboard to read it"
        )
    if not catalog.is_loaded(fields["game"]) or Game(fields["game"]).spec != start.spec:
        raise LinkboardError(f"{path} is a book of {quoted(fields['game'])}, not of {start.spec}")
    entries = list(map(_entry_in, fields["positions"]))
    _check_links(entries, start)
    seconds = float(fields["seconds"])
    return Book(start, str(fields["engine"]), int(fields["nodes"]), seconds, entries)


def file_in(place: Path) -> Path:
    """The book's file, given itself or its folder."""
    path = place / FILE_NAME if place.is_dir() else place
    if not path.is_file():
        raise LinkboardError(f"{place} has no book: name the --out folder of linkboard book")
    return path


def read_book(place: Path, game: Game) -> Book:
    """The book of this game in a folder that `linkboard book` made, or in its file."""
    path = file_in(place)
    try:
        return _book_in(path, without_pie(game))
    except LinkboardError:
        raise
    except _SIGNS_OF_DAMAGE:
        raise LinkboardError(f"{path} is damaged, or is not a book") from None


@functools.lru_cache(maxsize=64)
def _spec_without_pie(spec: str) -> str:
    return without_pie(Game(spec)).spec


def shipped_path(game: Game) -> Path | None:
    """The file of the book that ships for this game. Only a game's usual board has one."""
    name = ruleset_of(game).info.name
    path = Path(catalog.__file__).with_name(name) / FILE_NAME
    has_book = path.exists() and _spec_without_pie(game.spec) == _spec_without_pie(name)
    return path if has_book else None


@functools.lru_cache(maxsize=8)
def _advice_in(path: Path, spec: str, modified: int) -> Advice:
    """The time at which the file was `modified` keeps the cache from serving an older book."""
    return Advice(read_book(path, Game(spec)))


def advice_for(game: Game, book: BookChoice = True) -> Advice | None:
    """What the chosen book says of this game, if there is such a book."""
    if isinstance(book, Path):
        path: Path | None = file_in(book)
    else:
        path = shipped_path(game) if book else None
    if path is None:
        return None
    return _advice_in(path.resolve(), _spec_without_pie(game.spec), path.stat().st_mtime_ns)
