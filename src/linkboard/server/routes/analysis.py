"""Any position: its picture, and what the engine and the book say of it."""

import functools
from dataclasses import dataclass

from fastapi import APIRouter, Response
from pydantic import Field

from linkboard.book.advice import BookMove
from linkboard.engine.book_play import book_moves, is_offering
from linkboard.engine.findings import Analysis
from linkboard.server.bodies import Overlays, Where
from linkboard.server.context import Server, Work
from linkboard.server.pool import lane_for
from linkboard.server.present import Position, position_of
from linkboard.server.searches import analysis_of, unless_in_play

router = APIRouter()

MAX_SECONDS = 4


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
