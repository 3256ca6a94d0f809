"""A game's clock, as a value."""

from typing import Self

from pydantic import Field

from linkboard.server.frozen import Frozen

DAY = 24 * 3600
# After a restart, a page needs a moment to find the server again.
_RECONNECTING_SECONDS = 10


class Clock(Frozen):
    """Seconds. `left` is how they stood when the position arose, at the time `since`.

    `since` is None while the clock is stopped. `earlier` is what `left` was before each of the
    latest steps. A clock that `is_per_move` gives its `initial` time afresh for every turn.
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
        spent = 0.0 if self.since is None else max(0.0, now - self.since)
        first, second = (max(0.0, own - spent * (at == mover)) for at, own in enumerate(self.left))
        return first, second

    def deadline(self, mover: int | None) -> float | None:
        """When the mover's flag falls, if the clock is running."""
        return None if self.since is None or mover is None else self.since + self.left[mover]

    def stopped(self, now: float, mover: int | None) -> Self:
        """With the mover charged up to now."""
        return self.but(left=self.left_at(now, mover), since=None)

    def after_step(self, now: float, mover: int, ends_turn: bool) -> Self:
        """Stopped, with what a finished turn earns. A free turn earns nothing."""
        left = list(self.left_at(now, mover))
        if ends_turn and self.since is not None:
            left[mover] = self.initial if self.is_per_move else left[mover] + self.increment
        return self.but(left=tuple(left), since=None, earlier=[*self.earlier, self.left])

    def taken_back(self, steps: int, turn_makers: list[int]) -> Self:
        """Stopped, as it stood some steps ago. `turn_makers` made the timed turns that go.

        Database revision 1 kept no earlier times, so its games can only return the increments.
        """
        if steps <= len(self.earlier):
            return self.but(left=self.earlier[-steps], since=None, earlier=self.earlier[:-steps])
        earned = (self.increment * turn_makers.count(player) for player in (0, 1))
        left = tuple(
            max(min(own, 1.0), own - more) for own, more in zip(self.left, earned, strict=True)
        )
        return self.but(left=left, since=None, earlier=[])

    def after_outage(self, began: float, now: float, mover: int) -> Self:
        """Nobody is charged for the time that the server was down, unless they have days.

        A flag that was due before it went down stays due.
        """
        if self.since is None or self.is_per_move or began >= self.since + self.left[mover]:
            return self
        return self.but(since=now - max(0.0, began - self.since - _RECONNECTING_SECONDS))
