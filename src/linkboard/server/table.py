"""One game at the server: its players, clock and offers, as a value that is stored whole."""

import functools
import secrets
import time
from typing import Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from linkboard.core.spec import split_spec
from linkboard.core.view import Outcome
from linkboard.engine.levels import LEVELS
from linkboard.game.game import Game
from linkboard.records.record import Record, early_ending, record_of

Opponent: TypeAlias = Literal["engine", "screen", "friend"]
OfferKind: TypeAlias = Literal["draw", "takeback", "rematch"]


class Frozen(BaseModel):
    """A value. Nothing in it may be infinite, since JSON cannot say so."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Start(Frozen):
    """A setup position, or with neither field the game's own start."""

    setup: dict[str, list[str]] | None = None
    to_move: str | None = None


class EngineSeat(Frozen):
    """Which player the engine is, and how strong."""

    player: int = Field(ge=0, le=1)
    level: int = Field(ge=1, le=len(LEVELS))


class Invitation(Frozen):
    """The secret that takes a free seat."""

    player: int
    secret: str = Field(default_factory=lambda: secrets.token_urlsafe(12))


class Clock(Frozen):
    """Seconds. `left` stood so at the time `since`, which is None while the clock is stopped."""

    initial: float
    increment: float
    left: tuple[float, float]
    since: float | None = None

    def left_at(self, now: float, mover: int | None) -> tuple[float, float]:
        """Each player's time."""
        spent = 0.0 if self.since is None else max(0.0, now - self.since)
        first, second = (max(0.0, own - spent * (at == mover)) for at, own in enumerate(self.left))
        return first, second


class Offer(Frozen):
    """What a player has asked the other to agree to, and in which revision."""

    kind: OfferKind
    player: int
    revision: int


class Ending(Frozen):
    """A result that the board does not show."""

    player: int | None
    reason: str


def new_id() -> str:
    """An address that cannot be guessed."""
    return secrets.token_hex(8)


class Table(Frozen):
    """`revision` counts every change, and `rewound` is that of the latest takeback.

    `mover` and `status` repeat what the steps imply, so that lists need replay nothing.
    """

    id: str = Field(default_factory=new_id)
    spec: str
    start: Start = Start()
    steps: list[str] = []
    opponent: Opponent = "friend"
    names: list[str] = ["", ""]
    tokens: list[str] = Field(default_factory=lambda: [secrets.token_urlsafe(18) for _ in range(2)])
    engine: EngineSeat | None = None
    invitation: Invitation | None = None
    clock: Clock | None = None
    offer: Offer | None = None
    ending: Ending | None = None
    rematch: str | None = None
    mover: int | None = 0
    status: str = ""
    revision: int = 0
    rewound: int = 0
    created: float = Field(default_factory=time.time)
    updated: float = Field(default_factory=time.time)

    @property
    def game_name(self) -> str:
        """Such as `torus`."""
        return split_spec(self.spec)[0]

    def game(self) -> Game:
        """A new game with the steps played."""
        return replay(self.spec, self.start, self.steps)

    def outcome(self, game: Game) -> Outcome | None:
        """How it ended, on the board or off it."""
        return (
            early_ending(game, self.ending.player, self.ending.reason)
            if self.ending
            else game.outcome
        )

    def name_of(self, player: int) -> str:
        """What to call a player."""
        if self.engine and self.engine.player == player:
            return f"Engine, level {self.engine.level}"
        return self.names[player] or f"Player {player + 1}"

    def record(self) -> Record:
        """The game as a record."""
        game, date = self.game(), time.strftime("%Y-%m-%d", time.localtime(self.created))
        record = record_of(
            game, {"Date": date, "Player1": self.name_of(0), "Player2": self.name_of(1)}
        )
        record.ending = self.outcome(game) if self.ending else None
        return record


@functools.lru_cache(maxsize=256)
def _started(spec: str, start: str) -> Game:
    return Game(spec, **dict(Start.model_validate_json(start)))


def replay(spec: str, start: Start, steps: list[str]) -> Game:
    """The game after some steps. The spec must be complete."""
    game = _started(spec, start.model_dump_json()).copy()
    for step in steps:
        game.play(step)
    return game
