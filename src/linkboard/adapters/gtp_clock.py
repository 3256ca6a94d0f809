"""GTP's clock: main time, and then periods of so many seconds for so many turns."""

import math
from dataclasses import dataclass

_FEWEST_TURNS_TO_COME, _MOST_TURNS_TO_COME = 8, 40
# For the pipes, and for a machine that is busy.
_RESERVE_SECONDS = 0.1


@dataclass
class Clock:
    """One colour's. `turns` must be made in `seconds`; in main time it is 0."""

    seconds: float = math.inf
    turns: int = 0
    period_seconds: float = 0.0
    period_turns: int = 0

    def allowance(self, choices: int) -> float:
        """The most that a turn may take, in a position with so many legal steps."""
        if self.turns:
            share = self.seconds / self.turns
        else:
            to_come = min(max(choices // 4, _FEWEST_TURNS_TO_COME), _MOST_TURNS_TO_COME)
            share = self.seconds / to_come + self.period_seconds / max(self.period_turns, 1)
        return max(0.0, share - _RESERVE_SECONDS)

    def charge(self, seconds: float) -> None:
        """Keep the time ourselves, since a controller need never send `time_left`."""
        self.seconds -= seconds
        if not self.turns and self.period_turns and self.seconds <= 0:
            self.seconds, self.turns = self.seconds + self.period_seconds, self.period_turns
        if self.turns == 1:
            self.seconds, self.turns = self.period_seconds, self.period_turns
        elif self.turns:
            self.turns -= 1
