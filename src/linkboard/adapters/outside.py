"""What players in other processes share: a process that serves one game after another."""

import time
from collections import defaultdict

from linkboard.adapters.program import Program
from linkboard.engine.players import Bot

_idle: defaultdict[tuple[str, ...], list[Program]] = defaultdict(list)


class OutsideBot(Bot):
    """One game's use of a program, which has `seconds` for each answer."""

    def __init__(self, command: tuple[str, ...], seconds: float, quiet: bool) -> None:
        self._command, self._seconds = command, seconds
        waiting = _idle[command]
        while waiting and not waiting[-1].is_running:
            waiting.pop().stop()
        self._is_reused = bool(waiting)
        self._program = waiting.pop() if waiting else Program(command, quiet)

    def _deadline(self, at_least: float = 0.0) -> float:
        return time.monotonic() + max(self._seconds, at_least)

    def release(self, healthy: bool) -> None:
        """Keep the process for the next game, unless it has failed in this one."""
        if healthy:
            _idle[self._command].append(self._program)
        else:
            self._program.stop()
