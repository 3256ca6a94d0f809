"""The engine at a table: its steps, its hints and its view of a draw."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from linkboard.coach.hints import idea_of
from linkboard.engine.players import Effort, SearchBot
from linkboard.native.chance import seed_from
from linkboard.server import changes
from linkboard.server.bodies import Action
from linkboard.server.context import Parts, Server, Work
from linkboard.server.pool import DEEP_MOVES, MEMORY_MB, MOVES, Jobs
from linkboard.server.refusals import Conflict, Forbidden
from linkboard.server.routes.games import asker
from linkboard.server.searches import analysis_of, unless_in_play
from linkboard.server.table import Table

router = APIRouter(prefix="/games")

_HINT_SECONDS = 0.7
# The engine accepts a draw when its own expected score is no higher than this.
_CONTENT_WITH_A_DRAW = 0.35
# From this level on, a step can take seconds.
_FIRST_DEEP_LEVEL = 5


class Hint(BaseModel):
    """The idea behind the engine's step, which may be empty, and the step itself."""

    idea: str
    step: str


async def engine_accepts_draw(server: Parts, work: Jobs, table: Table, asking: int) -> bool:
    """Whether the engine's own score is low enough, or it is proven that it cannot win."""
    found = await analysis_of(server.store, work, table.game, _HINT_SECONDS)
    own_score = 1 - found.value if table.mover == asking else found.value
    return own_score <= (0.5 if found.proven else _CONTENT_WITH_A_DRAW)


async def _against_engine(
    server: Parts, game_id: str, body: Action, *, engines_turn: bool
) -> Table:
    """The table, if it is a game against the engine and stands as the player last saw it."""
    table = await run_in_threadpool(server.store.find, game_id)
    # This is called only to refuse a token that has no seat.
    asker(table, body)
    if table.engine is None:
        raise Forbidden("a game between people has no engine help")
    mover = table.engine.player if engines_turn else 1 - table.engine.player
    if body.revision != table.revision or table.mover != mover:
        raise Conflict(changes.MOVED_ON)
    return table


@router.post("/{id}/hint")
async def hint(server: Server, work: Work, id: str, body: Action) -> Hint:
    """The engine's choice for the player."""
    table = await _against_engine(server, id, body, engines_turn=False)
    found = await analysis_of(server.store, work, table.game, _HINT_SECONDS)
    idea = await work.run(MOVES, lambda: idea_of(table.game(), found))
    return Hint(idea=idea, step=found.best)


@router.post("/{id}/engine", status_code=204)
async def engine_step(server: Server, work: Work, id: str, body: Action) -> None:
    """Have the engine take its next step. It thinks only while this request waits."""
    table = await _against_engine(server, id, body, engines_turn=True)
    assert table.engine
    level = table.engine.level
    player = table.engine.player
    bot = SearchBot(Effort(level=level), seed_from(table.id, table.revision), MEMORY_MB)

    def choose() -> str:
        return bot.choose(unless_in_play(server.store, table.game()))

    lane = MOVES if level < _FIRST_DEEP_LEVEL else DEEP_MOVES
    step = await work.search(lane, table.game_name, choose, bot.cancel)

    def play(now: Table) -> Table:
        return changes.play(now, player, len(table.steps), step, table.revision)

    await run_in_threadpool(server.store.change, id, play)
