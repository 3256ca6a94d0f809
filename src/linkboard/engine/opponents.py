"""Our own players, as opponents for a program."""

import random
import threading

from linkboard.catalog.ruleset import Ruleset
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.limits import whole_number
from linkboard.engine.players import Bot, bot_for
from linkboard.game.game import Game, ruleset_of, snapshot_of, status_of


class Opponent(Bot):
    """Unlike the player that it wraps, it serves any number of games, of any spec, in any order."""

    def __init__(self, name: str, seed: int | None) -> None:
        self.name = name
        self._seed = seed
        self._chance = random.Random(seed)
        self._player = bot_for(name, seed=0)
        self._ruleset: Ruleset | None = None
        self._lock = threading.Lock()

    def choose(self, game: Game) -> str:
        game = snapshot_of(game)
        if game.outcome:
            raise LinkboardError(f"the game is already over. {status_of(game)}")
        ruleset = ruleset_of(game)
        with self._lock:
            if self._ruleset not in (None, ruleset):
                self._player = bot_for(self.name, seed=0)
            self._ruleset = ruleset
            # One seed would give one reply to a position for ever, which a learner would memorise.
            self._player.seed = self._chance.getrandbits(63)
            return self._player.choose(game)

    def __reduce__(self) -> tuple[type["Opponent"], tuple[str, int | None]]:
        return Opponent, (self.name, self._seed)

    def __repr__(self) -> str:
        return f"bot({self.name!r})"


def bot(player: str, seed: int | None = None) -> Bot:
    """One of our players, named as on the command line: `level=3`, `nodes=500` or `random`.

    Its `choose(game)` gives a step. With a `seed`, the same calls give the same steps.
    """
    if not isinstance(player, str):
        raise LinkboardError(f'a player is named by text, such as "level=3", not {quoted(player)}')
    return Opponent(player, None if seed is None else whole_number("seed", seed))
