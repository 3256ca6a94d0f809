"""`linkboard gtp`."""

import sys
from typing import Annotated

import typer

from linkboard.adapters.gtp import Dialect
from linkboard.cli.common import Seed
from linkboard.cli.plugins import spec_from


def gtp(
    game: Annotated[str, typer.Argument(help="A game such as hex:swap=off, or file.py.")],
    player: Annotated[
        str | None,
        typer.Option(
            help="level=1 to level=6, nodes=N or seconds=S.  [default: by the clock, or seconds=1]"
        ),
    ] = None,
    dialect: Annotated[
        Dialect, typer.Option(help="How the controller swaps at Hex.")
    ] = Dialect.AUTO,
    seed: Seed = 0,
) -> None:
    """Be an engine over the Go Text Protocol, on standard input and output."""
    from linkboard.adapters.gtp.server import Session, serve

    session = Session(spec_from(game), player, seed, dialect)
    serve(session.commands, sys.stdin, sys.stdout)
