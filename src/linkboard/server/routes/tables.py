"""Sitting down at a game, and everything but a step that its players do."""

import secrets
import threading
from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from linkboard.compiled.chance import seed_from
from linkboard.engine.analysis import Engine
from linkboard.engine.budget import budget_of
from linkboard.engine.findings import Analysis
from linkboard.engine.players import Effort, SearchBot
from linkboard.game.game import ruleset_of
from linkboard.server import changes
from linkboard.server.bodies import Count, Name, Token, Where
from linkboard.server.context import Parts, Server, Visitor
from linkboard.server.routes.games import player_with
from linkboard.server.table import Clock, EngineSeat, Frozen, Invitation, OfferKind, Opponent, Table
from linkboard.server.workshop import MEMORY_MB

router = APIRouter(prefix="/games")

_HINT_SECONDS = 0.7
_CONTENT_WITH_A_DRAW = 0.35


class TimeControl(Frozen):
    """Seconds to start with, and to add after each turn."""

    initial: float = Field(ge=1, le=3 * 3600)
    increment: float = Field(ge=0, le=180)


class NewTable(Where):
    """`id` is chosen by the browser, so that the same request twice makes one game."""

    id: str = Field(pattern="^[0-9a-f]{16}$")
    opponent: Opponent
    player: int = Field(0, ge=0, le=1)
    level: int = Field(3, ge=1, le=6)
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


class Action(BaseModel):
    """A request by a player who has seen one revision of the game."""

    token: Token
    revision: Count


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


def _asker(table: Table, body: Action) -> int:
    """The player who asks, unless the game has been taken back since."""
    player = player_with(table, body.token)
    if not table.rewound <= body.revision <= table.revision:
        raise HTTPException(409, changes.MOVED_ON)
    return player


def _agreed(table: Table, kind: OfferKind, player: int, sequel: Table) -> Table:
    if kind == "draw":
        return changes.agree_draw(table)
    if kind == "takeback":
        return changes.go_back(table, None if table.opponent == "screen" else player)
    return changes.changed(table, table.game(), offer=None, rematch=sequel.id)


def _ask_for(table: Table, kind: OfferKind, body: Action, sequel: Table) -> Table:
    """Make an offer, or accept the same one. Only a friend needs asking."""
    player, offer = _asker(table, body), table.offer
    if kind == "rematch" and (table.mover is not None or table.rematch):
        raise HTTPException(409, "a rematch follows a finished game, once")
    if table.opponent != "friend":
        return _agreed(table, kind, player, sequel)
    if offer and offer.kind == kind and offer.player != player and offer.revision <= body.revision:
        return _agreed(table, kind, offer.player, sequel)
    if body.revision != table.revision:
        raise HTTPException(409, changes.MOVED_ON)
    return changes.offer(table, player, kind)


async def _search(server: Parts, request: Request, table: Table) -> Analysis:
    def think(cancel: threading.Event) -> Analysis:
        game = table.game()
        engine = Engine(ruleset_of(game), memory_mb=MEMORY_MB)
        return engine.think(game, replace(budget_of(_HINT_SECONDS), cancel=cancel))

    return await server.workshop.run(request, table.spec.partition(":")[0], think)


@router.post("/{id}/ask/{kind}", status_code=204)
async def ask(server: Server, request: Request, id: str, kind: OfferKind, body: Action) -> None:
    """Ask for a draw, a takeback or a rematch, or agree to one."""
    table = await run_in_threadpool(server.store.find, id)
    player = _asker(table, body)
    if kind == "draw" and table.engine and table.mover is not None:
        found = await _search(server, request, table)
        own = abs(found.value - (table.mover == player))
        if own > (0.5 if found.proven else _CONTENT_WITH_A_DRAW):
            raise HTTPException(422, "the engine declines a draw")

    def change() -> None:
        sequel = changes.rematch_of(table)
        server.store.change(id, lambda now: _ask_for(now, kind, body, sequel), sequel=sequel)

    await run_in_threadpool(change)


@router.post("/{id}/say/{word}", status_code=204)
def say(server: Server, id: str, word: Literal["resign", "no"], body: Action) -> None:
    """Resign, or decline or withdraw the offer that the player has seen."""

    def change(table: Table) -> Table:
        player = _asker(table, body)
        if word == "resign":
            return changes.resign(table, player)
        is_seen = table.offer and table.offer.revision <= body.revision
        return changes.changed(table, table.game(), offer=None) if is_seen else table

    server.store.change(id, change)


async def _against_engine(server: Parts, game_id: str, body: Action, engines_turn: bool) -> Table:
    table = await run_in_threadpool(server.store.find, game_id)
    _asker(table, body)
    if table.engine is None:
        raise HTTPException(403, "a game between people has no engine help")
    if body.revision != table.revision or table.mover != table.engine.player ^ (not engines_turn):
        raise HTTPException(409, changes.MOVED_ON)
    return table


@router.post("/{id}/hint")
async def hint(server: Server, request: Request, id: str, body: Action) -> dict[str, str]:
    """The engine's choice for the player."""
    table = await _against_engine(server, id, body, engines_turn=False)
    return {"step": (await _search(server, request, table)).best}


@router.post("/{id}/engine", status_code=204)
async def engine_step(server: Server, request: Request, id: str, body: Action) -> None:
    """Have the engine take its next step. It thinks only while this request waits."""
    table = await _against_engine(server, id, body, engines_turn=True)
    assert table.engine
    bot = SearchBot(
        Effort(level=table.engine.level), seed_from(table.id, table.revision), MEMORY_MB
    )
    name, player = table.spec.partition(":")[0], table.engine.player
    step = await server.workshop.run(request, name, lambda _: bot.choose(table.game()), bot.cancel)

    def play(now: Table) -> Table:
        return changes.play(now, player, len(table.steps), step, table.revision)

    await run_in_threadpool(server.store.change, id, play)
