"""Any position: its picture, the engine's opinion of it, and the review of the way there."""

import dataclasses
import functools
import json
from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from linkboard.coach.review import Mistake, Review
from linkboard.core.errors import BadRules
from linkboard.engine.findings import Analysis
from linkboard.engine.levels import REVIEW_NODES
from linkboard.game.game import ruleset_of
from linkboard.search.budget import Budget
from linkboard.server.bodies import Overlays, Where
from linkboard.server.context import Server, Work
from linkboard.server.pool import ANALYSES, BRIEF, lane_for
from linkboard.server.present import Position, position_of
from linkboard.server.refusals import Refusal
from linkboard.server.searches import analysis_of, turns_in_play, unless_in_play

router = APIRouter()

MAX_SECONDS = 4
# Without this, nginx holds a review's lines back until it has a buffer's worth.
_UNBUFFERED = {"X-Accel-Buffering": "no"}


class Look(Where):
    """A position to draw."""

    overlays: Overlays = Field([])


class Question(Where):
    """A position to search."""

    seconds: float = Field(gt=0, le=MAX_SECONDS)


def _drawn(look: Look) -> str:
    return position_of(look.played(), look.overlays).model_dump_json()


@router.post("/position", response_model=Position)
async def draw_position(work: Work, body: Look) -> Response:
    """A position's picture and facts."""
    drawn = await work.run(lane_for(steps=body.length), functools.partial(_drawn, body))
    return Response(drawn, media_type="application/json")


@router.post("/analysis")
async def analyze(server: Server, work: Work, body: Question) -> Analysis:
    """The engine's best lines."""
    return await analysis_of(server.store, work, body.played, body.seconds)


@router.post("/review", response_class=StreamingResponse)
async def review(server: Server, work: Work, body: Where) -> StreamingResponse:
    """Lines of JSON: each standing, each mistake, and last `{"done": true}` or a `detail`.

    A standing may come again, in place of the earlier one.
    Nothing is said of a position on the way that friends are playing, or of the turn after it.
    """
    game = await work.run(BRIEF, lambda: unless_in_play(server.store, body.played()))
    name, budget = ruleset_of(game).info.name, Budget(nodes=REVIEW_NODES)
    silent = await work.run(ANALYSES, lambda: turns_in_play(server.store, game))

    async def lines() -> AsyncIterator[str]:
        # Each position is a job of its own, so that other visitors get their turn.
        stop = budget.cancel
        try:
            every = await work.search(ANALYSES, name, lambda: Review(game, budget).findings(), stop)
            while found := await work.run(ANALYSES, lambda: next(every, None), stop):
                if (found.turn - 1 if isinstance(found, Mistake) else found.turns) not in silent:
                    yield json.dumps(dataclasses.asdict(found)) + "\n"
            yield '{"done": true}\n'
        except (Refusal, BadRules) as refusal:
            yield json.dumps({"detail": str(refusal)}) + "\n"

    return StreamingResponse(lines(), headers=_UNBUFFERED, media_type="application/x-ndjson")
