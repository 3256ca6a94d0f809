"""Compiling a game's engine in another process, into the cache that this one then loads from.

Compiling in a thread would hold Numba's one lock, and so stall every other game meanwhile.
"""

import os
import subprocess
import sys
import threading

from linkboard.adapters.plugins import start_module
from linkboard.engine.analysis import compile_engine
from linkboard.engine.players import random_choice
from linkboard.engine.prover import Prover
from linkboard.engine.puzzles import is_settled
from linkboard.game.game import Game, ruleset_of, scene_of
from linkboard.server.table import Start, replay

# Someone is waiting for the compile, but not with a clock running.
_NICENESS = 5


class Warmup:
    """At most one process for each game."""

    def __init__(self) -> None:
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()

    def is_ready(self, name: str) -> bool:
        """Whether the compile is over. Asking starts it. If it failed, first use compiles again."""
        with self._lock:
            if name not in self._processes:
                self._processes[name] = start_module(__name__, name)
            return self._processes[name].poll() is not None

    def close(self) -> None:
        """End any compile that is still running."""
        for process in self._processes.values():
            process.kill()
            process.wait()


def _compile_all(name: str) -> None:
    """Everything that the server calls for a game, down to the slip of a low level."""
    game = Game(name, setup={})
    ruleset = ruleset_of(game)
    compile_engine(game)
    is_settled(game, 0)
    Prover(ruleset, 1 << 20)
    random_choice(game, 0)
    # An overlay may run no compiled code until there are stones on the board.
    spec, steps = ruleset.sample or (game.spec, "")
    scene_of(replay(spec, Start(), steps.split()), ruleset.overlays.keys())


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(_NICENESS)
    _compile_all(sys.argv[1])
