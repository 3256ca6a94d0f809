import contextlib
import io
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import pytest

import linkboard as lb
from linkboard.cli.main import main

ROOT = Path(__file__).parent.parent
NAMES = [info.name for info in lb.games()]
ANNOTATED_TEXT = "e4 t5 v22 s22 s17 v17 x20 u12 u25 z16 z22 p16 o21 j15 f16 c16 m15 k19"
ANNOTATED = ANNOTATED_TEXT.split()
HOLED = "..34/32223/32.223/4221.24/322223/.2223/43.."
"""A layout with two holes, a ragged outline and 30 cells."""
EFFORT = int(os.environ.get("LINKBOARD_STRESS", 1))
NOT_INSTALLED = "this test needs"
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends SIGKILL")


def on(spec, *values, label=None):
    """A test's parameters, named after their game."""
    return pytest.param(spec, *values, id=label or spec[:60])


def every_game(test):
    return pytest.mark.parametrize("name", NAMES)(test)


def cases(kind, name):
    lines = (ROOT / "tests" / "cases" / kind / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def played(spec, steps="", **start):
    game = lb.Game(spec, **start)
    for step in steps.split() if isinstance(steps, str) else steps:
        game.play(step)
    return game


def varied_step(game, rng):
    """A random step that favours the rare words, but does not rush to declare."""
    legal = sorted(game.legal_moves())
    words = [step for step in legal if step in ("swap", "take", "end")]
    quiet = [step for step in legal if not step.endswith("declare")]
    if words and rng.random() < (0.5 if "swap" in words else 0.15):
        return rng.choice(words)
    return rng.choice(quiet if rng.random() < 0.96 else legal)


def random_game(spec, seed, length=10**6):
    game, rng = lb.Game(f"tangle:seed={seed}" if spec == "tangle" else spec), random.Random(seed)
    while game.outcome is None and len(game.steps) < length:
        game.play(varied_step(game, rng))
    return game


def python(*arguments, typed="", cwd=None, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        timeout=900,
    )


def command(*arguments, **options):
    return python("-m", "linkboard", *arguments, **options)


def here(*arguments):
    """Like `command`, but in this process, which saves the seconds that a new one takes to load."""
    line, out, errors = ["linkboard", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", line),
        mock.patch.object(sys, "stdin", io.StringIO()),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(errors),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    return subprocess.CompletedProcess(
        line, ending.value.code or 0, out.getvalue(), errors.getvalue()
    )


def start(*arguments, **options):
    line = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.Popen(line, stdout=subprocess.PIPE, text=True, **options)


def wait_for_games(run, folder, count):
    journal = folder / "games.jsonl"
    while not (journal.exists() and journal.read_bytes().count(b"\n") >= count):
        assert run.poll() is None
        time.sleep(0.01)
