"""The `linkboard` command: its table of subcommands, and how a refusal is reported."""

import importlib.metadata
import inspect
import io
import os
import sys
from collections.abc import Callable
from typing import Annotated, NoReturn

import typer

from linkboard.cli import (
    abstract_play,
    analyze,
    backup,
    book,
    check,
    claims,
    compile,
    games,
    gtp,
    labyrinth,
    match,
    new,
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
from linkboard.cli.examples import EXAMPLES, FIRST_EXAMPLES, epilog_of
from linkboard.cli.plugins import Plugins, Uncompiled, note_flags, with_plugins
from linkboard.cli.progress import CompileProgress
from linkboard.core.errors import LinkboardError
from linkboard.core.garbage import collect_seldom
from linkboard.core.text import visible
from linkboard.native import cache_misses

REFUSED = 2
INTERRUPTED = 130

# In the order of `--help`: playing and analysing, the lab, and then the rest.
_COMMANDS: dict[str, Callable[..., None]] = {
    "serve": with_plugins(serve.serve),
    "play": with_plugins(play.play),
    "show": with_plugins(show.show),
    "analyze": with_plugins(analyze.analyze),
    "book": with_plugins(book.book),
    "review": with_plugins(review.review),
    "solve": with_plugins(solve.solve),
    "verify": with_plugins(verify.verify),
    "new": new.new,
    "check": with_plugins(check.check),
    "match": with_plugins(match.match),
    "study": with_plugins(study.study),
    "tune": with_plugins(tune.tune),
    "train": with_plugins(train.train),
    "claims": with_plugins(claims.claims),
    "gtp": with_plugins(gtp.gtp),
    "abstract-play": abstract_play.abstract_play,
    "games": with_plugins(games.games),
    "labyrinth": with_plugins(labyrinth.labyrinth),
    "compile": with_plugins(compile.compile_games),
    "backup": backup.backup,
}

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name, command in _COMMANDS.items():
    # Without a `short_help`, the list of commands would cut each summary at the end of its line.
    summary, _, _details = (inspect.getdoc(command) or "").partition("\n\n")
    app.command(name, short_help=summary, epilog=epilog_of(EXAMPLES[name]))(command)


@app.callback(invoke_without_command=True, epilog=epilog_of(FIRST_EXAMPLES))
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
        _COMMANDS["serve"]()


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
        with cache_misses.handled_by(CompileProgress()):
            sys.exit(app(prog_name="linkboard", standalone_mode=False))
    except LinkboardError as refusal:
        _refuse(str(refusal))
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        cause = error.strerror or str(error)
        _refuse(f"{error.filename}: {cause}" if error.filename else cause)
    except typer.TyperException as misuse:
        _refuse(f"{misuse.format_message()}\nSee linkboard --help.")
