"""Lessons and puzzles."""

import threading
from dataclasses import replace

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from linkboard.catalog.exercises import Lesson, Puzzle, lessons_of, puzzles_of
from linkboard.engine.budget import Account, budget_of
from linkboard.engine.prover import Prover
from linkboard.engine.puzzles import depth_of_win, is_settled, resistance, winning_step
from linkboard.game.game import Game, ruleset_of
from linkboard.server.bodies import Steps, Where
from linkboard.server.context import Server
from linkboard.server.workshop import MEMORY_MB

router = APIRouter(prefix="/catalog/{name}")

_PROVING_SECONDS, _RESISTING_SECONDS = 6, 1.5
# A slower win than the shortest is still a win.
_SPARE_STEPS = 6


class Attempt(BaseModel):
    """The steps since the puzzle's start. With `reveal`, the solver adds the player's next."""

    steps: Steps
    reveal: bool = False


class Judgement(BaseModel):
    """Whether the last step keeps the win, and the steps that follow it."""

    is_right: bool
    follows: list[str] = []
    is_solved: bool = False


@router.get("/lessons")
def lessons(name: str) -> list[Lesson]:
    """A game's lesson, page by page."""
    return lessons_of(name)


@router.get("/puzzles")
def puzzles(name: str) -> list[Puzzle]:
    """A game's puzzles, easiest first."""
    return puzzles_of(name)


def _judge(
    game: Game, player: int, deepest: int, reveal: bool, cancel: threading.Event
) -> Judgement:
    def account(seconds: float) -> Account:
        return Account(replace(budget_of(seconds), cancel=cancel))

    prover, length = Prover(ruleset_of(game), MEMORY_MB << 20), len(game.steps)
    depth = depth_of_win(prover, game, player, account(_PROVING_SECONDS), deepest)
    if depth is None:
        return Judgement(is_right=False)
    if reveal and game.player_to_move == player:
        game.play(winning_step(prover, game, depth, account(_PROVING_SECONDS)))
        depth -= ruleset_of(game).tuning.deepens
    while game.player_to_move == 1 - player and not is_settled(game, player):
        game.play(resistance(prover, game, depth, account(_RESISTING_SECONDS)))
    return Judgement(is_right=True, follows=game.steps[length:], is_solved=is_settled(game, player))


@router.post("/puzzles/{number}")
async def try_puzzle(
    server: Server, request: Request, name: str, number: int, body: Attempt
) -> Judgement:
    """Judge the last step by proof, and defend."""
    every = puzzles_of(name)
    if not 0 <= number < len(every):
        raise HTTPException(404, "there is no such puzzle")
    puzzle = every[number]
    start = await run_in_threadpool(Where(game=puzzle.game, steps=puzzle.steps).played)
    game, player, deepest = start.copy(), start.player_to_move or 0, 2 * puzzle.turns + _SPARE_STEPS
    for step in body.steps:
        game.play(step)
    return await server.workshop.run(
        request, name, lambda stop: _judge(game, player, deepest, body.reveal, stop)
    )
