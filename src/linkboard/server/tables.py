"""Who may change a stored game, and how."""

import os
import secrets
import threading

from fastapi import HTTPException

from linkboard.compiled.chance import seed_from
from linkboard.engine.players import Effort, SearchBot
from linkboard.game.game import Game
from linkboard.game.takeback import take_back
from linkboard.server.schemas import NewGame, NewStep, Request
from linkboard.server.store import Store, StoredGame

_MOVED_ON = "the game has moved on since this request was made"


def replay(stored: StoredGame, length: int | None = None) -> Game:
    """The game after its first `length` steps, or after all."""
    game = Game(stored.spec)
    for step in stored.steps[:length]:
        game.play(step)
    return game


def _seats(stored: StoredGame, tokens: list[str]) -> set[int]:
    offered = [token.encode(errors="replace") for token in tokens]
    held = {
        player
        for player, token in enumerate(stored.tokens)
        if any(secrets.compare_digest(token.encode(), other) for other in offered)
    }
    if not held:
        raise HTTPException(403, "that token has no seat in this game")
    return held


def _repeats(stored: StoredGame, request: NewStep, seats: set[int]) -> bool:
    """Whether this very step, by this very player, is already in the game."""
    if stored.steps[request.index : request.index + 1] != [request.step.strip().lower()]:
        return False
    if replay(stored, request.index).player_to_move not in seats:
        raise HTTPException(403, "that step was the other player's")
    return True


class Tables:
    """Every change goes to the store before it is answered."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._engine_slots = threading.BoundedSemaphore(os.cpu_count() or 1)

    def create(self, request: NewGame) -> StoredGame:
        """Start a game."""
        seat = (request.engine.player, request.engine.level) if request.engine else (None, None)
        stored = StoredGame(Game(request.game).spec, *seat)
        self._store.add(stored)
        return stored

    def find(self, game_id: str) -> StoredGame:
        """A game that exists."""
        stored = self._store.find(game_id)
        if stored is None:
            raise HTTPException(404, "there is no game with that id")
        return stored

    def _commit(self, stored: StoredGame, game: Game) -> StoredGame:
        changed = self._store.replace_steps(stored, game.steps)
        if changed is None:
            raise HTTPException(409, _MOVED_ON)
        return changed

    def step(self, game_id: str, request: NewStep) -> StoredGame:
        """Play a step. The same request again, even at the same moment, changes nothing."""
        while True:
            stored = self.find(game_id)
            seats = _seats(stored, [request.token])
            if _repeats(stored, request, seats):
                return stored
            if request.index != len(stored.steps) or request.revision not in (
                None,
                stored.revision,
            ):
                raise HTTPException(409, _MOVED_ON)
            game = replay(stored)
            if game.outcome is None and game.player_to_move not in seats:
                raise HTTPException(403, "it is the other player's turn")
            game.play(request.step)
            if changed := self._store.replace_steps(stored, game.steps):
                return changed

    def _current(self, game_id: str, request: Request) -> tuple[StoredGame, set[int]]:
        stored = self.find(game_id)
        seats = _seats(stored, request.tokens)
        if request.revision != stored.revision:
            raise HTTPException(409, _MOVED_ON)
        return stored, seats

    def undo(self, game_id: str, request: Request) -> StoredGame:
        """Take back the asker's turn against the engine, or with both tokens the last turn."""
        stored, seats = self._current(game_id, request)
        if stored.engine_player is None and len(seats) < 2:
            raise HTTPException(403, "taking back a move needs both players' tokens")
        game = replay(stored)
        take_back(game, None if stored.engine_player is None else 1 - stored.engine_player)
        return self._commit(stored, game)

    def engine_step(self, game_id: str, request: Request) -> StoredGame:
        """Let the engine take one step."""
        stored, _ = self._current(game_id, request)
        game = replay(stored)
        if game.outcome or game.player_to_move != stored.engine_player:
            raise HTTPException(409, "it is not the engine's turn")
        bot = SearchBot(Effort(level=stored.engine_level), seed_from(stored.id, stored.revision))
        with self._engine_slots:
            game.play(bot.choose(game))
        return self._commit(stored, game)
