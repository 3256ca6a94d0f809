"""Any position: its picture, what the engine and the book say, and the review of the way there."""

import functools
import json
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass
from typing import Literal, TypeAlias

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from linkboard.book.advice import BookMove
from linkboard.coach.review import Mistake, Review, Standing
from linkboard.core.errors import BadRules
from linkboard.engine.book_play import book_moves, is_offering
from linkboard.engine.findings import Analysis
from linkboard.engine.levels import REVIEW_NODES
from linkboard.game.game import ruleset_of
from linkboard.precompile import Stage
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


class PositionRequest(Where):
    """A position to draw."""

    overlays: Overlays = Field([])


class AnalysisRequest(Where):
    """A position to search."""

    seconds: float = Field(gt=0, le=MAX_SECONDS)
    book: bool = True


@dataclass(frozen=True)
class BookPage:
    """The opening book's steps, from the best. If they are offers, that is the fairest."""

    moves: list[BookMove]
    are_offers: bool


@dataclass(frozen=True)
class ReviewDone:
    """The last line of a review that has finished."""

    done: Literal[True] = True


@dataclass(frozen=True)
class ReviewFailed:
    """The last line of a review that could not finish, with the reason."""

    detail: str


ReviewLine: TypeAlias = Standing | Mistake | ReviewDone | ReviewFailed


def _drawn(request: PositionRequest) -> str:
    return position_of(request.played(), request.overlays).model_dump_json()


@router.post("/position", response_model=Position)
async def draw_position(work: Work, body: PositionRequest) -> Response:
    """A position's picture and facts."""
    drawn = await work.run(lane_for(steps=body.length), functools.partial(_drawn, body))
    # FastAPI sends a `Response` as it is, and does not validate it against the model.
    return Response(drawn, media_type="application/json")


@router.post("/analysis")
async def analyze(server: Server, work: Work, body: AnalysisRequest) -> Analysis:
    """The engine's best lines."""
    return await analysis_of(server.store, work, body.played, body.seconds, book=body.book)


@router.post("/book")
async def read_book(server: Server, work: Work, body: Where) -> BookPage:
    """What the opening book says of a position. Out of the book, it has no moves."""

    def page() -> BookPage:
        game = unless_in_play(server.store, body.played())
        return BookPage(book_moves(game), is_offering(game))

    return await work.run(lane_for(steps=body.length), page)


def _as_text(line: ReviewLine) -> str:
    return json.dumps(asdict(line)) + "\n"


def _turns_before(finding: Standing | Mistake) -> int:
    """How many turns lead to the position that a finding gives advice on."""
    return finding.turn - 1 if isinstance(finding, Mistake) else finding.turns


@router.post("/review", response_class=StreamingResponse)
async def review(server: Server, work: Work, body: Where) -> StreamingResponse:
    """Lines of JSON: each standing, each mistake, and last `{"done": true}` or a `detail`.

    A standing may come again, in place of the earlier one.
    Nothing is said of a position on the way that friends are playing, or of the turn after it.
    """
    game = await work.run(BRIEF, lambda: unless_in_play(server.store, body.played()))
    name = ruleset_of(game).info.name
    budget = Budget(nodes=REVIEW_NODES)
    # Once the reply has begun, it cannot be run again after a compile.
    await work.wait_for_stage(name, Stage.COACH)
    in_play = await work.run(ANALYSES, lambda: turns_in_play(server.store, game))

    async def lines() -> AsyncIterator[str]:
        try:
            findings = await work.search(
                ANALYSES, name, lambda: Review(game, budget).findings(), budget.cancel
            )
            # Each finding is a job of its own, so that other visitors get their turn.
            while finding := await work.run(ANALYSES, lambda: next(findings, None), budget.cancel):
                if _turns_before(finding) not in in_play:
                    yield _as_text(finding)
            yield _as_text(ReviewDone())
        except (Refusal, BadRules) as refusal:
            yield _as_text(ReviewFailed(str(refusal)))

    return StreamingResponse(lines(), headers=_UNBUFFERED, media_type="application/x-ndjson")
