"""Pictures of a game's board, for lists and for links. Whoever may watch the game may see them."""

from functools import partial

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool

from linkboard.draw.svg import as_png
from linkboard.server.context import Server, Work
from linkboard.server.pool import PICTURES, lane_for
from linkboard.server.present import thumbnail_of
from linkboard.server.previews import wide_picture_of
from linkboard.server.table import Table

router = APIRouter(prefix="/games")


def _draw_thumbnail(table: Table) -> str:
    return thumbnail_of(table.game())


@router.get("/{id}/thumbnail.svg", response_class=Response)
async def read_thumbnail(server: Server, work: Work, id: str, revision: int = 0) -> Response:
    """The latest position. A new `revision` in the address only makes a browser ask again."""
    table = await run_in_threadpool(server.store.find, id)
    picture = await work.run(lane_for(steps=len(table.steps)), partial(_draw_thumbnail, table))
    return Response(picture, media_type="image/svg+xml")


@router.get("/{id}/preview.png", response_class=Response)
async def read_preview(server: Server, work: Work, id: str) -> Response:
    """The latest position, as a chat shows it beside a link."""
    table = await run_in_threadpool(server.store.find, id)
    picture = await work.run(lane_for(steps=len(table.steps)), partial(wide_picture_of, table))
    return Response(await work.run(PICTURES, partial(as_png, picture)), media_type="image/png")
