"""Any position: its picture, the engine's opinion of it, and the review of the way there."""

import dataclasses
import json
import threading
from collections.abc import AsyncIterator

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from linkboard.engine.analysis import Engine
from linkboard.engine.budget import Budget, budget_of
from linkboard.engine.findings import Analysis
from linkboard.engine.levels import REVIEW_NODES
from linkboard.engine.review import Review
from linkboard.game.game import Game, ruleset_of
from linkboard.server.bodies import Overlays, Where
from linkboard.server.context import Parts, Server
from linkboard.server.present import Position, position_of
from linkboard.server.workshop import MEMORY_MB

router = APIRouter()

MAX_SECONDS = 4
# Anyone may be looking at an opening that two friends happen to have on the board.
_COMMON_STEPS = 3


class Look(Where):
    """A position to draw."""

    overlays: Overlays = Field([])


class Question(Where):
    """A position to search."""

    seconds: float = Field(gt=0, le=MAX_SECONDS)


@router.post("/position")
def draw_position(body: Look) -> Position:
    """A position's picture and facts."""
    return position_of(body.played(), body.overlays)


def _open_to_the_engine(server: Parts, body: Where) -> Game:
    game = body.played()
    if len(game.steps) > _COMMON_STEPS and server.store.is_in_play(game.spec, game.steps):
        raise HTTPException(
            403, "two people are playing this position now, so the engine is silent"
        )
    return game


@router.post("/analysis")
async def analyze(server: Server, request: Request, body: Question) -> Analysis:
    """The engine's best lines."""
    game = await run_in_threadpool(_open_to_the_engine, server, body)

    def think(cancel: threading.Event) -> Analysis:
        engine = Engine(ruleset_of(game), memory_mb=MEMORY_MB)
        return engine.think(game, dataclasses.replace(budget_of(body.seconds), cancel=cancel))

    return await server.workshop.run(request, ruleset_of(game).info.name, think)


@router.post("/review", response_class=StreamingResponse)
async def review(server: Server, request: Request, body: Where) -> StreamingResponse:
    """Lines of JSON: each standing, each mistake, and last `{"done": true}` or a `detail`."""
    game = await run_in_threadpool(_open_to_the_engine, server, body)
    name, budget = ruleset_of(game).info.name, Budget(nodes=REVIEW_NODES)

    async def lines() -> AsyncIterator[str]:
        # Each position is a job of its own, so that other people's moves get their turn.
        run, cancel = server.workshop.run, budget.cancel
        try:
            findings = await run(request, name, lambda _: Review(game, budget).findings(), cancel)
            while found := await run(request, name, lambda _: next(findings, None), cancel):
                yield json.dumps(dataclasses.asdict(found)) + "\n"
            yield '{"done": true}\n'
        except HTTPException as refusal:
            yield json.dumps({"detail": refusal.detail}) + "\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson")
