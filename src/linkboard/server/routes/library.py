"""The visitor's library: as its page lists it, and as a download."""

import functools
import math
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import PurePath
from typing import Literal

from fastapi import APIRouter, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from linkboard import catalog
from linkboard.catalog.descriptions import describe_options
from linkboard.core.errors import LinkboardError
from linkboard.game.game import phase_of
from linkboard.records.files import parse_records
from linkboard.server import changes, export
from linkboard.server.context import Parts, Server, Visitor, Work
from linkboard.server.library import PAGE_SIZE, Item, Listed, Seated, has_an_opponent_waiting
from linkboard.server.pool import BRIEF, Jobs, lane_for
from linkboard.server.present import thumbnail_of
from linkboard.server.refusals import NotFound
from linkboard.server.table import CALLED_OFF, Table
from linkboard.server.wording import (
    describe_clock,
    describe_result,
    require_loaded,
    title_of,
)

router = APIRouter(prefix="/library")

# A download is many short jobs, so that other visitors get their turn.
_BATCH_ITEMS = 50
_BATCH_BYTES = 1 << 20


class Entry(BaseModel):
    """One line of a library. `color` and `standing` are the visitor's, if they hold one seat.

    `to_delete` is what deleting a game would also do. If the standing is `Unavailable`, `status`
    says why.
    """

    kind: Literal["game", "analysis"]
    id: str
    game: str
    title: str
    options: list[str]
    status: str
    updated: float
    color: str | None = None
    standing: Literal["Your turn", "Won", "Lost", "Drawn", "Unavailable"] | None = None
    to_delete: Literal["resign", "call off", "cancel"] | None = None


class LibraryPage(BaseModel):
    """One page of a library."""

    entries: list[Entry]
    pages: int


def _game_entry(seated: Seated) -> Entry:
    table, players = seated
    require_loaded(table.spec)
    game = table.game()
    own = players[0] if len(players) == 1 else None
    options = describe_options(catalog.ruleset_for(table.spec))
    if table.clock:
        options = [*options, describe_clock(table.clock)]
    entry = Entry(
        kind="game",
        id=table.id,
        game=title_of(table.spec),
        title=" – ".join(table.shown_names),
        options=options,
        status=table.status,
        updated=table.updated,
        color=None if own is None or phase_of(game).is_bidding else game.player_colors[own],
        standing="Your turn" if table.mover in players else None,
        to_delete="resign" if has_an_opponent_waiting(seated) else None,
    )
    if outcome := table.outcome(game):
        entry.status = describe_result(outcome, game, table.known_names)
        if outcome.player is None:
            entry.standing = None if outcome.reason in ("limit", CALLED_OFF) else "Drawn"
        elif own is not None:
            entry.standing = "Won" if outcome.player == own else "Lost"
    elif table.is_waiting:
        entry.status = "Waiting for a friend to join."
        entry.standing = None
        entry.to_delete = "cancel"
    elif entry.to_delete and changes.can_call_off(table, game):
        entry.to_delete = "call off"
    return entry


def _analysis_entry(listed: Listed) -> Entry:
    require_loaded(listed.spec)
    return Entry(
        kind="analysis",
        id=listed.id,
        game=title_of(listed.spec),
        title=listed.title,
        options=describe_options(catalog.ruleset_for(listed.spec)),
        status="Analysis, with a review" if listed.is_reviewed else "Analysis",
        updated=listed.updated,
    )


def _unavailable_entry(stored: Table | Listed, reason: str) -> Entry:
    return Entry(
        kind="game" if isinstance(stored, Table) else "analysis",
        id=stored.id,
        game=title_of(stored.spec),
        title=" – ".join(stored.shown_names) if isinstance(stored, Table) else stored.title,
        options=[],
        status=reason,
        updated=stored.updated,
        standing="Unavailable",
    )


def _entry(row: Seated | Listed) -> Entry:
    """An entry is listed even if its designer's game is not loaded, or its rules fail."""
    try:
        return _game_entry(row) if isinstance(row, Seated) else _analysis_entry(row)
    except LinkboardError as refusal:
        stored = row.table if isinstance(row, Seated) else row
        return _unavailable_entry(stored, str(refusal))


def _page_of(server: Parts, visitor: str, number: int) -> LibraryPage:
    rows = server.library.page(visitor, number)
    contents = server.library.contents(visitor)
    return LibraryPage(
        entries=[_entry(row) for row in rows],
        pages=math.ceil((contents.games + contents.analyses) / PAGE_SIZE),
    )


@router.get("")
async def read_library(
    server: Server, work: Work, visitor: Visitor, page: int = Query(1, ge=1, le=10**6)
) -> LibraryPage:
    """One page of games and analyses."""
    return await work.run(BRIEF, lambda: _page_of(server, visitor.name, page))


def _batches_of(items: list[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    for item in items:
        batch.append(item)
        if len(batch) == _BATCH_ITEMS or sum(each.size for each in batch) >= _BATCH_BYTES:
            yield batch
            batch = []
    yield batch


def _in_order(server: Parts, visitor: str) -> list[Item]:
    """The library's items. Those of games that are not loaded come last, grouped by game."""
    waits_for = functools.cache(lambda spec: "" if catalog.is_loaded(spec) else spec)
    return sorted(server.library.everything(visitor), key=lambda item: waits_for(item.spec))


async def _records_of(server: Parts, work: Jobs, visitor: str) -> AsyncIterator[export.Written]:
    items = await work.run(BRIEF, lambda: _in_order(server, visitor))
    for batch in _batches_of(items):
        stored = await run_in_threadpool(server.library.read, batch)
        lane = lane_for(size=sum(item.size for item in batch))
        for record in await work.run(lane, functools.partial(export.write_all, stored)):
            yield record


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"', "X-Accel-Buffering": "no"}


@router.get("/file", response_class=Response)
async def download_library(server: Server, work: Work, visitor: Visitor) -> Response:
    """Every game and analysis as records: one file, or if that would not open, a zip of several."""
    files = export.files_of(_records_of(server, work, visitor.name))
    first = await anext(files, None)
    if first is None:
        raise NotFound("there is nothing to download yet")
    second = await anext(files, None)
    if second is None:
        headers = _attachment(f"linkboard-library{PurePath(first.name).suffix}")
        return Response(first.content, headers=headers, media_type="application/octet-stream")
    archive = export.zipped([first, second], files)
    headers = _attachment("linkboard-library.zip")
    return StreamingResponse(archive, headers=headers, media_type="application/zip")


def _draw_record(text: str) -> str:
    return thumbnail_of(next(parse_records(text)).game)


@router.get("/analysis/{id}/thumbnail", response_class=Response)
async def read_thumbnail(server: Server, work: Work, visitor: Visitor, id: str) -> Response:
    """The last position of an analysis's main line."""
    saved = await run_in_threadpool(server.library.analysis, visitor, id)
    draw = functools.partial(_draw_record, saved.record)
    picture = await work.run(lane_for(size=len(saved.record)), draw)
    return Response(picture, media_type="image/svg+xml")


def _end(server: Parts, visitor: str, game_id: str, how: Callable[[Table, int], Table]) -> None:
    if players := server.store.players_of(visitor, game_id):
        server.store.change(game_id, lambda now: now if now.mover is None else how(now, players[0]))


@router.delete("/game/{id}", status_code=204)
def remove_game(
    server: Server, visitor: Visitor, id: str, resign: bool = False, call_off: bool = False
) -> None:
    """Take a game out of the library, which cancels its invitation if that is still out."""
    if resign or call_off:
        _end(server, visitor.name, id, changes.call_off if call_off else changes.resign)
    if left := server.library.remove_game(visitor.name, id):
        server.hub.publish(left)
    else:
        server.hub.publish_deleted([id])


@router.delete("/analysis/{id}", status_code=204)
def remove_analysis(server: Server, visitor: Visitor, id: str) -> None:
    """Delete an analysis."""
    server.library.remove_analysis(visitor.name, id)
