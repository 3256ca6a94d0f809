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
    """A board, with one cell to renumber if `cell` is given, and its like if `symmetric`.

    The number 0 takes a cell away, and any other puts one back.
    """

    game: Spec
    cell: Step | None = None
    number: int = Field(2, ge=0, le=9)
    symmetric: bool = True


class Canvas(BaseModel):
    """The board after a stroke, the options that give it, and those in words."""

    position: Position
    can_paint: bool
    settings: dict[str, str]
    subject: str


class NewStudy(BaseModel):
    """A `quick` study is the top level's self-play alone."""

    specs: Annotated[list[Spec], Field(min_length=1, max_length=MAX_SUBJECTS)]
    games: int = Field(100, ge=1, le=MAX_GAMES)
    top_level: int = Field(4, ge=2, le=TOP_LEVEL)
    quick: bool = False


def _after(body: Stroke) -> Game:
    game = Game(body.game)
    ruleset, cell = ruleset_of(game), body.cell
    if cell is None:
        return game
    if ruleset.painter.canvas is None or cell not in ruleset.painter.canvas.places:
        raise LinkboardError("that is not a cell whose number can be chosen")
    images = ruleset.painter.canvas.symmetries if body.symmetric else ()
    return Game(
        ruleset.painter.painted({cell, *(image[cell] for image in images)}, body.number) or ""
    )


def _painted(body: Stroke) -> Canvas:
    game = _after(body)
    canvas, scene = ruleset_of(game).painter.canvas, replace(still_scene_of(game), preview=[_BRUSH])
    if canvas:
        canvas.add_gaps(scene)
    return Canvas(
        position=position_in(scene, game, canvas.places if canvas else ()),
        can_paint=canvas is not None,
        settings=dict(ruleset_of(game).settings),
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
    player = f"level={body.top_level}" if body.quick else None
    starts = [Game(spec) for spec in body.specs]
    return server.studies.add(Design(starts, body.games, 0, player, body.top_level))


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
