"""`linkboard labyrinth`."""

import itertools
import json
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from linkboard.cli.common import AsJson, Paper
from linkboard.core.errors import LinkboardError
from linkboard.core.hexes import Axial
from linkboard.core.limits import whole_number
from linkboard.core.spec import MAX_SEED

MAX_COUNT = 1_000_000


def _print(solution: list[list[Axial]], is_whole: bool, as_json: bool) -> None:
    from linkboard.catalog.tangle.boards import count_holes, side_by_side, write_rows

    line: dict[str, object] = {}
    if len(solution) == 2:
        line["game"] = f"tangle:board={write_rows(solution[0])}"
    if is_whole:
        whole = side_by_side(solution)
        line |= {
            "solution": write_rows(whole),
            "groups": len(solution),
            "holes": count_holes(whole),
        }
    print(json.dumps(line) if as_json else line.get("solution") or line["game"])


def labyrinth(
    count: Annotated[int, typer.Option(help="How many, all different.")] = 1,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same boards.")] = None,
    groups: Annotated[
        int | None, typer.Option(help="Give whole 64-cell solutions with this many groups.")
    ] = None,
    as_json: AsJson = False,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Draw the solution: .svg, .png or .pdf.")
    ] = None,
    tiles: Annotated[
        bool, typer.Option("--tiles", help="Draw the 64 tiles instead, for cutting out.")
    ] = False,
    paper: Paper = "a4",
) -> None:
    """Generate China Labyrinth boards for Tangle, one a line, and draw them."""
    from linkboard.catalog.tangle.boards import laid_beside
    from linkboard.catalog.tangle.labyrinth import distinct_solutions
    from linkboard.records import labyrinths
    from linkboard.records.files import save

    count = whole_number("--count", count, 1, MAX_COUNT)
    seed = whole_number("--seed", secrets.randbits(64) if seed is None else seed, 0, MAX_SEED)
    if tiles and (out is None or count > 1 or groups is not None):
        raise LinkboardError("--tiles draws one sheet and no solution, as in --tiles -o tiles.pdf")
    found = distinct_solutions(seed, 2 if groups is None else groups)
    solutions: Iterable[list[list[Axial]]] = itertools.islice(found, 0 if tiles else count)
    if out:
        labyrinths.check_file(out.suffix.lower(), count)
        solutions = list(solutions)
        drawings = [labyrinths.solution_drawing(laid_beside((), own)) for own in solutions]
        drawings = drawings or [labyrinths.tiles_drawing()]
        save(out, labyrinths.content_of(drawings, out.suffix.lower(), paper))
    for solution in solutions:
        _print(solution, groups is not None, as_json)
