"""`linkboard claims`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from linkboard.cli.common import AsJson
from linkboard.cli.progress import progress_bar
from linkboard.core.errors import LinkboardError
from linkboard.core.files import write_atomically
from linkboard.core.spec import unknown


def claims(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Claims, or games. All, if none."),
    ] = None,
    diagrams: Annotated[Path | None, typer.Option(help="A folder for SVG diagrams.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check afresh what the games' published texts assert."""
    from linkboard.lab.claims import CHECKS

    chosen: list[str] = []
    for name in names or CHECKS:
        matching = [known for known in CHECKS if f"{known}-".startswith(f"{name.lower()}-")]
        if not matching:
            raise LinkboardError(unknown("a claim", name, CHECKS))
        chosen += [known for known in matching if known not in chosen]
    reports = []
    for done, name in enumerate(chosen):
        with progress_bar("Checking", len(chosen)) as show:
            show(done, name)
            found = CHECKS[name]()
        if diagrams and found.position:
            diagrams.mkdir(parents=True, exist_ok=True)
            write_atomically(diagrams / f"{name}.svg", f"{found.position._repr_svg_()}\n".encode())
        reports.append({"name": name} | {k: v for k, v in vars(found).items() if k != "position"})
        if not as_json:
            print(f"{name}: {found.verdict.upper()}\n{found.claim}")
            print(*(f"  {line}" for line in found.evidence), "", sep="\n", flush=True)
    if as_json:
        print(json.dumps(reports))
