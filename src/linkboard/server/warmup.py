"""Compiling a game's engine in another process, into the cache that this one then loads from.

Compiling in a thread would hold Numba's one lock, and so stall every other game meanwhile.
"""

import contextlib
import os
import sys
import threading

from linkboard import catalog
from linkboard.coach.puzzles import is_settled
from linkboard.core.errors import LinkboardError
from linkboard.engine.compiling import compile_engine
from linkboard.engine.players import random_choice
from linkboard.game.game import Game, ruleset_of, scene_of
from linkboard.server.children import Child
from linkboard.server.table import Start, replay
from linkboard.solver.prover import Prover

# Someone is waiting for the compile, but not with a clock running.
_NICENESS = 5


class Warmup:
    """At most one process for each game."""

    def __init__(self) -> None:
        self._processes: dict[str, Child] = {}
        self._lock = threading.Lock()

    def is_ready(self, name: str) -> bool:
        """Whether the compile is over. Asking starts it. If it failed, first use compiles again."""
        with self._lock:
            if name not in self._processes:
                self._processes[name] = Child(__name__, name)
            return not self._processes[name].is_running

    def close(self) -> None:
        """End any compile that is still running."""
        for process in self._processes.values():
            process.close()


def _compile_rules(name: str) -> None:
    """What a game between people calls: its rules, a takeback and its picture."""
    ruleset = ruleset_of(Game(name, setup={}))
    # An overlay may run no compiled code until there are stones on the board.
    spec, steps = ruleset.sample or (ruleset.spec, "")
    game = replay(spec, Start(), steps.split())
    scene_of(game, ruleset.picture.overlays.keys())
    for step in game.legal_moves()[:1]:
        game.play(step)
        game.undo()


def compile_every_games_rules() -> None:
    """In this process, before anyone's clock runs. A compile holds up every game for seconds."""
    for name in catalog.names():
        # Rules that fail say so to whoever plays them.
        with contextlib.suppress(LinkboardError):
            _compile_rules(name)


def _compile_all(name: str) -> None:
    """Everything that the server calls for a game, down to the slip of a low level."""
    game = Game(name, setup={})
    compile_engine(game)
    is_settled(game, 0)
    Prover(ruleset_of(game), 1 << 20)
    random_choice(game, 0)
    _compile_rules(name)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(_NICENESS)
    _compile_all(sys.argv[1])
