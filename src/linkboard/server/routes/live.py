"""A table as its page shows it: on request, and over a WebSocket whenever it changes."""

import asyncio
import contextlib
import functools
import time
from typing import NamedTuple, TypeAlias

from fastapi import APIRouter, Query, Response, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from linkboard.catalog import ruleset_for
from linkboard.core.errors import LinkboardError
from linkboard.core.view import Outcome
from linkboard.server.changes import can_leave
from linkboard.server.context import Parts, Server, Work
from linkboard.server.hub import CROWDED, Watcher
from linkboard.server.pool import BRIEF
from linkboard.server.present import Position, position_of
from linkboard.server.refusals import Forbidden, NotFound, TooMany
from linkboard.server.routes.games import player_with
from linkboard.server.store import NO_SUCH_GAME
from linkboard.server.table import EngineSeat, News, Offer, Opponent, Start, Table, replay
from linkboard.server.wording import ASKS, describe_clock, describe_result

router = APIRouter(prefix="/games")

# The revision is repeated this often, so that a page finds out what it has missed.
_HEARTBEAT_SECONDS = 3.0
# These are the codes with which a WebSocket is closed. live.js stops reconnecting on the second.
_TRY_LATER = 1013
_NOT_FOUND = 4404
# The WebSocket protocol allows no longer reason for closing.
_LONGEST_REASON_BYTES = 123
# No first turn is longer, so after this many steps both players have moved.
_LONGEST_FIRST_TURN = 10


class Seating(BaseModel):
    """All that anyone may know of a table, beyond its position. `clock` is in seconds.

    `invited` is the player whose seat is free, or who has taken it and may still give it back.
    `request` says the standing offer in words, such as `offers a draw`.
    """

    id: str
    revision: int
    opponent: Opponent
    start: Start
    engine: EngineSeat | None
    is_waiting: bool
    mover: int | None
    offer: Offer | None
    request: str
    news: News | None
    rematch: str | None
    names: list[str]
    invited: int | None
    is_listed: bool
    status: str
    outcome: Outcome | None
    time_control: str
    clock: tuple[float, float] | None
    is_ticking: bool
    is_slow: bool
    """Whether there is time to go to another game between moves."""


class Page(BaseModel):
    """All that a game's page shows."""

    revision: int
    table: Seating
    position: Position


class Heartbeat(BaseModel):
    """The table's revision, and whether each player has its page open."""

    revision: int
    present: list[bool]


LiveMessage: TypeAlias = Page | Heartbeat
"""What the server sends over the WebSocket. The browser sends only a player's token, as text."""


class _PageKey(NamedTuple):
    """Watchers with the same key are sent the same page."""

    table_id: str
    revision: int
    overlays: frozenset[str]


_being_drawn: dict[_PageKey, asyncio.Task[str]] = {}


@functools.lru_cache(maxsize=512)
def _position_json(spec: str, start: str, steps: tuple[str, ...], overlays: frozenset[str]) -> str:
    game = replay(spec, Start.model_validate_json(start), list(steps))
    return position_of(game, overlays).model_dump_json()


def _invited(table: Table) -> int | None:
    if table.invitation is None or len(table.steps) > _LONGEST_FIRST_TURN:
        return None
    if table.is_waiting or can_leave(table, table.game()):
        return table.invitation.player
    return None


def _seating(table: Table) -> Seating:
    status = table.status
    outcome = None
    if table.mover is None:
        game = table.game()
        outcome = table.outcome(game)
        if outcome:
            status = describe_result(outcome, game, table.known_names)
    return Seating(
        id=table.id,
        revision=table.revision,
        opponent=table.opponent,
        start=table.start,
        engine=table.engine,
        is_waiting=table.is_waiting,
        mover=table.mover,
        offer=table.offer,
        request=ASKS[table.offer.kind] if table.offer else "",
        news=table.news,
        rematch=table.rematch,
        names=table.known_names,
        invited=_invited(table),
        is_listed=table.listing == "listed",
        status=status,
        outcome=outcome,
        time_control=describe_clock(table.clock),
        clock=table.clock.left_at(time.time(), table.mover) if table.clock else None,
        is_ticking=table.deadline is not None,
        is_slow=table.clock is None or table.clock.is_per_move,
    )


def _table_and_overlays(server: Parts, game_id: str, asked: str) -> tuple[Table, frozenset[str]]:
    """Overlays that the game does not offer are dropped, so that more pages are drawn alike."""
    table = server.store.find(game_id)
    offered = ruleset_for(table.spec).picture.overlays
    return table, frozenset(asked.split(",")).intersection(offered)


def _page_json(table: Table, overlays: frozenset[str]) -> str:
    """A `Page`, put together as text so that the position's JSON can come from the cache."""
    start = table.start.model_dump_json()
    position = _position_json(table.spec, start, tuple(table.steps), overlays)
    seating = _seating(table).model_dump_json()
    return f'{{"revision":{table.revision},"table":{seating},"position":{position}}}'


@router.get("/{id}", response_model=Page)
async def read_page(
    server: Server, work: Work, id: str, overlays: str = Query("", max_length=200)
) -> Response:
    """The revision, the table and its position."""
    page = await work.run(BRIEF, lambda: _page_json(*_table_and_overlays(server, id, overlays)))
    return Response(page, media_type="application/json")


async def _shared_page(table: Table, overlays: frozenset[str]) -> str:
    """A table's watchers wake together. The first draws the page, and the rest wait for it."""
    key = _PageKey(table.id, table.revision, overlays)
    if key not in _being_drawn:
        _being_drawn[key] = asyncio.create_task(run_in_threadpool(_page_json, table, overlays))
        _being_drawn[key].add_done_callback(lambda _: _being_drawn.pop(key))
    return await asyncio.shield(_being_drawn[key])


async def _feed(
    server: Parts, socket: WebSocket, game_id: str, watcher: Watcher, overlays: frozenset[str]
) -> None:
    """Send the page whenever the table has changed, and otherwise a heartbeat."""
    sent = None
    while watcher.latest and not watcher.is_deleted:
        if watcher.is_displaced:
            raise TooMany(CROWDED)
        table = watcher.latest
        watcher.news.clear()
        if table is sent:
            heartbeat = Heartbeat(revision=table.revision, present=server.hub.present(game_id))
            await socket.send_text(heartbeat.model_dump_json())
        else:
            if sent is None:
                # A new page has yet to hear who is present, so a heartbeat follows at once.
                watcher.news.set()
            await socket.send_text(await _shared_page(table, overlays))
            sent = table
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_HEARTBEAT_SECONDS):
                await watcher.news.wait()
    raise NotFound(NO_SUCH_GAME)


async def _listen(server: Parts, socket: WebSocket, table: Table, watcher: Watcher) -> None:
    """A player sends their token, once, to be shown as present. Anything more ends the socket."""
    message = await socket.receive()
    if token := message.get("text"):
        with contextlib.suppress(Forbidden):
            server.hub.identify(watcher, player_with(table, token))
        await socket.receive()


async def _keep_up(
    server: Parts, socket: WebSocket, game_id: str, watcher: Watcher, overlays: str
) -> None:
    """Feed the socket and listen to it, until either of the two ends."""
    table, known = await run_in_threadpool(_table_and_overlays, server, game_id, overlays)
    watcher.tell(table)
    tasks = [
        asyncio.create_task(_feed(server, socket, game_id, watcher, known)),
        asyncio.create_task(_listen(server, socket, table, watcher)),
    ]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()


@router.websocket("/{id}/live")
async def watch(
    server: Server, socket: WebSocket, id: str, overlays: str = Query("", max_length=200)
) -> None:
    """Send the page now and after every change, with heartbeats in between."""
    await socket.accept()
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):
        try:
            with server.hub.watching(id, socket.state.client) as watcher:
                await _keep_up(server, socket, id, watcher, overlays)
        except (TooMany, NotFound, LinkboardError) as refusal:
            code = _TRY_LATER if isinstance(refusal, TooMany) else _NOT_FOUND
            reason = str(refusal).encode()[:_LONGEST_REASON_BYTES]
            await socket.close(code, reason.decode(errors="ignore"))
