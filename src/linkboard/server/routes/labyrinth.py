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
    SAMPLE_BOARD,
    laid_beside,
    pattern_of,
    read_board,
    write_rows,
)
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
"""A tile's place, as the axial coordinates q and r, and its pattern."""
Tiles = Annotated[list[Tile], Field(max_length=len(PATTERNS))]
Seed = Annotated[int, Field(ge=0, le=2**53)]


class TileSet(BaseModel):
    """What the page draws with."""

    pictures: list[str]
    """The SVG elements of each pattern."""
    scale: float
    """How many units across a picture is."""
    radius: int
    """How many places the field reaches from its centre."""
    grades: list[int]
    """The numbers of tiles that a puzzle can lift."""


class Laid(BaseModel):
    """The puzzle's own tiles, and the player's in the order that they were laid."""

    fixed: Tiles = []
    laid: Tiles = []

    def by_place(self) -> dict[Axial, int]:
        """The pattern on each place. Tiles that cannot lie like this are refused."""
        listed = [*self.fixed, *self.laid]
        found = dict(_placed(listed))
        if len(set(found.values())) < len(listed):
            raise LinkboardError("a tile lies in two places, or two lie in one")
        if any(distance(place) > FIELD_RADIUS for place in found):
            raise LinkboardError("a tile lies off the field")
        return found


class HintRequest(Laid):
    """A position, the puzzle that it comes from, and the `solution` of the last hint."""

    lifted: int
    seed: Seed
    solution: Tiles = []


class TileHint(BaseModel):
    """A tile to lay, or else places to clear, and a `solution` that then follows.

    `is_proven` says that no solution keeps all of the player's tiles.
    """

    lay: Tile | None
    lift: list[Axial]
    is_proven: bool
    solution: Tiles


class Solved(BaseModel):
    """How many groups a solution has. With two, `game` is the spec of Tangle on the larger."""

    groups: int
    game: str | None


class LabyrinthPrinting(Laid):
    """A solution to print. With no tiles, the sheet of tiles to cut out is printed."""

    paper: Paper = "a4"


def _placed(listed: Iterable[Tile]) -> list[puzzle.Tile]:
    return [((q, r), pattern) for q, r, pattern in listed]


def _as_sent(tile: puzzle.Tile) -> Tile:
    (q, r), pattern = tile
    return q, r, pattern


def _solution_in(body: Laid) -> list[Axial]:
    found = body.by_place()
    if not puzzle.is_solved(found):
        raise LinkboardError("that is not a solution")
    return list(found)


@router.get("/tiles")
def tile_set() -> TileSet:
    """What the page draws with."""
    pictures = [svg.elements(tiles.tile(pattern)) for pattern in PATTERNS]
    return TileSet(pictures=pictures, scale=svg.SCALE, radius=FIELD_RADIUS, grades=[*puzzle.GRADES])


@functools.cache
def _sample() -> str:
    large_group = read_board(SAMPLE_BOARD).values()
    blank_tile = [(0, 0)]
    cells = laid_beside((), [large_group, blank_tile])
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
    made = await work.run(BRIEF, lambda: _puzzle(lifted, seed))
    return Laid(fixed=[_as_sent(tile) for tile in made.fixed.items()])


def _hint_for(body: HintRequest) -> TileHint:
    # This is called only to refuse tiles that overlap or lie off the field.
    body.by_place()
    known: list[Collection[Axial]] = [_puzzle(body.lifted, body.seed).solution]
    if body.solution:
        known.insert(0, _solution_in(Laid(laid=body.solution)))
    found = puzzle.hint(dict(_placed(body.fixed)), _placed(body.laid), known)
    if found is None:
        raise LinkboardError("the solver found no solution that keeps the puzzle's own tiles")
    return TileHint(
        lay=_as_sent(found.lay) if found.lay else None,
        lift=found.lift,
        is_proven=found.is_proven,
        solution=[(*place, pattern_of(place, found.solution)) for place in found.solution],
    )


@router.post("/hint")
async def tile_hint(work: Work, body: HintRequest) -> TileHint:
    """The solver's advice from this very position."""
    return await work.run(MOVES, lambda: _hint_for(body))


@router.post("/solution")
def check_solution(body: Laid) -> Solved:
    """Accept any true solution, and count its groups."""
    parts = groups(_solution_in(body), around)
    game = f"tangle:board={write_rows(max(parts, key=len))}" if len(parts) == 2 else None
    return Solved(groups=len(parts), game=game)


@router.post("/pdf", response_class=Response)
async def print_labyrinth(work: Work, body: LabyrinthPrinting) -> Response:
    """A page for the printer."""
    if body.fixed or body.laid:
        drawing = labyrinths.solution_drawing(_solution_in(body))
    else:
        drawing = labyrinths.tiles_drawing()
    job = functools.partial(labyrinths.content_of, [drawing], ".pdf", body.paper)
    return Response(await work.run(PICTURES, job), media_type="application/pdf")
