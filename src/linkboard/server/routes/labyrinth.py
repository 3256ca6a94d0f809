"""The China Labyrinth puzzle. The browser keeps the position, and sends all of it each time."""

import functools
from collections.abc import Collection, Iterable
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from linkboard.catalog.tangle import puzzle, tiles
from linkboard.catalog.tangle.boards import (
    FIELD_RADIUS,
    PATTERNS,
    laid_beside,
    pattern_of,
    read_board,
    write_rows,
)
from linkboard.catalog.tangle.ruleset import SAMPLE_BOARD
from linkboard.core.errors import LinkboardError
from linkboard.core.graphs import groups
from linkboard.core.hexes import Axial, around, distance
from linkboard.draw import svg
from linkboard.records import labyrinths
from linkboard.server.bodies import Paper
from linkboard.server.context import Work
from linkboard.server.pool import BRIEF, MOVES, PICTURES

router = APIRouter(prefix="/labyrinth")

Tile = tuple[int, int, Annotated[int, Field(ge=0, lt=len(PATTERNS))]]
"""Its place, as q and r, and its pattern."""
Tiles = Annotated[list[Tile], Field(max_length=len(PATTERNS))]
Seed = Annotated[int, Field(ge=0, le=2**53)]


class TileSet(BaseModel):
    """Each pattern's picture, `scale` units across; how far the field reaches; and the grades."""

    pictures: list[str]
    scale: float
    radius: int
    grades: list[int]


class Laid(BaseModel):
    """The puzzle's own tiles, and the player's in the order that they were laid."""

    fixed: Tiles = []
    laid: Tiles = []

    def by_place(self) -> dict[Axial, int]:
        """All the tiles, if they can lie there."""
        listed = [*self.fixed, *self.laid]
        found = dict(_placed(listed))
        if len(set(found.values())) < len(listed):
            raise LinkboardError("a tile lies in two places, or two lie in one")
        if any(distance(place) > FIELD_RADIUS for place in found):
            raise LinkboardError("a tile lies off the field")
        return found


class Stuck(Laid):
    """A position, the puzzle that it comes from, and the `solution` of the last hint."""

    lifted: int
    seed: Seed
    solution: Tiles = []


class TileHint(BaseModel):
    """A tile to lay, or else places to clear. `is_proven` says that no solution keeps them all."""

    lay: Tile | None
    lift: list[Axial]
    is_proven: bool
    solution: Tiles


class Solved(BaseModel):
    """A true solution's groups. With two of them, `game` is Tangle on the larger."""

    groups: int
    game: str | None


class Printing(Laid):
    """A solution to print; or with no tiles, the sheet to cut out."""

    paper: Paper = "a4"


def _placed(listed: Iterable[Tile]) -> list[puzzle.Tile]:
    return [((q, r), pattern) for q, r, pattern in listed]


def _solution_in(body: Laid) -> list[Axial]:
    if not puzzle.is_solved(found := body.by_place()):
        raise LinkboardError("that is not a solution")
    return list(found)


@router.get("/tiles")
def tile_set() -> TileSet:
    """What the page draws with."""
    pictures = [svg.elements(tiles.tile(pattern)) for pattern in PATTERNS]
    return TileSet(pictures=pictures, scale=svg.SCALE, radius=FIELD_RADIUS, grades=[*puzzle.GRADES])


@functools.cache
def _sample() -> str:
    cells = laid_beside((), [read_board(SAMPLE_BOARD).values(), [(0, 0)]])
    return svg.render(tiles.draw_solution(cells), "A China Labyrinth")


@router.get("/sample.svg", response_class=Response)
def sample_solution() -> Response:
    """The picture on the puzzle's card."""
    return Response(_sample(), media_type="image/svg+xml")


def _puzzle(lifted: int, seed: int) -> puzzle.Puzzle:
    if lifted not in puzzle.GRADES:
        *fewer, most = map(str, puzzle.GRADES)
        raise LinkboardError(f"a puzzle lifts {', '.join(fewer)} or {most} tiles")
    return puzzle.make_puzzle(lifted, seed)


@router.get("/puzzle")
async def new_puzzle(work: Work, lifted: int, seed: Seed) -> Laid:
    """The tiles that stay when so many are lifted."""
    fixed = (await work.run(BRIEF, lambda: _puzzle(lifted, seed))).fixed
    return Laid(fixed=[(*place, pattern) for place, pattern in fixed.items()])


def _hint_for(body: Stuck) -> TileHint:
    body.by_place()
    known: list[Collection[Axial]] = [_puzzle(body.lifted, body.seed).solution]
    if body.solution:
        known.insert(0, _solution_in(Laid(laid=body.solution)))
    found = puzzle.hint(dict(_placed(body.fixed)), _placed(body.laid), known)
    if found is None:
        raise LinkboardError("the solver found no solution that keeps the puzzle's own tiles")
    return TileHint(
        lay=(*found.lay[0], found.lay[1]) if found.lay else None,
        lift=found.lift,
        is_proven=found.is_proven,
        solution=[(*place, pattern_of(place, found.solution)) for place in found.solution],
    )


@router.post("/hint")
async def tile_hint(work: Work, body: Stuck) -> TileHint:
    """The solver's advice from this very position."""
    return await work.run(MOVES, lambda: _hint_for(body))


@router.post("/solution")
def check_solution(body: Laid) -> Solved:
    """Any true solution is accepted."""
    parts = groups(_solution_in(body), around)
    game = f"tangle:board={write_rows(max(parts, key=len))}" if len(parts) == 2 else None
    return Solved(groups=len(parts), game=game)


@router.post("/pdf", response_class=Response)
async def print_labyrinth(work: Work, body: Printing) -> Response:
    """A page for the printer."""
    is_a_sheet = not body.fixed and not body.laid
    drawing = (
        labyrinths.tiles_drawing()
        if is_a_sheet
        else labyrinths.solution_drawing(_solution_in(body))
    )
    job = functools.partial(labyrinths.content_of, [drawing], ".pdf", body.paper)
    return Response(await work.run(PICTURES, job), media_type="application/pdf")
