"""Records coming into the analysis board, and going out as files."""

import hashlib
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from linkboard import catalog
from linkboard.core.errors import LinkboardError
from linkboard.records.lbr import write_lbr
from linkboard.server import record_jobs
from linkboard.server.context import Server, Visitor, Work
from linkboard.server.library import Saved
from linkboard.server.pool import BRIEF, PICTURES, Jobs, lane_for
from linkboard.server.record_jobs import Download, Keep, Opened, Printing, Upload
from linkboard.server.refusals import Forbidden, NotFound
from linkboard.server.table import Table
from linkboard.server.wording import require_loaded

router = APIRouter(prefix="/records")


class RecordRefusal(BaseModel):
    """Why a request was refused. `needs_game` is sent for a file that does not name its game."""

    detail: str
    needs_game: bool = False


def _body(model: type[BaseModel]) -> dict[str, Any]:
    """The schema of a body that the route passes on unread, to be parsed in the pool.

    The models that it refers to are in the document already, because `Opened` has them too.
    """
    schema = model.model_json_schema(ref_template="#/components/schemas/{model}")
    schema.pop("$defs", None)
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def _json(text: str) -> Response:
    return Response(text, media_type="application/json")


async def _open_saved(work: Jobs, saved: Saved) -> Response:
    require_loaded(saved.spec)
    lane = lane_for(size=len(saved.record))
    return _json(await work.run(lane, partial(record_jobs.open_saved, saved)))


def _source_of(table: Table) -> str:
    """The name of a game as it was played. One that is taken back and played on gets another."""
    played = repr((table.steps, table.ending))
    return f"{table.id}:{hashlib.sha256(played.encode()).hexdigest()}"


@router.post(
    "/read",
    response_model=Opened,
    responses={422: {"model": RecordRefusal, "description": "A file that cannot be read"}},
    openapi_extra=_body(Upload),
)
async def read_file(work: Work, request: Request) -> Response:
    """Read any format. A refusal has `needs_game` if the file does not name its game."""
    body = await request.body()
    lane = lane_for(size=len(body))
    return _json(await work.run(lane, partial(record_jobs.open_upload, body)))


@router.get("/of-game/{id}", response_model=Opened)
async def read_game(server: Server, work: Work, visitor: Visitor, id: str) -> Response:
    """A game, unless people are still playing it; or the visitor's analysis of it, if any."""
    table = await run_in_threadpool(server.store.find, id)
    if table.is_running_between_friends:
        raise Forbidden("a game between people can be analysed once it is over")
    source = _source_of(table)
    if saved := await run_in_threadpool(server.library.analysis_of, visitor, source):
        return await _open_saved(work, saved)
    lane = lane_for(steps=len(table.steps))
    return _json(await work.run(lane, partial(record_jobs.open_table, table, source)))


@router.get("/of-game/{id}/file", response_class=Response)
async def download_game(server: Server, work: Work, id: str) -> Response:
    """A game as a `.lbr` file."""
    table = await run_in_threadpool(server.store.find, id)
    headers = {"Content-Disposition": f'attachment; filename="linkboard-{table.id}.lbr"'}
    text = await work.run(BRIEF, lambda: write_lbr(table.record()))
    return Response(text, headers=headers, media_type="text/plain")


@router.post("/of-game/{id}/pdf", response_class=Response)
async def print_game(server: Server, work: Work, id: str, body: Printing) -> Response:
    """A game as a diagram with numbered moves."""
    table = await run_in_threadpool(server.store.find, id)
    content = await work.run(PICTURES, partial(record_jobs.print_table, table, body.paper))
    return Response(content, media_type="application/pdf")


@router.get("/example/{name}", response_model=Opened)
async def read_example(work: Work, name: str) -> Response:
    """A game's annotated example."""
    text = catalog.file_of(name, "example.lbr")
    if text is None:
        raise NotFound("that game has no example")
    return _json(await work.run(BRIEF, partial(record_jobs.open_text, text)))


@router.get("/of-source/{source}", response_model=Opened | None)
async def find_analysis(server: Server, work: Work, visitor: Visitor, source: str) -> Response:
    """The visitor's analysis of a record that they have opened before, if they still have it."""
    saved = await run_in_threadpool(server.library.analysis_of, visitor, source)
    return await _open_saved(work, saved) if saved else _json("null")


@router.get("/kept/{id}", response_model=Opened)
async def read_analysis(server: Server, work: Work, visitor: Visitor, id: str) -> Response:
    """An analysis from the visitor's library."""
    saved = await run_in_threadpool(server.library.analysis, visitor, id)
    return await _open_saved(work, saved)


@router.post("/kept/{id}", status_code=204, openapi_extra=_body(Keep))
async def keep_analysis(
    server: Server, work: Work, visitor: Visitor, request: Request, id: str
) -> None:
    """Keep an analysis, with its review."""
    if not (len(id) == 16 and id.isascii() and id.isalnum()):
        raise LinkboardError("an id is 16 letters and digits")
    body = await request.body()
    saved = await work.run(lane_for(size=len(body)), partial(record_jobs.to_saved, id, body))
    await run_in_threadpool(server.library.save, visitor, saved)


@router.post("/file/{suffix}", response_class=Response, openapi_extra=_body(Download))
async def download(
    work: Work,
    request: Request,
    suffix: Literal["lbr", "sgf", "json", "svg", "png", "gif", "pdf", "html"],
) -> Response:
    """The record in some format, or a picture of its main line."""
    body = await request.body()
    lane = PICTURES if suffix in ("png", "gif", "pdf", "html") else lane_for(size=len(body))
    content = await work.run(lane, partial(record_jobs.to_file, suffix, body))
    return Response(content, media_type="application/octet-stream")
