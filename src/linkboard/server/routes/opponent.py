"""The engine at a table: its steps, its hints and its view of a draw."""

import threading
from dataclasses import replace

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from linkboard.compiled.chance import seed_from
from linkboard.engine.analysis import Engine
from linkboard.engine.budget import budget_of
from linkboard.engine.findings import Analysis
from linkboard.engine.players import Effort, SearchBot
from linkboard.game.game import ruleset_of
from linkboard.server import changes
from linkboard.server.bodies import Action
from linkboard.server.context import Parts, Server
from linkboard.server.routes.games import asker
from linkboard.server.table import Table
from linkboard.server.workshop import MEMORY_MB

router = APIRouter(prefix="/games")

_HINT_SECONDS = 0.7
_CONTENT_WITH_A_DRAW = 0.35


async def _search(server: Parts, request: Request, table: Table) -> Analysis:
    def think(cancel: threading.Event) -> Analysis:
        game = table.game()
        engine = Engine(ruleset_of(game), memory_mb=MEMORY_MB)
        return engine.think(game, replace(budget_of(_HINT_SECONDS), cancel=cancel))

    return await server.workshop.run(request, table.game_name, think)


async def engine_accepts_draw(server: Parts, request: Request, table: Table, asking: int) -> bool:
    """Whether the engine's own score is low enough, or the draw is proven."""
    found = await _search(server, request, table)
    own = abs(found.value - (table.mover == asking))
    return own <= (0.5 if found.proven else _CONTENT_WITH_A_DRAW)


async def _against_engine(server: Parts, game_id: str, body: Action, engines_turn: bool) -> Table:
    table = await run_in_threadpool(server.store.find, game_id)
    asker(table, body)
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
    name, player = table.game_name, table.engine.player
    step = await server.workshop.run(request, name, lambda _: bot.choose(table.game()), bot.cancel)

    def play(now: Table) -> Table:
        return changes.play(now, player, len(table.steps), step, table.revision)

    await run_in_threadpool(server.store.change, id, play)
