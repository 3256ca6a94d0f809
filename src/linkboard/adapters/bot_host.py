"""The process in which a user's `Bot` class runs: `python -m … FILE CLASS`.

`hosted_bot` starts it and sends it requests. Each request and each answer is one line of JSON.
A request with a `seed` starts a game. Any other gives the `steps` so far and the `seconds` allowed,
and is answered with a `step`. If anything fails, the answer has an `error`.
"""

import importlib.util
import json
import os
import queue
import random
import sys
import threading
import traceback
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from linkboard.adapters.plugins import load_from_json
from linkboard.engine.players import choose_within
from linkboard.game.game import Game

_STDIN = 0
_STDOUT = 1
_STDERR = 2
_LONGEST_STEP = 200
_LONGEST_ERROR = 300
_NUMPY_SEEDS = 2**32


def _load_class(path: Path, name: str) -> Any:
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_file_location(f"bot_{path.stem}", path)
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    bot_class = getattr(module, name, None)
    if not callable(getattr(bot_class, "choose", None)):
        raise LookupError(f"{path.name} has no class {name} with a method choose(self, game)")
    return bot_class


def _describe(error: BaseException, path: Path) -> str:
    """An error as one short line, which names the last line of the bot's file that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    own_lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    place = f" at line {own_lines[-1]} of {path.name}" if own_lines else ""
    text = f"{type(error).__name__}{place}: {error}"
    return " ".join(text.split())[:_LONGEST_ERROR]


def _read_until_closed(requests: TextIO, waiting: queue.SimpleQueue[str]) -> None:
    """This runs on a thread, so that even a bot that hangs ends when the match closes the pipe."""
    for line in requests:
        waiting.put(line)
    os._exit(0)


def _take_over_pipes() -> tuple[TextIO, TextIO]:
    """Take standard input and output for ourselves. What the bot prints goes to standard error."""
    requests = os.fdopen(os.dup(_STDIN), "r")
    answers = os.fdopen(os.dup(_STDOUT), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
    os.dup2(_STDERR, _STDOUT)
    return requests, answers


class _Host:
    def __init__(self, path: Path, class_name: str) -> None:
        self._path = path
        self._class_name = class_name
        self._bot_class: Any = None

    def answer(self, request: dict[str, Any]) -> dict[str, object]:
        """Carry out one request."""
        if "seed" in request:
            self._start_game(request)
            return {}
        for step in request["steps"][len(self._game.steps) :]:
            self._game.play(step)
        chosen = choose_within(self._bot, self._game, request["seconds"])
        return {"step": chosen[:_LONGEST_STEP]}

    def _start_game(self, request: dict[str, Any]) -> None:
        load_from_json(request["plugins"])
        if self._bot_class is None:
            self._bot_class = _load_class(self._path, self._class_name)
        random.seed(request["seed"])
        np.random.seed(request["seed"] % _NUMPY_SEEDS)
        self._game = Game(request["spec"], **request["start"])
        # This loads or compiles the game's rules now, before the bot's clock starts.
        trial = self._game.copy()
        trial.play(trial.legal_moves()[0])
        trial.undo()
        _ = trial.key, trial.stones
        self._bot = self._bot_class(**request["parameters"])


def _serve(path: Path, class_name: str) -> None:
    requests, answers = _take_over_pipes()
    waiting: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_read_until_closed, args=(requests, waiting), daemon=True).start()
    host = _Host(path, class_name)
    while True:
        try:
            answer = host.answer(json.loads(waiting.get()))
        except BaseException as error:
            answer = {"error": _describe(error, path)}
        sys.stdout.flush()
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), sys.argv[2])
