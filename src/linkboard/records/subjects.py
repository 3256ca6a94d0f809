"""What a command is about: a spec or a record, and any moves to play on from there."""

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
    for number, word in enumerate(moves.replace(";", " ").split(), 1):
        steps = ruleset_of(game).notation.split_turn(word.strip(","))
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
    if seed is None or Game(spec).spec == game.spec:
        return game
    name, options = split_spec(spec)
    return Game(f"{name}:seed={seed % (MAX_SEED + 1)},{options}".rstrip(","))


def position_of(subject: object, moves: str, seed: int | None = None) -> Game:
    """A new game, from a `Game`, a `Record`, a spec, a link or a path. It never runs a file."""
    if isinstance(subject, Game | Record):
        game = subject.copy() if isinstance(subject, Game) else subject.game
    elif not isinstance(subject, str | os.PathLike):
        raise BadSpec(
            f"expected a spec, a Game, a Record or a record's path, not {quoted(subject)}"
        )
    elif Path(str(subject).partition(":")[0]).suffix == ".py":
        raise BadSpec(f"{quoted(str(subject))} is not run here: use the name from load_game")
    elif isinstance(subject, str) and LINK.fullmatch(subject):
        game = the_only(list(parse_records(subject)), subject).game
    elif isinstance(subject, str) and not catalog.names_a_file(subject):
        game = seeded_game(subject, seed if seed is None else whole_number("seed", seed))
    else:
        game = read_record(subject).game
    play_moves(game, moves)
    return game
