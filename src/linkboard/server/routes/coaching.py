"""The coach: the review of a game, the threat in a position, and another try at a mistake."""

import json
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass
from typing import Literal, TypeAlias

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from linkboard.coach.examiner import Examiner
from linkboard.coach.explaining import Explanation, explain_threat
from linkboard.coach.findings import Mistake, Standing
from linkboard.coach.retrying import Retried, judge_retry
from linkboard.coach.review import Review
from linkboard.core.errors import BadRules
from linkboard.engine.levels import REVIEW_NODES
from linkboard.game.game import Game, ruleset_of
from linkboard.game.navigation import game_after
from linkboard.precompile import Stage
from linkboard.search.budget import Budget
from linkboard.server.bodies import Steps, Where
from linkboard.server.context import Parts, Server, Work
from linkboard.server.pool import ANALYSES, BRIEF, Jobs
from linkboard.server.refusals import Refusal
from linkboard.server.searches import turns_in_play, unless_in_play

router = APIRouter()

# Without this, nginx holds a review's lines back until it has a buffer's worth.
_UNBUFFERED = {"X-Accel-Buffering": "no"}


class Retry(Where):
    """The position before a mistake, the mistake, and the steps of a turn to try in its place."""

    mistake: Mistake
    turn: Steps


@dataclass(frozen=True)
class ReviewDone:
    """The last line of a review that has finished."""

    done: Literal[True] = True


@dataclass(frozen=True)
class ReviewFailed:
    """The last line of a review that could not finish, with the reason."""

    detail: str


ReviewLine: TypeAlias = Standing | Mistake | ReviewDone | ReviewFailed


async def _open_to_the_coach(server: Parts, work: Jobs, where: Where) -> Game:
    """The game, unless friends are playing its position, once the coach is compiled for it."""
    game = await work.run(BRIEF, lambda: unless_in_play(server.store, where.played()))
    await work.wait_for_stage(ruleset_of(game).info.name, Stage.COACH)
    return game


def _as_text(line: ReviewLine) -> str:
    return json.dumps(asdict(line)) + "\n"


def _positions_of(finding: Standing | Mistake) -> set[int]:
    """How many turns lead to each position that a finding gives advice on."""
    if isinstance(finding, Mistake):
        return {finding.turn - 1, finding.turn}
    return {finding.turns - 1, finding.turns} if finding.note else {finding.turns}


@router.post("/review", response_class=StreamingResponse)
async def review(server: Server, work: Work, body: Where) -> StreamingResponse:
    """Lines of JSON: each standing, each mistake, and last `{"done": true}` or a `detail`.

    A standing may come again, in place of the earlier one.
    Nothing is said of a position on the way that friends are playing, or of the turns beside it.
    """
    # Once the reply has begun, it cannot be run again after a compile.
    game = await _open_to_the_coach(server, work, body)
    name = ruleset_of(game).info.name
    budget = Budget(nodes=REVIEW_NODES)
    in_play = await work.run(ANALYSES, lambda: turns_in_play(server.store, game))

    async def lines() -> AsyncIterator[str]:
        try:
            findings = await work.search(
                ANALYSES, name, lambda: Review(game, budget).findings(), budget.cancel
            )
            # Each finding is a job of its own, so that other visitors get their turn.
            while finding := await work.run(ANALYSES, lambda: next(findings, None), budget.cancel):
                if in_play.isdisjoint(_positions_of(finding)):
                    yield _as_text(finding)
            yield _as_text(ReviewDone())
        except (Refusal, BadRules) as refusal:
            yield _as_text(ReviewFailed(str(refusal)))

    return StreamingResponse(lines(), headers=_UNBUFFERED, media_type="application/x-ndjson")


@router.post("/threat")
async def threat(server: Server, work: Work, body: Where) -> Explanation:
    """What the other player would do if the mover passed."""
    game = await _open_to_the_coach(server, work, body)
    budget = Budget(nodes=REVIEW_NODES)

    def explain() -> Explanation:
        return explain_threat(Examiner(ruleset_of(game), budget), game)

    return await work.run(ANALYSES, explain, budget.cancel)


@router.post("/retry")
async def retry(server: Server, work: Work, body: Retry) -> Retried:
    """Judge a turn that is tried in place of a mistake."""
    before = await _open_to_the_coach(server, work, body)
    budget = Budget(nodes=REVIEW_NODES)

    def judge() -> Retried:
        unless_in_play(server.store, game_after(before, body.turn))
        return judge_retry(Examiner(ruleset_of(before), budget), before, body.mistake, body.turn)

    return await work.run(ANALYSES, judge, budget.cancel)
