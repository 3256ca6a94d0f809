"""Arguments and output that several commands share."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.catalog import NAMES
from linkboard.core.errors import IllegalMove, LinkboardError, quoted
from linkboard.core.spec import MAX_SEED, split_spec

if TYPE_CHECKING:
    from linkboard.game.game import Game

Subject = Annotated[
    str, typer.Argument(metavar="GAME", help="A game such as torus:size=3, or a record file.")
]
Moves = Annotated[str, typer.Option(help='Steps to play first, such as "e4 t5".')]
GameOfFile = Annotated[
    str | None, typer.Option("--game", help="The game, for a file that does not name its own.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seed = Annotated[int, typer.Option(help="Makes chance repeatable.")]

_QUIET_SECONDS = 2.0


def names_a_file(subject: str) -> bool:
    """Whether an argument means a record. A game's name always means the game."""
    name, colon, _ = subject.partition(":")
    if name.strip().lower() in NAMES or (colon and "=" in subject):
        return False
    return any(mark in subject for mark in "./\\") or Path(subject[:200]).is_file()


def play_moves(game: "Game", moves: str) -> None:
    """Play steps with spaces between them. Steps joined by commas are one whole turn."""
    from linkboard.game.game import ruleset_of

    for number, word in enumerate(moves.replace(";", " ").split(), 1):
        steps = ruleset_of(game).split_turn(word.strip(","))
        try:
            if len(steps) > 1:
                game.play_turn(steps)
            elif steps:
                game.play(steps[0])
        except IllegalMove as refusal:
            raise LinkboardError(f"move {number}, {quoted(word)}: {refusal}") from None


def position_from(
    subject: str, moves: str, seed: int | None = None, spec: str | None = None
) -> "Game":
    """The end of a record or the start of a game, with `moves` played on.

    If the spec leaves the board to chance, `seed` settles it. `spec` is for a bare list of moves.
    """
    from linkboard.game.game import Game
    from linkboard.records.files import read_record

    game = read_record(subject, spec).game if names_a_file(subject) else Game(subject)
    if seed is not None and not names_a_file(subject) and Game(subject).spec != game.spec:
        name, options = split_spec(subject)
        game = Game(f"{name}:seed={seed % (MAX_SEED + 1)},{options}".rstrip(","))
    play_moves(game, moves)
    return game


@contextlib.contextmanager
def compile_notice() -> Iterator[None]:
    """Tell someone at a terminal why the wait is long, if it is."""
    message = "Compiling this game for your computer. That happens once, in under a minute."
    timer = threading.Timer(_QUIET_SECONDS, print, [message], {"file": sys.stderr})
    if sys.stderr.isatty():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
