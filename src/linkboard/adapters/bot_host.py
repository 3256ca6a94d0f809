"""The process in which a user's `Bot` class runs: `python -m … FILE CLASS`.

Requests and answers are lines of JSON. What the bot prints goes to standard error.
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


def _load(path: Path, name: str) -> Any:
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_file_location(f"bot_{path.stem}", path)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    if not callable(getattr(getattr(module, name, None), "choose", None)):
        raise LookupError(f"{path.name} has no class {name} with a method choose(self, game)")
    return getattr(module, name)


def _describe(error: BaseException, path: Path) -> str:
    lines = [
        at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)
    ]
    place = f" at line {lines[-1]} of {path.name}" if lines else ""
    return f"{type(error).__name__}{place}: {error}"


def _read(requests: TextIO, waiting: queue.SimpleQueue[str]) -> None:
    """On a thread, so that even a bot that hangs ends when the match does."""
    for line in requests:
        waiting.put(line)
    os._exit(0)


def _private_pipes() -> tuple[TextIO, TextIO]:
    requests, answers = (os.fdopen(os.dup(fd), mode) for fd, mode in ((0, "r"), (1, "w")))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, answers  # type: ignore[return-value]


class _Host:
    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name
        self._kind: Any = None

    def answer(self, request: dict[str, Any]) -> dict[str, object]:
        """A request starts a game with a `seed`, or gives the `steps` and the `seconds`."""
        if "seed" in request:
            load_from_json(request["plugins"])
            self._kind = self._kind or _load(self._path, self._name)
            random.seed(request["seed"])
            np.random.seed(request["seed"] % 2**32)
            self._game = Game(request["spec"], **request["start"])
            self._game.legal_moves()
            self._bot = self._kind(**request["parameters"])
            return {}
        for step in request["steps"][len(self._game.steps) :]:
            self._game.play(step)
        return {"step": choose_within(self._bot, self._game, request["seconds"])[:200]}


def _serve(path: Path, name: str) -> None:
    requests, answers = _private_pipes()
    waiting: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_read, args=(requests, waiting), daemon=True).start()
    host = _Host(path, name)
    while True:
        try:
            answer = host.answer(json.loads(waiting.get()))
        except BaseException as error:
            answer = {"error": " ".join(_describe(error, path).split())[:300]}
        sys.stdout.flush()
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), sys.argv[2])
