"""Starting a game in the app, and sitting down at one."""

import secrets

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from linkboard.engine.levels import DEFAULT_LEVEL, TOP_LEVEL
from linkboard.server import changes
from linkboard.server.bodies import Name, Token, Where
from linkboard.server.context import Parts, Server, Visitor
from linkboard.server.routes.games import player_with
from linkboard.server.table import Clock, EngineSeat, Frozen, Invitation, Opponent, Table

router = APIRouter(prefix="/games")


class TimeControl(Frozen):
    """Seconds to start with, and to add after each turn."""

    initial: float = Field(ge=1, le=3 * 3600)
    increment: float = Field(ge=0, le=180)


class NewTable(Where):
    """`id` is chosen by the browser, so that the same request twice makes one game."""

    id: str = Field(pattern="^[0-9a-f]{16}$")
    opponent: Opponent
    player: int = Field(0, ge=0, le=1)
    level: int = Field(DEFAULT_LEVEL, ge=1, le=TOP_LEVEL)
    name: Name = ""
    clock: TimeControl | None = None


class Arrival(BaseModel):
    """An invitation or a token takes its seat. With neither, this only asks."""

    secret: Token = ""
    name: Name = ""


class Place(BaseModel):
    """A visitor's tokens, by player, and the invitation if it is theirs to send."""

    tokens: list[str | None]
    invitation: str | None


@router.post("", status_code=204)
def create_table(server: Server, visitor: Visitor, body: NewTable) -> None:
    """Start a game in the visitor's library."""
    if server.store.players_of(visitor, body.id):
        return
    game, other, with_friend = body.played(), 1 - body.player, body.opponent == "friend"
    clock = body.clock if with_friend else None
    table = Table(
        id=body.id,
        spec=game.spec,
        start=body.start,
        opponent=body.opponent,
        names=[body.name, ""][:: 1 if other else -1],
        engine=EngineSeat(player=other, level=body.level) if body.opponent == "engine" else None,
        invitation=Invitation(player=other) if with_friend else None,
        clock=Clock(**dict(clock), left=(clock.initial, clock.initial)) if clock else None,
    )
    players = (0, 1) if body.opponent == "screen" else (body.player,)
    server.store.add(changes.changed(table, game), [(visitor, player) for player in players])


def _take_seat(server: Parts, visitor: str, table: Table, body: Arrival) -> None:
    invitation = table.invitation
    if not (
        invitation and secrets.compare_digest(invitation.secret.encode(), body.secret.encode())
    ):
        try:
            server.store.change(
                table.id, lambda same: same, [(visitor, player_with(table, body.secret))]
            )
        except HTTPException:
            raise HTTPException(409, "someone has already taken that seat") from None
        return

    def join(now: Table) -> Table:
        if now.invitation != invitation:
            raise HTTPException(409, "someone has already taken that seat")
        names = [
            body.name if at == invitation.player else name for at, name in enumerate(now.names)
        ]
        return changes.changed(now, now.game(), invitation=None, names=names)

    server.store.change(table.id, join, [(visitor, invitation.player)])


@router.post("/{id}/seat")
def sit_down(server: Server, visitor: Visitor, id: str, body: Arrival) -> Place:
    """Find the visitor's seats, or take one. An invitation works once."""
    if body.secret and not server.store.players_of(visitor, id):
        _take_seat(server, visitor, server.store.find(id), body)
    table, players = server.store.find(id), server.store.players_of(visitor, id)
    tokens = [token if player in players else None for player, token in enumerate(table.tokens)]
    return Place(
        tokens=tokens, invitation=table.invitation.secret if table.invitation and players else None
    )
