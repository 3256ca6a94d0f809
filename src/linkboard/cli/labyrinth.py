"""`linkboard labyrinth`."""

import itertools
import json
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from linkboard.cli.common import AsJson, Paper
from linkboard.core.errors import LinkboardError
from linkboard.core.hexes import Axial
from linkboard.core.limits import whole_number
from linkboard.core.spec import MAX_SEED

MAX_COUNT = 1_000_000
# Tangle is played on the larger group of a solution that has two.
_GROUPS_FOR_TANGLE = 2

Solution: TypeAlias = list[list[Axial]]
"""The cells of each group, the largest first."""


def _print(solution: Solution, *, is_whole: bool, as_json: bool) -> None:
    from linkboard.catalog.tangle.boards import count_holes, side_by_side, write_rows

    facts: dict[str, object] = {}
    if len(solution) == _GROUPS_FOR_TANGLE:
        facts["game"] = f"tangle:board={write_rows(solution[0])}"
    if is_whole:
        whole = side_by_side(solution)
        facts["solution"] = write_rows(whole)
        facts["groups"] = len(solution)
        facts["holes"] = count_holes(whole)
    if as_json:
        print(json.dumps(facts))
    else:
        print(facts["solution" if is_whole else "game"])


def _draw(solutions: list[Solution], out: Path, paper: str) -> None:
    """With no solutions, this draws the sheet of tiles."""
    from linkboard.catalog.tangle.boards import laid_beside
    from linkboard.records import labyrinths
    from linkboard.records.files import save

    drawings = [labyrinths.solution_drawing(laid_beside((), groups)) for groups in solutions]
    if not drawings:
        drawings = [labyrinths.tiles_drawing()]
    save(out, labyrinths.content_of(drawings, out.suffix.lower(), paper))


def labyrinth(
    count: Annotated[int, typer.Option(help="How many, all different.")] = 1,
    groups: Annotated[
        int | None, typer.Option(help="Give whole 64-cell solutions with this many groups.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Draw the solution: .svg, .png or .pdf.")
    ] = None,
    tiles: Annotated[
        bool, typer.Option("--tiles", help="Draw the 64 tiles instead, for cutting out.")
    ] = False,
    paper: Paper = "a4",
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same boards.")] = None,
    as_json: AsJson = False,
) -> None:
    """Generate China Labyrinth boards for Tangle, one a line, and draw them."""
    from linkboard.catalog.tangle.labyrinth import distinct_solutions
    from linkboard.records import labyrinths

    count = whole_number("--count", count, 1, MAX_COUNT)
    seed = whole_number("--seed", secrets.randbits(64) if seed is None else seed, 0, MAX_SEED)
    if tiles and (out is None or count > 1 or groups is not None):
        raise LinkboardError("--tiles draws one sheet and no solution, as in --tiles -o tiles.pdf")
    found = distinct_solutions(seed, _GROUPS_FOR_TANGLE if groups is None else groups)
    solutions: Iterable[Solution] = [] if tiles else itertools.islice(found, count)
    if out:
        labyrinths.check_file(out.suffix.lower(), count)
        solutions = list(solutions)
        _draw(solutions, out, paper)
    for solution in solutions:
        _print(solution, is_whole=groups is not None, as_json=as_json)
