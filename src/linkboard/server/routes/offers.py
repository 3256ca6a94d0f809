"""Draws, takebacks, rematches and resigning."""

from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from linkboard.server import changes
from linkboard.server.bodies import Action
from linkboard.server.context import Server
from linkboard.server.routes.games import asker
from linkboard.server.routes.opponent import engine_accepts_draw
from linkboard.server.table import OfferKind, Table

router = APIRouter(prefix="/games")


def _agreed(table: Table, kind: OfferKind, player: int, sequel: Table) -> Table:
    if kind == "draw":
        return changes.agree_draw(table)
    if kind == "takeback":
        return changes.go_back(table, None if table.opponent == "screen" else player)
    return changes.changed(table, table.game(), offer=None, rematch=sequel.id)


def _ask_for(table: Table, kind: OfferKind, body: Action, sequel: Table) -> Table:
    """Make an offer, or accept the same one. Only a friend needs asking."""
    player, offer = asker(table, body), table.offer
    if kind == "rematch" and (table.mover is not None or table.rematch):
        raise HTTPException(409, "a rematch follows a finished game, once")
    if table.opponent != "friend":
        return _agreed(table, kind, player, sequel)
    if offer and offer.kind == kind and offer.player != player and offer.revision <= body.revision:
        return _agreed(table, kind, offer.player, sequel)
    if body.revision != table.revision:
        raise HTTPException(409, changes.MOVED_ON)
    return changes.offer(table, player, kind)


@router.post("/{id}/ask/{kind}", status_code=204)
async def ask(server: Server, request: Request, id: str, kind: OfferKind, body: Action) -> None:
    """Ask for a draw, a takeback or a rematch, or agree to one."""
    table = await run_in_threadpool(server.store.find, id)
    player = asker(table, body)
    needs_engine = kind == "draw" and table.engine and table.mover is not None
    if needs_engine and not await engine_accepts_draw(server, request, table, player):
        raise HTTPException(422, "the engine declines a draw")

    def change() -> None:
        sequel = changes.rematch_of(table)
        server.store.change(id, lambda now: _ask_for(now, kind, body, sequel), sequel=sequel)

    await run_in_threadpool(change)


@router.post("/{id}/say/{word}", status_code=204)
def say(server: Server, id: str, word: Literal["resign", "no"], body: Action) -> None:
    """Resign, or decline or withdraw the offer that the player has seen."""

    def change(table: Table) -> Table:
        player = asker(table, body)
        if word == "resign":
            return changes.resign(table, player)
        is_seen = table.offer and table.offer.revision <= body.revision
        return changes.changed(table, table.game(), offer=None) if is_seen else table

    server.store.change(id, change)
