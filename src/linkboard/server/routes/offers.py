"""All that a player does at a table besides moving, such as offering a draw or resigning."""

from functools import partial
from typing import Literal

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from linkboard.server import changes
from linkboard.server.bodies import Action
from linkboard.server.context import Asker, Server, Work
from linkboard.server.refusals import Conflict
from linkboard.server.routes.games import asker
from linkboard.server.routes.opponent import engine_accepts_draw
from linkboard.server.table import Offer, OfferKind, Table

router = APIRouter(prefix="/games")

Word = Literal["resign", "call-off", "leave", "post", "hide", "no"]


def _agreed(table: Table, kind: OfferKind, player: int, sequel: Table) -> Table:
    """The table once `player` has what they asked for. `sequel` is the game of a rematch."""
    if kind == "draw":
        return changes.agree_draw(table)
    if kind == "show":
        return changes.show(table)
    if kind == "takeback":
        return changes.go_back(table, None if table.opponent == "screen" else player)
    return changes.changed(table, table.game(), offer=None, rematch=sequel.id)


def _offer_seen(table: Table, body: Action) -> Offer | None:
    """The offer that stands, unless it was made after the player last saw the game."""
    if table.offer and table.offer.revision <= body.revision:
        return table.offer
    return None


def _ask_for(table: Table, kind: OfferKind, body: Action, sequel: Table) -> Table:
    """Make an offer, or accept the same one. Only a friend needs asking."""
    player = asker(table, body)
    if kind == "rematch" and (table.mover is not None or table.rematch):
        raise Conflict("a rematch follows a finished game, once")
    if table.opponent != "friend":
        return _agreed(table, kind, player, sequel)
    offer = _offer_seen(table, body)
    if offer and offer.kind == kind and offer.player != player:
        return _agreed(table, kind, offer.player, sequel)
    if body.revision != table.revision:
        raise Conflict(changes.MOVED_ON)
    return changes.offer(table, player, kind)


def _declined_by_engine(table: Table, body: Action) -> Table:
    player = asker(table, body)
    return changes.decline(table, 1 - player, Offer(kind="draw", player=player, revision=0))


@router.post("/{id}/ask/{kind}", status_code=204)
async def ask(
    server: Server, work: Work, client: Asker, id: str, kind: OfferKind, body: Action
) -> None:
    """Ask for a draw, a takeback, a rematch or to show the game, or agree to one."""
    table = await run_in_threadpool(server.store.find, id)
    player = asker(table, body)
    needs_engine = kind == "draw" and table.engine and table.mover is not None
    if needs_engine and not await engine_accepts_draw(server, work, table, player):
        await run_in_threadpool(server.store.change, id, lambda now: _declined_by_engine(now, body))
        return

    def change() -> None:
        sequel = changes.rematch_of(table)
        asking = partial(_ask_for, kind=kind, body=body, sequel=sequel)
        server.store.change(id, asking, sequel=sequel, payer=client)

    await run_in_threadpool(change)


@router.post("/{id}/say/{word}", status_code=204)
def say(server: Server, client: Asker, id: str, word: Word, body: Action) -> None:
    """Do what needs nobody's consent. `no` declines or withdraws the offer that was seen."""

    def change(table: Table) -> Table:
        player = asker(table, body)
        match word:
            case "resign":
                return changes.resign(table, player)
            case "call-off":
                return changes.call_off(table, player)
            case "leave":
                return changes.leave(table, player)
            case "post":
                return changes.post(table)
            case "hide":
                return changes.hide(table)
        offer = _offer_seen(table, body)
        return changes.decline(table, player, offer) if offer else table

    server.store.change(id, change, payer=client)
