"""Lessons and puzzles."""

import threading
from collections.abc import Sequence
from typing import Literal, TypeVar

from fastapi import APIRouter
from pydantic import BaseModel, Field

from linkboard.catalog.exercises import Lesson, Puzzle, lessons_of, puzzles_of
from linkboard.coach.lessons import Progress
from linkboard.coach.puzzles import Judgement, PuzzleJudge
from linkboard.game.game import ruleset_of
from linkboard.server.bodies import Count, Step, Steps, Where
from linkboard.server.context import Server, Visitor, Work
from linkboard.server.pool import ANALYSES, BRIEF, MEMORY_MB
from linkboard.server.refusals import Conflict, NotFound
from linkboard.solver.prover import Prover

T = TypeVar("T")

router = APIRouter(prefix="/catalog/{name}")


class Attempt(BaseModel):
    """The steps since the page's start, and the next. With no `step`, a right one is shown."""

    steps: Steps
    step: Step | None = None


class Feedback(BaseModel):
    """A lesson's answer to a step.

    A wrong step gets an `objection`, and an `example` of a right one. For a right step, `follows`
    has that step and the replies to it.
    """

    objection: str | None = None
    example: str | None = None
    follows: list[str] = []
    is_done: bool = False


class Ticks(BaseModel):
    """The pages of a lesson, or the puzzles, that have been done. They are counted from 0."""

    numbers: list[Count] = Field(max_length=1000)


def _numbered(pages: Sequence[T], number: int) -> T:
    if not 0 <= number < len(pages):
        raise NotFound("there is no such page")
    return pages[number]


@router.get("/lessons")
def lessons(name: str) -> list[Lesson]:
    """A game's lesson, page by page."""
    return lessons_of(name)


@router.get("/puzzles")
def puzzles(name: str) -> list[Puzzle]:
    """A game's puzzles, easiest first."""
    return puzzles_of(name)


@router.post("/ticks/{kind}")
def add_ticks(
    server: Server, visitor: Visitor, name: str, kind: Literal["learn", "puzzles"], body: Ticks
) -> Ticks:
    """Add any ticks to the visitor's library, and give all that it has of this kind."""
    pages = lessons_of(name) if kind == "learn" else puzzles_of(name)
    if added := {number for number in body.numbers if number < len(pages)}:
        server.library.add_ticks(visitor, name, kind, added)
    return Ticks(numbers=server.library.ticks(visitor.name, name, kind))


def _feedback(lesson: Lesson, attempt: Attempt) -> Feedback:
    progress = Progress.after(lesson, attempt.steps)
    if progress.is_done:
        raise Conflict("this page is finished")
    step = progress.example() if attempt.step is None else attempt.step
    if objection := progress.objection(step):
        return Feedback(objection=objection, example=progress.example())
    replies = progress.play(step)
    return Feedback(follows=[step, *replies], is_done=progress.is_done)


@router.post("/lessons/{number}")
async def try_lesson(work: Work, name: str, number: int, body: Attempt) -> Feedback:
    """Judge a step by the page's goal."""
    lesson = _numbered(lessons_of(name), number)
    if lesson.needs_engine:
        return await work.search(BRIEF, name, lambda: _feedback(lesson, body))
    return await work.run(BRIEF, lambda: _feedback(lesson, body))


@router.post("/puzzles/{number}")
async def try_puzzle(work: Work, name: str, number: int, body: Attempt) -> Judgement:
    """Judge a step by proof, and defend against it or refute it."""
    puzzle = _numbered(puzzles_of(name), number)
    cancel = threading.Event()

    def judge() -> Judgement:
        game = Where(game=puzzle.game, steps=puzzle.steps).played()
        player = game.player_to_move or 0
        for step in body.steps:
            game.play(step)
        if body.step is not None:
            game.play(body.step)
        table_bytes = MEMORY_MB << 20
        prover = Prover(ruleset_of(game), table_bytes)
        steps_of_a_quick_win = 2 * puzzle.turns
        referee = PuzzleJudge(prover, player, steps_of_a_quick_win, cancel)
        return referee.judge(game, reveal=body.step is None)

    return await work.search(ANALYSES, name, judge, cancel)
