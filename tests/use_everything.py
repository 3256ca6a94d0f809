"""Compiles a game's stages, uses the game in every way, and prints the entry points that this adds.

`python -m tests.use_everything GAME FOLDER`. It needs a fresh process, since an entry point is
asked for only once in each. It does not matter what the cache already holds.
"""

import contextlib
import importlib.util
import json
import sys
from pathlib import Path
from unittest import mock

import linkboard as lb
from linkboard import catalog
from linkboard.catalog.exercises import lessons_of, puzzles_of
from linkboard.cli.plugins import spec_from
from linkboard.native.numba_setup.dispatchers import Entry
from linkboard.precompile import Stage, compile_stage
from tests.app.tables import Table, connect
from tests.support import here, played, random_game

ONE_WORKER = ("--workers", 1)


def run(*arguments):
    done = here(*arguments)
    assert done.returncode == 0, (arguments, done.stderr)


def use_commands(name, finished, folder):
    spec = finished.spec
    late = " ".join(finished.steps[:-1])
    record = folder / "game.lbr"
    lb.write_record(finished, record)
    overlays = [f"--overlay={key}" for key in catalog.ruleset_for(spec).picture.overlays]
    run("show", record, "-o", folder / "game.svg", *overlays)
    run("analyze", spec, "--nodes", 200)
    run("analyze", spec, "--moves", late, "--seconds", 0.1, "--threads", 2)
    run("review", record, "--nodes", 20)
    run("solve", spec, "--moves", " ".join(finished.steps[:5]), "--seconds", 1)
    run("solve", spec, "--moves", late, "--out", folder / "proof", *ONE_WORKER)
    run("verify", folder / "proof", *ONE_WORKER)
    run("match", spec, "level=1", "uct:nodes=5", "random", "--games", 2, *ONE_WORKER)
    if catalog.ruleset_for(spec).twin():
        run("check", spec)
    if name == "tangle":
        run("labyrinth", "--groups", 3)


def use_training(spec, folder):
    run("train", spec, "--minutes", 0.01, "--games", 2, "--out", folder, *ONE_WORKER)
    run("analyze", spec, "--nodes", 20, "--weights", folder)


def use_library(finished):
    game = played(finished.spec, finished.steps[:4])
    game.observation()
    game.action_mask()
    lb.playouts(game, 2)
    lb.bot("level=6").choose(played(finished.spec, finished.steps[:-1]))
    lb.Game(game.spec, setup={})
    environment = lb.BatchEnv(game.spec, 2)
    environment.step(environment.reset().masks.argmax(axis=1))


def use_app(name, finished, client):
    def post(path, **body):
        client.post(f"/api/app/{path}", json=body).raise_for_status()

    overlays = list(catalog.ruleset_for(finished.spec).picture.overlays)
    for count in (0, len(finished.steps) // 2, len(finished.steps)):
        post("position", game=finished.spec, steps=finished.steps[:count], overlays=overlays)
        post("threat", game=finished.spec, steps=finished.steps[:count])
    assert (
        Table(client, finished.spec, opponent="engine", player=1, level=1).ask("engine", 1) == 204
    )
    assert Table(client, finished.spec, opponent="engine").ask("hint", 0) == 200
    for number in range(len(lessons_of(name))):
        client.post(f"/api/app/catalog/{name}/lessons/{number}", json={"steps": []})
    if puzzles_of(name):
        post(f"catalog/{name}/puzzles/0", steps=[])
    if name == "tangle":
        puzzle = client.get("/api/app/labyrinth/puzzle?lifted=5&seed=1").json()
        post("labyrinth/hint", fixed=puzzle["fixed"], lifted=5, seed=1)


@contextlib.contextmanager
def entry_points_asked_for():
    asked = []
    original = Entry.compile

    def note(entry, signature):
        asked.append(f"{entry.__module__}.{entry.__name__}")
        return original(entry, signature)

    with mock.patch.object(Entry, "compile", note):
        yield asked


def main(game, folder):
    spec = spec_from(game)
    name = catalog.read_spec(spec)[0].info.name
    for stage in Stage:
        compile_stage(name, stage)
    with entry_points_asked_for() as asked:
        finished = random_game(spec, seed=1)
        use_commands(name, finished, folder)
        use_library(finished)
        # Training takes a while, so just two games stand for the rest.
        if name in ("hex", "y") and importlib.util.find_spec("torch"):
            use_training(finished.spec, folder / "weights")
        with connect(folder) as client:
            use_app(name, finished, client)
    print(json.dumps(asked))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
