"""The lab, for the server's owner. A report's address is unguessable, so that it can be shared."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Depends
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from linkboard.core.errors import LinkboardError
from linkboard.core.scene import Disc, Style
from linkboard.engine.levels import TOP_LEVEL
from linkboard.game.game import Game, ruleset_of, still_scene_of
from linkboard.lab.study.design import MAX_SUBJECTS, Design
from linkboard.server.bodies import Spec, Step
from linkboard.server.context import IsOwner, Server, Work
from linkboard.server.pool import BRIEF
from linkboard.server.present import Position, position_in
from linkboard.server.refusals import Forbidden
from linkboard.server.studies import Study
from linkboard.server.wording import describe_subject

MAX_GAMES = 10_000
_BRUSH = Disc((0, 0), 0.44, Style(stroke="accent", width=0.08))
_REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox"


def _check_owner(is_owner: IsOwner) -> None:
    if not is_owner:
        raise Forbidden("the lab is for this server's owner, whose own link opens it")


router = APIRouter(prefix="/lab")
_OWNER = [Depends(_check_owner)]


class Stroke(BaseModel):
    """A board to draw, after giving `cell` a new number if there is a cell.

    With `symmetric`, the cell's images under the board's symmetries get the number too. The
    number 0 takes a cell away, and any other puts it back.
    """

    game: Spec
    cell: Step | None = None
    number: int = Field(2, ge=0, le=9)
    symmetric: bool = True


class Canvas(BaseModel):
    """The board after a stroke. `settings` are its options, and `subject` says them in words."""

    position: Position
    can_paint: bool
    settings: dict[str, str]
    subject: str


class NewStudy(BaseModel):
    """A study to start. A `quick` one has only the top level's games against itself."""

    specs: Annotated[list[Spec], Field(min_length=1, max_length=MAX_SUBJECTS)]
    games: int = Field(100, ge=1, le=MAX_GAMES)
    top_level: int = Field(4, ge=2, le=TOP_LEVEL)
    quick: bool = False


def _game_after(stroke: Stroke) -> Game:
    game = Game(stroke.game)
    if stroke.cell is None:
        return game
    painter = ruleset_of(game).painter
    if painter.canvas is None or stroke.cell not in painter.canvas.places:
        raise LinkboardError("that is not a cell whose number can be chosen")
    cells = {stroke.cell}
    if stroke.symmetric:
        cells.update(symmetry[stroke.cell] for symmetry in painter.canvas.symmetries)
    return Game(painter.painted(cells, stroke.number) or "")


def _painted(stroke: Stroke) -> Canvas:
    game = _game_after(stroke)
    ruleset = ruleset_of(game)
    canvas = ruleset.painter.canvas
    scene = replace(still_scene_of(game), preview=[_BRUSH])
    if canvas:
        canvas.add_gaps(scene)
    return Canvas(
        position=position_in(scene, game, canvas.places if canvas else ()),
        can_paint=canvas is not None,
        settings=dict(ruleset.settings),
        subject=describe_subject(game.spec),
    )


@router.post("/board", dependencies=_OWNER)
async def paint(work: Work, body: Stroke) -> Canvas:
    """Draw a board, and change it."""
    return await work.run(BRIEF, lambda: _painted(body))


@router.get("/studies", dependencies=_OWNER)
def list_studies(server: Server) -> list[Study]:
    """Every study, with its progress."""
    return server.studies.listed()


@router.post("/studies", dependencies=_OWNER)
def start_study(server: Server, body: NewStudy) -> Study:
    """Start a study."""
    design = Design(
        starts=[Game(spec) for spec in body.specs],
        games=body.games,
        seed=0,
        player=f"level={body.top_level}" if body.quick else None,
        top_level=body.top_level,
    )
    return server.studies.add(design)


@router.post("/studies/{id}/resume", dependencies=_OWNER)
def resume_study(server: Server, id: str) -> Study:
    """Go on with a stopped study."""
    return server.studies.resume(id)


@router.post("/studies/{id}/pause", dependencies=_OWNER)
def pause_study(server: Server, id: str) -> Study:
    """Stop a study, and keep its games."""
    return server.studies.pause(id)


@router.delete("/studies/{id}", status_code=204, dependencies=_OWNER)
def remove_study(server: Server, id: str) -> None:
    """Delete a study."""
    server.studies.remove(id)


@router.get("/studies/{id}/{name}", response_class=FileResponse)
def read_result(
    server: Server, id: str, name: Literal["report.html", "summary.png", "summary.md"]
) -> FileResponse:
    """A finished study's report, or its summary for a forum."""
    headers = {"Content-Security-Policy": _REPORT_POLICY}
    return FileResponse(server.studies.result(id, name), headers=headers)
