"""Starting a game in the app, and sitting down at one."""

import secrets

from fastapi import APIRouter
from pydantic import BaseModel, Field

from linkboard.engine.levels import DEFAULT_LEVEL, TOP_LEVEL
from linkboard.server import changes
from linkboard.server.addresses import Client
from linkboard.server.bodies import Name, Token, Where
from linkboard.server.context import Parts, Server, Visitor, Work
from linkboard.server.pool import BRIEF
from linkboard.server.refusals import Conflict, Forbidden
from linkboard.server.routes.games import player_with
from linkboard.server.table import DAY, Clock, EngineSeat, Frozen, Invitation, Opponent, Table

router = APIRouter(prefix="/games")


class Increment(Frozen):
    """Seconds to start with, and to add after each turn."""

    initial: float = Field(ge=1, le=3 * 3600)
    increment: float = Field(ge=0, le=180)

    def clock(self) -> Clock:
        """The clock before a game."""
        left = (self.initial, self.initial)
        return Clock(initial=self.initial, increment=self.increment, left=left)


class DaysPerMove(Frozen):
    """Days for each turn."""

    days: int = Field(ge=1, le=30)

    def clock(self) -> Clock:
        """The clock before a game."""
        seconds = self.days * DAY
        return Clock(initial=seconds, increment=0, left=(seconds, seconds), is_per_move=True)


class NewTable(Where):
    """A game to start. The browser chooses its `id`, so a repeated request makes one game."""

    id: str = Field(pattern="^[0-9a-f]{16}$")
    opponent: Opponent
    player: int = Field(0, ge=0, le=1)
    level: int = Field(DEFAULT_LEVEL, ge=1, le=TOP_LEVEL)
    name: Name = ""
    other_name: Name = ""
    """The other player's, if both are at one screen."""
    clock: Increment | DaysPerMove | None = None
    is_posted: bool = False


class Arrival(BaseModel):
    """The `secret` of an invitation, or a token, takes a seat. With none, nothing changes.

    A posted seat needs no secret, but only `takes_post`.
    """

    secret: Token = ""
    takes_post: bool = False
    name: Name = ""


class Place(BaseModel):
    """A visitor's tokens, by player, and the invitation if it is theirs to send."""

    tokens: list[str | None]
    invitation: str | None


def _create(server: Parts, visitor: Client, body: NewTable) -> None:
    if server.store.players_of(visitor.name, body.id):
        return
    game = body.played()
    other = 1 - body.player
    with_friend = body.opponent == "friend"
    clock = body.clock if with_friend else None
    other_name = body.other_name if body.opponent == "screen" else ""
    table = Table(
        id=body.id,
        spec=game.spec,
        start=body.start,
        opponent=body.opponent,
        names=[body.name if player == body.player else other_name for player in (0, 1)],
        engine=EngineSeat(player=other, level=body.level) if body.opponent == "engine" else None,
        invitation=Invitation(player=other) if with_friend else None,
        clock=clock.clock() if clock else None,
        listing="listed" if with_friend and body.is_posted else None,
    )
    players = (0, 1) if body.opponent == "screen" else (body.player,)
    seats = [(visitor.name, player) for player in players]
    server.store.add(changes.changed(table, game), seats, visitor)


@router.post("", status_code=204)
async def create_table(server: Server, work: Work, visitor: Visitor, body: NewTable) -> None:
    """Start a game in the visitor's library."""
    await work.run(BRIEF, lambda: _create(server, visitor, body))


def _take_post(table: Table, name: str) -> Table:
    if table.is_waiting and not table.is_posted:
        raise Forbidden("this invitation is no longer open to anyone")
    return changes.join(table, name)


def _take_seat(server: Parts, visitor: str, table: Table, body: Arrival) -> None:
    invitation = table.invitation
    if invitation and body.takes_post:
        seat = (visitor, invitation.player)
        server.store.change(table.id, lambda now: _take_post(now, body.name), [seat])
        return
    secret = body.secret.encode(errors="replace")
    if invitation and secrets.compare_digest(invitation.secret.encode(), secret):
        seat = (visitor, invitation.player)
        server.store.change(table.id, lambda now: changes.join(now, body.name), [seat])
        return
    try:
        seat = (visitor, player_with(table, body.secret))
    except Forbidden:
        if table.is_waiting:
            raise Forbidden("this invitation is not whole. Ask for the link again") from None
        raise Conflict(changes.SEAT_IS_TAKEN) from None
    server.store.change(table.id, lambda same: same, [seat])


@router.post("/{id}/seat")
def sit_down(server: Server, visitor: Visitor, id: str, body: Arrival) -> Place:
    """Find the visitor's seats, or take one. Whoever has a seat already gets no other."""
    wants_a_seat = body.secret or body.takes_post
    if wants_a_seat and not server.store.players_of(visitor.name, id):
        _take_seat(server, visitor.name, server.store.find(id), body)
    table = server.store.find(id)
    players = server.store.players_of(visitor.name, id)
    tokens = [token if player in players else None for player, token in enumerate(table.tokens)]
    invitation = table.invitation
    if invitation and (1 - invitation.player) in players:
        return Place(tokens=tokens, invitation=invitation.secret)
    return Place(tokens=tokens, invitation=None)
