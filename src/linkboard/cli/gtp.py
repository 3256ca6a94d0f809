"""`linkboard gtp`."""

import sys
from typing import Annotated

import typer

from linkboard.cli.common import Seed


def gtp(
    game: Annotated[str, typer.Argument(help="A game such as hex:swap=off.")],
    player: Annotated[
        str, typer.Option(help="level=1 to level=6, nodes=N or seconds=S.")
    ] = "seconds=1",
    seed: Seed = 0,
) -> None:
    """Be an engine over the Go Text Protocol, on standard input and output."""
    from linkboard.adapters.gtp_commands import Session
    from linkboard.adapters.gtp_server import serve

    serve(Session(game, player, seed).commands, sys.stdin, sys.stdout)
