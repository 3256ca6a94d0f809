"""A table as its page shows it: on request, and over a WebSocket whenever it changes."""

import asyncio
import contextlib
import functools
import threading
import time

from fastapi import APIRouter, HTTPException, Query, Response, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from linkboard.core.view import Outcome
from linkboard.server.changes import seconds_to_flag
from linkboard.server.context import Parts, Server
from linkboard.server.hub import Watcher
from linkboard.server.present import position_of
from linkboard.server.table import EngineSeat, Offer, Opponent, Start, Table, replay

router = APIRouter(prefix="/games")

MAX_WATCHERS = 2000
# The revision is repeated this often, so that a page finds out what it has missed.
_HEARTBEAT_SECONDS = 3.0
_TRY_LATER, _NOT_FOUND = 1013, 4404
# A table's watchers wake together. Without a lock each would draw before the first had finished.
_DRAWING = [threading.Lock() for _ in range(64)]


class Seating(BaseModel):
    """All that anyone may know of a table, beyond its position. `clock` is in seconds."""

    id: str
    revision: int
    opponent: Opponent
    names: list[str]
    engine: EngineSeat | None
    is_waiting: bool
    mover: int | None
    status: str
    outcome: Outcome | None
    offer: Offer | None
    rematch: str | None
    clock: tuple[float, float] | None
    is_ticking: bool


@functools.lru_cache(maxsize=512)
def _position(spec: str, start: str, steps: tuple[str, ...], overlays: str) -> str:
    """Drawn once for all who watch."""
    game = replay(spec, Start.model_validate_json(start), list(steps))
    return position_of(game, overlays.split(",")).model_dump_json()


def _page(table: Table, overlays: str) -> str:
    seating = Seating(
        **{
            name: getattr(table, name)
            for name in Seating.model_fields.keys() & Table.model_fields.keys() - {"names", "clock"}
        },
        names=[table.name_of(player) for player in (0, 1)],
        is_waiting=table.invitation is not None,
        outcome=table.outcome(table.game()) if table.mover is None else None,
        clock=table.clock.left_at(time.time(), table.mover) if table.clock else None,
        is_ticking=seconds_to_flag(table) is not None,
    )
    start = table.start.model_dump_json()
    with _DRAWING[hash(table.id) % len(_DRAWING)]:
        position = _position(table.spec, start, tuple(table.steps), overlays)
    return (
        f'{{"revision":{table.revision},"table":{seating.model_dump_json()},"position":{position}}}'
    )


@router.get("/{id}")
def read_page(server: Server, id: str, overlays: str = Query("", max_length=200)) -> Response:
    """The revision, the table and its position."""
    return Response(_page(server.store.find(id), overlays), media_type="application/json")


async def _feed(
    server: Parts, socket: WebSocket, game_id: str, watcher: Watcher, overlays: str
) -> None:
    watcher.tell(await run_in_threadpool(server.store.find, game_id))
    while table := watcher.latest:
        if watcher.news.is_set():
            watcher.news.clear()
            await socket.send_text(await run_in_threadpool(_page, table, overlays))
        to_flag = seconds_to_flag(table)
        try:
            async with asyncio.timeout(
                _HEARTBEAT_SECONDS if to_flag is None else min(to_flag + 0.01, _HEARTBEAT_SECONDS)
            ):
                await watcher.news.wait()
        except TimeoutError:
            if seconds_to_flag(table) == 0:
                watcher.tell(await run_in_threadpool(server.store.find, game_id))
            await socket.send_text(f'{{"revision":{table.revision}}}')


@router.websocket("/{id}/live")
async def watch(
    server: Server, socket: WebSocket, id: str, overlays: str = Query("", max_length=200)
) -> None:
    """Send the page now and after every change. Nothing is taken from the browser."""
    await socket.accept()
    if server.hub.count >= MAX_WATCHERS:
        await socket.close(_TRY_LATER, "too many are watching")
        return
    with server.hub.watching(id) as watcher:
        tasks = [
            asyncio.create_task(_feed(server, socket, id, watcher, overlays)),
            asyncio.create_task(socket.receive()),
        ]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with contextlib.suppress(WebSocketDisconnect, RuntimeError):
                done.pop().result()
        except HTTPException:
            await socket.close(_NOT_FOUND, "there is no game with that id")
        finally:
            for task in tasks:
                task.cancel()
