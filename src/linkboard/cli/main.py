"""The `linkboard` command: its table of subcommands, and how a refusal is reported."""

import importlib.metadata
import io
import os
import sys
from typing import Annotated, NoReturn

import typer

from linkboard.cli import (
    analyze,
    backup,
    check,
    claims,
    games,
    gtp,
    labyrinth,
    match,
    play,
    review,
    serve,
    show,
    solve,
    study,
    train,
    tune,
    verify,
)
from linkboard.cli.plugins import Plugins, Uncompiled, note_flags, with_plugins
from linkboard.core.errors import LinkboardError
from linkboard.core.garbage import collect_seldom
from linkboard.core.text import visible

REFUSED, INTERRUPTED = 2, 130

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_PLAYING, _LAB = (
    (serve, play, show, analyze, review, solve, verify),
    (check, match, study, tune, train, claims),
)
for module in (*_PLAYING, *_LAB, gtp, games, labyrinth):
    app.command()(with_plugins(getattr(module, module.__name__.rpartition(".")[2])))
app.command()(backup.backup)


@app.callback(invoke_without_command=True)
def linkboard(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    plugin: Plugins = None,
    uncompiled: Uncompiled = False,
) -> None:
    """Play and study rare connection games. With no command, start the web app."""
    if version:
        print(importlib.metadata.version("linkboard"))
        raise typer.Exit
    note_flags(plugin, uncompiled)
    if context.invoked_subcommand is None:
        with_plugins(serve.serve)()


def _refuse(message: str) -> NoReturn:
    print(f"linkboard: {visible(message)}", file=sys.stderr)
    sys.exit(REFUSED)


def main() -> None:
    """Run a command. A refusal is a line or two on standard error, and exit status 2."""
    collect_seldom()
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        sys.exit(app(prog_name="linkboard", standalone_mode=False))
    except LinkboardError as refusal:
        _refuse(str(refusal))
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        cause = error.strerror or str(error)
        _refuse(f"{error.filename}: {cause}" if error.filename else cause)
    except typer.TyperException as misuse:
        _refuse(f"{misuse.format_message()}\nSee linkboard --help.")
