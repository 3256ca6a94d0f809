"""`linkboard play`."""

import secrets
import shlex
from pathlib import Path
from typing import Annotated

import typer

from linkboard.cli.common import SEAT_NAMES, Index, Subject, check_index, names_a_file, record_in
from linkboard.cli.plugins import spec_from
from linkboard.core.errors import LinkboardError
from linkboard.core.spec import unknown
from linkboard.engine.levels import DEFAULT_LEVEL

HUMAN = "human"
# Records say who sits where, so that a resumed game goes on as it was.
OPPONENT_TAG = "Opponent"
SEAT_TAG = "Seat"


def _seat(name: str, colors: tuple[str, str]) -> int:
    seats = {word: seat for words in (SEAT_NAMES, colors) for seat, word in enumerate(words)}
    if name.lower() not in seats:
        raise LinkboardError(unknown("a side", name, seats))
    return seats[name.lower()]


def play(
    game: Subject,
    index: Index = None,
    against: Annotated[
        str | None,
        typer.Option(
            help="human, random, level=1 to level=6, nodes=N or seconds=S.  "
            f"[default: level={DEFAULT_LEVEL}]"
        ),
    ] = None,
    side: Annotated[
        str | None, typer.Option("--as", help="first, second or a colour.  [default: first]")
    ] = None,
    save: Annotated[Path | None, typer.Option(help="A new .lbr file to keep the game in.")] = None,
    seed: Annotated[int | None, typer.Option(help="Makes the engine repeatable.")] = None,
) -> None:
    """Play in the terminal. Give a saved .lbr file to resume it."""
    from linkboard.cli.saving import Saver
    from linkboard.cli.terminal import Sitting
    from linkboard.engine.compiling import compile_engine
    from linkboard.engine.players import bot_for
    from linkboard.game.game import Game
    from linkboard.records.files import can_be_rewritten
    from linkboard.records.record import record_of

    check_index(index, game)
    resumed = Path(game) if names_a_file(game) else None
    if save and save.exists():
        path = shlex.quote(str(save))
        raise LinkboardError(f"{save} exists. Resume it with: linkboard play {path}")
    record = record_in(game, index=index) if resumed else record_of(Game(spec_from(game)))
    # A file that a game was picked from holds other games, which saving there would destroy.
    is_whole_file = resumed and index is None
    is_played_in_place = is_whole_file and not save and can_be_rewritten(Path(game), record)
    against = against or record.tags.get(OPPONENT_TAG, f"level={DEFAULT_LEVEL}")
    seat = _seat(side or record.tags.get(SEAT_TAG, "first"), record.start.colors)
    seed = secrets.randbits(32) if seed is None else seed
    bot = None if against.lower() == HUMAN else bot_for(against, seed)
    if bot:
        compile_engine(record.game)
    record.tags |= {OPPONENT_TAG: against, SEAT_TAG: SEAT_NAMES[seat]}
    saver = Saver(resumed if is_played_in_place else None)
    sitting = Sitting(record, bot, seat, saver)
    if save:
        saver.save_as(sitting.record, str(save))
    sitting.run()
