"""The position that a command is about, from its subject and any moves to play on from there.

A subject is a spec, a record, a link, or the path of a record's file.
"""

import os
from pathlib import Path

from linkboard import catalog
from linkboard.core.errors import BadSpec, IllegalMove, LinkboardError, quoted
from linkboard.core.limits import whole_number
from linkboard.core.spec import MAX_SEED, split_spec
from linkboard.game.game import Game, ruleset_of
from linkboard.records.files import parse_records, read_record, the_only
from linkboard.records.links import LINK
from linkboard.records.record import Record


def play_moves(game: Game, moves: str) -> None:
    """Play steps with spaces between them. Steps joined by commas are one whole turn."""
    if not isinstance(moves, str):
        raise LinkboardError(f'moves are text, such as "e4 t5", not {quoted(moves)}')
    notation = ruleset_of(game).notation
    for number, word in enumerate(moves.replace(";", " ").split(), 1):
        steps = notation.split_turn(word.strip(","))
        try:
            if len(steps) > 1:
                game.play_turn(steps)
            elif steps:
                game.play(steps[0])
        except IllegalMove as refusal:
            raise LinkboardError(f"move {number}, {quoted(word)}: {refusal}") from None


def seeded_game(spec: str, seed: int | None) -> Game:
    """A new game. If the spec leaves the board to chance, `seed` settles it."""
    game = Game(spec)
    if seed is None:
        return game
    is_left_to_chance = Game(spec).spec != game.spec
    if not is_left_to_chance:
        return game
    name, options = split_spec(spec)
    return Game(f"{name}:seed={seed % (MAX_SEED + 1)},{options}".rstrip(","))


def read_subject(subject: object, seed: int | None = None) -> Game | Record:
    """What a subject stands for. It never runs a designer's file."""
    if isinstance(subject, Game | Record):
        return subject
    if not isinstance(subject, str | os.PathLike):
        raise BadSpec(
            f"expected a spec, a Game, a Record or a record's path, not {quoted(subject)}"
        )
    before_options, _, _ = str(subject).partition(":")
    if Path(before_options).suffix == ".py":
        raise BadSpec(f"{quoted(str(subject))} is not run here: use the name from load_game")
    if isinstance(subject, str) and LINK.fullmatch(subject):
        return the_only(list(parse_records(subject)), subject)
    if isinstance(subject, str) and not catalog.names_a_file(subject):
        return seeded_game(subject, None if seed is None else whole_number("seed", seed))
    return read_record(subject)


def position_of(subject: object, moves: str, seed: int | None = None) -> Game:
    """A new game from a `Game` or any subject, after `moves`."""
    read = read_subject(subject, seed)
    game = read.game if isinstance(read, Record) else read.copy()
    play_moves(game, moves)
    return game
