"""A user's `Bot` class as a player. It runs in `bot_host`, a process that can be stopped."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

from linkboard.adapters.plugins import files_as_json
from linkboard.adapters.program import Forfeit, OutsideBot
from linkboard.core.errors import LinkboardError
from linkboard.game.game import Game

# Imports, and perhaps a first compile, come before the bot's clock starts.
_STARTING_SECONDS = 120


class HostedBot(OutsideBot):
    """Each game gets a new instance of the class, with `random` and NumPy's generator seeded."""

    def __init__(
        self, path: Path, name: str, parameters: Mapping[str, object], seed: int, seconds: float
    ) -> None:
        if not path.is_file():
            raise LinkboardError(f"there is no file {path}")
        # With -P, no file in the current folder can take the place of a module that we import.
        command = (sys.executable, "-P", "-m", f"{__package__}.bot_host", str(path.resolve()), name)
        super().__init__(command, seconds, quiet=False)
        self._parameters = parameters
        self._seed = seed
        self._has_started = False

    def _ask(self, request: Mapping[str, object], deadline: float) -> dict[str, str]:
        self._program.send(json.dumps(request))
        answer: dict[str, str] = json.loads(self._program.receive(deadline))
        if "error" in answer:
            raise Forfeit(answer["error"])
        return answer

    def start(self, game: Game) -> None:
        """Have the host load the class, and make this game's instance."""
        request = {
            **game.__getstate__(),
            "seed": self._seed,
            "parameters": self._parameters,
            "plugins": files_as_json(),
        }
        self._ask(request, self._deadline(_STARTING_SECONDS))
        self._has_started = True

    def choose(self, game: Game) -> str:
        if not self._has_started:
            self.start(game)
        answer = self._ask({"steps": game.steps, "seconds": self._seconds}, self._deadline())
        return answer["step"]
