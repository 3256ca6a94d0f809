"""The routes that other programs can rely on."""

import secrets

from fastapi import APIRouter
from pydantic import BaseModel

from linkboard.core.view import Outcome
from linkboard.game.game import Game
from linkboard.server import changes
from linkboard.server.bodies import Action, Count, Spec, Step, Token
from linkboard.server.context import Asker, Server
from linkboard.server.refusals import Conflict, Forbidden
from linkboard.server.table import Start, Table

router = APIRouter()


class NewGame(BaseModel):
    """A game to create."""

    game: Spec


class Seats(BaseModel):
    """A new game's id, and the tokens of players 0 and 1."""

    id: str
    tokens: list[str]


class NewStep(BaseModel):
    """`index` counts the steps before this one. `revision` guards against a late copy."""

    token: Token
    index: Count
    step: Step
    revision: Count | None = None


class GameState(BaseModel):
    """A game as anyone may see it."""

    id: str
    game: str
    start: Start
    steps: list[str]
    revision: int
    to_move: str | None
    player_to_move: int | None
    outcome: Outcome | None


def _state_of(table: Table) -> GameState:
    game = table.game()
    return GameState(
        id=table.id,
        game=table.spec,
        start=table.start,
        steps=table.steps,
        revision=table.revision,
        to_move=None if table.mover is None else game.to_move,
        player_to_move=table.mover,
        outcome=table.outcome(game),
    )


def player_with(table: Table, token: str) -> int:
    """The player whose token this is."""
    for player, own in enumerate(table.tokens):
        if secrets.compare_digest(own.encode(), token.encode(errors="replace")):
            return player
    raise Forbidden("that token has no seat in this game")


def asker(table: Table, body: Action) -> int:
    """The player who makes a request. One that was made before a takeback is refused."""
    player = player_with(table, body.token)
    if not table.rewound <= body.revision <= table.revision:
        raise Conflict(changes.MOVED_ON)
    return player


@router.post("")
def create_game(server: Server, client: Asker, body: NewGame) -> Seats:
    """Start a game, and get both seats' tokens."""
    game = Game(body.game)
    # Settling the table counts as a change, which brings its first revision to 0.
    table = changes.changed(Table(spec=game.spec, revision=-1), game)
    # A game that a program starts is in nobody's library.
    server.store.add(table, [], client)
    return Seats(id=table.id, tokens=table.tokens)


@router.get("/{id}")
def read_game(server: Server, id: str) -> GameState:
    """A game's spec and steps. No token is needed, and none is shown."""
    return _state_of(server.store.find(id))


@router.post("/{id}/steps")
def play_step(server: Server, id: str, body: NewStep) -> GameState:
    """Play a step. The answer comes once it is on disk, and a repeat changes nothing."""

    def play(table: Table) -> Table:
        player = player_with(table, body.token)
        return changes.play(table, player, body.index, body.step, body.revision)

    return _state_of(server.store.change(id, play))
