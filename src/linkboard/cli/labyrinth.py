"""`linkboard labyrinth`."""

import json
import secrets
from typing import Annotated

import typer

from linkboard.cli.common import AsJson
from linkboard.core.limits import whole_number
from linkboard.core.spec import MAX_SEED

MAX_COUNT = 1_000_000


def labyrinth(
    count: Annotated[int, typer.Option(help="How many, all different.")] = 1,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same boards.")] = None,
    groups: Annotated[
        int | None, typer.Option(help="Give whole 64-cell solutions with this many groups.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Generate China Labyrinth boards for Tangle, one a line."""
    from linkboard.catalog.tangle.boards import count_holes, side_by_side, write_rows
    from linkboard.catalog.tangle.labyrinth import distinct_solutions

    count = whole_number("--count", count, 1, MAX_COUNT)
    seed = whole_number("--seed", secrets.randbits(64) if seed is None else seed, 0, MAX_SEED)
    solutions = distinct_solutions(seed, 2 if groups is None else groups)
    for _, solution in zip(range(count), solutions, strict=False):
        line: dict[str, object] = {}
        if len(solution) == 2:
            line["game"] = f"tangle:board={write_rows(solution[0])}"
        if groups is not None:
            whole = side_by_side(solution)
            line |= {"solution": write_rows(whole), "groups": groups, "holes": count_holes(whole)}
        print(json.dumps(line) if as_json else line.get("solution") or line["game"])
