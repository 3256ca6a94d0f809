"""The protocol's clock, which has main time and then Canadian overtime."""

import math
from dataclasses import dataclass
from typing import Self

# In main time, we guess how many turns are still to come from the number of legal steps.
_LEGAL_STEPS_PER_TURN_TO_COME = 4
_FEWEST_TURNS_TO_COME = 8
_MOST_TURNS_TO_COME = 40
# This much of each turn is left for the pipes, and for a machine that is busy.
_RESERVE_SECONDS = 0.1


@dataclass
class Clock:
    """One colour's clock. In each period of overtime, so many turns must be made in so long."""

    seconds: float = math.inf
    """What is left of the main time, or of the current period."""
    turns: int = 0
    """How many turns must still be made in the current period. In main time this is 0."""
    period_seconds: float = 0.0
    period_turns: int = 0

    @classmethod
    def from_settings(cls, main_seconds: float, period_seconds: float, period_turns: float) -> Self:
        """The clock that the command `time_settings` asks for."""
        if not period_turns:
            # By the protocol, a period with time but no turns means that there is no limit.
            return cls(math.inf if period_seconds else main_seconds)
        clock = cls(main_seconds, period_seconds=period_seconds, period_turns=int(period_turns))
        if not main_seconds:
            clock._start_period()
        return clock

    def _start_period(self) -> None:
        self.seconds = self.period_seconds
        self.turns = self.period_turns

    def allowance(self, legal_steps: int) -> float:
        """The most seconds that a turn may take, in a position with so many legal steps."""
        if self.turns:
            share = self.seconds / self.turns
        else:
            guess = legal_steps // _LEGAL_STEPS_PER_TURN_TO_COME
            turns_to_come = min(max(guess, _FEWEST_TURNS_TO_COME), _MOST_TURNS_TO_COME)
            share_in_overtime = self.period_seconds / max(self.period_turns, 1)
            share = self.seconds / turns_to_come + share_in_overtime
        return max(0.0, share - _RESERVE_SECONDS)

    def charge(self, seconds: float) -> None:
        """Count a turn that took so long. A controller need never tell us the time that is left."""
        self.seconds -= seconds
        main_time_ran_out = self.turns == 0 and self.seconds <= 0
        if main_time_ran_out and self.period_turns:
            # The rest of this turn was the first of overtime.
            self.seconds += self.period_seconds
            self.turns = self.period_turns
        if self.turns == 1:
            self._start_period()
        elif self.turns:
            self.turns -= 1
