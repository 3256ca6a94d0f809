"""One game at the server: its players, clock and offers, as a value that is stored whole."""

import functools
import hashlib
import secrets
import time
from typing import Literal, Self, TypeAlias

from pydantic import Field

from linkboard.core.spec import split_spec
from linkboard.core.view import Outcome
from linkboard.engine.levels import LEVELS
from linkboard.game.game import Game, ruleset_of
from linkboard.records.record import Record, early_ending, record_of
from linkboard.server.clocks import Clock
from linkboard.server.frozen import Frozen

Opponent: TypeAlias = Literal["engine", "screen", "friend"]
OfferKind: TypeAlias = Literal["draw", "takeback", "rematch"]

# Anyone may be looking at an opening that two friends happen to have on the board.
_COMMON_STEPS = 3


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
    is_taken: bool = False


class Offer(Frozen):
    """What a player has asked the other to agree to, and in which revision."""

    kind: OfferKind
    player: int
    revision: int


class News(Frozen):
    """What a player has just done that the board does not show. The next change clears it."""

    kind: Literal["joined", "declined", "withdrew", "took back"]
    player: int
    offer: OfferKind | None = None


class Ending(Frozen):
    """A result that the board does not show."""

    player: int | None
    reason: str


def new_id() -> str:
    """An address that cannot be guessed."""
    return secrets.token_hex(8)


def new_token() -> str:
    """The secret that plays for one seat."""
    return secrets.token_urlsafe(18)


def position_key(game: Game) -> str:
    """The same for the same stones, whatever the order, the setup or the options that led there."""
    facts = ruleset_of(game).info.name, sorted(game.stones.items())
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


class Table(Frozen):
    """`revision` counts every change, and `rewound` is that of the latest takeback.

    `mover`, `status`, `deadline` and `position` repeat what the rest implies, so that the database
    can search by them.
    """

    id: str = Field(default_factory=new_id)
    spec: str
    start: Start = Start()
    steps: list[str] = Field(default_factory=list)
    opponent: Opponent = "friend"
    names: list[str] = Field(default_factory=lambda: ["", ""])
    tokens: list[str] = Field(default_factory=lambda: [new_token(), new_token()])
    engine: EngineSeat | None = None
    invitation: Invitation | None = None
    clock: Clock | None = None
    offer: Offer | None = None
    news: News | None = None
    ending: Ending | None = None
    rematch: str | None = None
    mover: int | None = 0
    status: str = ""
    deadline: float | None = None
    position: str | None = None
    revision: int = 0
    rewound: int = 0
    created: float = Field(default_factory=time.time)
    updated: float = Field(default_factory=time.time)

    @property
    def game_name(self) -> str:
        """Such as `torus`."""
        return split_spec(self.spec)[0]

    @property
    def is_waiting(self) -> bool:
        """Whether an invitation is out."""
        return self.invitation is not None and not self.invitation.is_taken

    @property
    def is_running_between_friends(self) -> bool:
        """Whether two people have a game in progress, or one is waiting for the other."""
        return self.opponent == "friend" and self.mover is not None

    def with_clock(self, clock: Clock | None) -> Self:
        """A copy with this clock, and its deadline."""
        return self.but(clock=clock, deadline=clock.deadline(self.mover) if clock else None)

    def position_of(self, game: Game) -> str:
        """The key of the position that the engine must now decline, if there is one."""
        is_own = max(len(game.steps), len(game.stones)) > _COMMON_STEPS
        return position_key(game) if is_own and self.is_running_between_friends else ""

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

    @property
    def shown_names(self) -> list[str]:
        """What to call each player."""
        names = [name or f"Player {number}" for number, name in enumerate(self.names, 1)]
        if self.engine:
            names[self.engine.player] = f"Engine, level {self.engine.level}"
        return names

    def record(self) -> Record:
        """The game as a record."""
        game, date = self.game(), time.strftime("%Y-%m-%d", time.localtime(self.created))
        first, second = self.shown_names
        record = record_of(game, {"Date": date, "Player1": first, "Player2": second})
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
