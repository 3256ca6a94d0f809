"""One game at the server: its players, clock and offers, as a value that is stored whole."""

import functools
import hashlib
import secrets
import time
from collections.abc import Mapping
from typing import Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from linkboard.core.spec import split_spec
from linkboard.core.view import Outcome
from linkboard.engine.levels import LEVELS
from linkboard.game.game import Game
from linkboard.records.record import Record, early_ending, record_of

DAY = 24 * 3600
# After a restart, a page needs a moment to find the server again.
_RECONNECTING_SECONDS = 10
# The engine still analyses a position this early, even if two friends have it on the board.
_COMMON_STEPS = 3
CALLED_OFF = "called off"
"""The reason of an ending that is no result at all."""

Opponent: TypeAlias = Literal["engine", "screen", "friend"]
OfferKind: TypeAlias = Literal["draw", "takeback", "rematch", "show"]


class Frozen(BaseModel):
    """A value. Nothing in it may be infinite, since JSON cannot say so."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    def but(self, **fields: object) -> Self:
        """A copy with some fields changed."""
        return self.model_copy(update=fields)


class Clock(Frozen):
    """Both players' time, in seconds.

    `left` is what each had at the time `since`, when the position arose. `since` is None while the
    clock is stopped. `earlier` is what `left` was before each of the latest steps. A clock that
    `is_per_move` gives its `initial` time afresh for every turn.
    """

    initial: float
    increment: float
    left: tuple[float, float]
    since: float | None = None
    is_per_move: bool = False
    earlier: list[tuple[float, float]] = Field(default_factory=list)

    def fresh(self) -> Self:
        """The same clock, before a game."""
        return self.but(left=(self.initial, self.initial), since=None, earlier=[])

    def left_at(self, now: float, mover: int | None) -> tuple[float, float]:
        """Each player's time."""
        left = list(self.left)
        if self.since is not None and mover is not None:
            left[mover] -= max(0.0, now - self.since)
        first, second = left
        return max(0.0, first), max(0.0, second)

    def deadline(self, mover: int | None) -> float | None:
        """When the mover's flag falls, if the clock is running."""
        if self.since is None or mover is None:
            return None
        return self.since + self.left[mover]

    def stopped(self, now: float, mover: int | None) -> Self:
        """The clock stopped, with the mover charged up to now."""
        return self.but(left=self.left_at(now, mover), since=None)

    def after_step(self, now: float, mover: int, *, ends_turn: bool) -> Self:
        """The clock stopped, with what a finished turn earns. An untimed turn earns nothing."""
        left = list(self.left_at(now, mover))
        if ends_turn and self.since is not None:
            left[mover] = self.initial if self.is_per_move else left[mover] + self.increment
        return self.but(left=tuple(left), since=None, earlier=[*self.earlier, self.left])

    def taken_back(self, steps: int, undone_movers: list[int]) -> Self:
        """The clock stopped, as it stood some steps ago.

        Database revision 1 kept no earlier times, so its games can only give back the increments.
        For that, `undone_movers` says who made each of the timed turns that are taken back.
        """
        if steps <= len(self.earlier):
            return self.but(left=self.earlier[-steps], since=None, earlier=self.earlier[:-steps])
        left = []
        for player, seconds in enumerate(self.left):
            earned = self.increment * undone_movers.count(player)
            # Giving that back must not take a player's last second.
            least = min(seconds, 1.0)
            left.append(max(least, seconds - earned))
        return self.but(left=tuple(left), since=None, earlier=[])

    def after_outage(self, began: float, now: float, mover: int) -> Self:
        """Nobody is charged for the time that the server was down.

        A flag that was due before it went down stays due.
        """
        if self.since is None or began >= self.since + self.left[mover]:
            return self
        charged = max(0.0, began - self.since - _RECONNECTING_SECONDS)
        return self.but(since=now - charged)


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

    kind: Literal["joined", "declined", "withdrew", "took back", "called off", "deleted"]
    player: int
    offer: OfferKind | None = None


class Ending(Frozen):
    """A result that the board does not show."""

    player: int | None
    reason: str


def new_id() -> str:
    """An id for a table, which cannot be guessed."""
    return secrets.token_hex(8)


def new_token() -> str:
    """The secret that plays for one seat."""
    return secrets.token_urlsafe(18)


def position_key(name: str, stones: Mapping[str, str]) -> str:
    """The same for the same stones, whatever the order, the setup or the options that led there."""
    return hashlib.sha256(repr((name, sorted(stones.items()))).encode()).hexdigest()[:32]


class Table(Frozen):
    """One game at the server.

    `revision` counts every change, and `rewound` is the revision of the latest takeback.
    `mover`, `status`, `deadline` and `position` repeat what the rest implies, so that the database
    can search by them.

    A table that is `listed` is on the start page: as a post while its invitation is out, and later
    as a game to watch. One that the server's owner has `barred` cannot be listed again.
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
    listing: Literal["listed", "barred"] | None = None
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
        name, _options = split_spec(self.spec)
        return name

    @property
    def is_waiting(self) -> bool:
        """Whether an invitation is out."""
        return self.invitation is not None and not self.invitation.is_taken

    @property
    def is_running_between_friends(self) -> bool:
        """Whether two people have a game in progress, or one is waiting for the other."""
        return self.opponent == "friend" and self.mover is not None

    @property
    def is_posted(self) -> bool:
        """Whether anyone may take the free seat."""
        return self.is_waiting and self.listing == "listed"

    @property
    def is_called_off(self) -> bool:
        """Whether it ended before it had begun, with no result."""
        return self.ending is not None and self.ending.reason == CALLED_OFF

    @property
    def recorded_ending(self) -> Ending | None:
        """The ending as a record has it. A game that was called off is recorded as unfinished."""
        return None if self.is_called_off else self.ending

    def offer_to(self, player: int) -> Offer | None:
        """The offer that a player has yet to answer, if any."""
        return self.offer if self.offer and self.offer.player != player else None

    def with_clock(self, clock: Clock | None) -> Self:
        """A copy with this clock, and its deadline."""
        return self.but(clock=clock, deadline=clock.deadline(self.mover) if clock else None)

    def position_of(self, game: Game) -> str:
        """The key of the position that the engine must now decline, if there is one."""
        is_past_the_opening = max(len(game.steps), len(game.stones)) > _COMMON_STEPS
        if not (is_past_the_opening and self.is_running_between_friends):
            return ""
        return position_key(self.game_name, game.stones)

    def game(self) -> Game:
        """A new game with the steps played."""
        return replay(self.spec, self.start, self.steps)

    def outcome(self, game: Game) -> Outcome | None:
        """How it ended, on the board or off it."""
        if self.is_called_off:
            return Outcome(None, None, CALLED_OFF)
        if self.ending:
            return early_ending(game, self.ending.player, self.ending.reason)
        return game.outcome

    @property
    def known_names(self) -> list[str]:
        """Each player's name, which is empty if they gave none."""
        names = [name or "" for name in self.names]
        if self.engine:
            names[self.engine.player] = f"Engine, level {self.engine.level}"
        return names

    @property
    def shown_names(self) -> list[str]:
        """What to call each player away from the board, where their colour is not at hand."""
        return [name or "Anonymous" for name in self.known_names]

    @property
    def tags(self) -> dict[str, str]:
        """What a record says of the game, beyond its steps and result."""
        date = time.strftime("%Y-%m-%d", time.localtime(self.created))
        names = {f"Player{seat}": name for seat, name in enumerate(self.known_names, 1) if name}
        return {"Date": date, **names}

    def record(self) -> Record:
        """The game as a record."""
        game = self.game()
        record = record_of(game, self.tags)
        record.ending = self.outcome(game) if self.recorded_ending else None
        return record


@functools.lru_cache(maxsize=256)
def _started(spec: str, start_as_json: str) -> Game:
    start = Start.model_validate_json(start_as_json)
    return Game(spec, setup=start.setup, to_move=start.to_move)


def replay(spec: str, start: Start, steps: list[str]) -> Game:
    """The game after some steps. The spec must be complete."""
    game = _started(spec, start.model_dump_json()).copy()
    for step in steps:
        game.play(step)
    return game
