"""`linkboard check`."""

import json
import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson
from linkboard.cli.plugins import spec_from
from linkboard.cli.progress import progress_bar
from linkboard.core.errors import LinkboardError
from linkboard.core.text import visible

if TYPE_CHECKING:
    from linkboard.lab.conformance import Breach


def _print(name: str, breach: "Breach | None") -> None:
    verdict = "FAILED" if breach else "ok"
    print(f"{verdict:<8}{name}")
    if breach:
        where = f"In {breach.spec}"
        if breach.steps:
            where += f", after: {' '.join(breach.steps)}"
        print(textwrap.indent(visible(f"{breach.problem}\n{where}"), " " * 10))


def check(
    game: Annotated[str, typer.Argument(help="A game such as file.py, or torus:size=3.")],
    as_json: AsJson = False,
) -> None:
    """Test a game's rules on random games. Options that are not given are varied."""
    from linkboard.lab.conformance import check_game, settings_of

    specs = settings_of(spec_from(game))
    if not as_json:
        print(*specs, "", sep="\n", flush=True)
    with progress_bar("Checking", len(specs)) as show:
        found = check_game(specs, show)
    if as_json:
        checks = {name: vars(breach) if breach else None for name, breach in found.items()}
        print(json.dumps({"games": specs, "breaches": checks}))
    else:
        for name, breach in found.items():
            _print(name, breach)
    failed = [breach for breach in found.values() if breach]
    if failed:
        raise LinkboardError(f"{len(failed)} of {len(found)} checks failed")
