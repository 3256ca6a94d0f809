"""All the compiled code that a game can need, in stages, for `linkboard compile` and the server.

Code is compiled by calling it, so each stage makes one small use of everything that it covers. A
new entry point belongs in one of them. `tests/test_precompile.py` fails if it is left out.
"""

import enum
import functools
import importlib.util
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from linkboard import catalog
from linkboard.adapters.environments import BatchEnv
from linkboard.coach.compiling import compile_coach
from linkboard.engine.compiling import compile_engine
from linkboard.engine.engine import Engine
from linkboard.engine.players import bot_for
from linkboard.game.game import Game, game_with, ruleset_of, scene_of, states_of
from linkboard.game.playouts import playouts
from linkboard.learning.network import shapes_of
from linkboard.learning.training.replay import Replay
from linkboard.learning.training.selfplay import Job, play_games
from linkboard.learning.weights import Weights
from linkboard.native import cache
from linkboard.search.budget import MEMORY_MB_BOUNDS, Budget
from linkboard.solver.compiling import compile_solver

# About as much as one game's compiled code takes.
_ROOM_NEEDED_BYTES = 4 << 20


class Stage(enum.IntEnum):
    """The stages of a game, in the order in which a player comes to need them."""

    RULES = enum.auto()
    ENGINE = enum.auto()
    ENDGAME = enum.auto()
    COACH = enum.auto()
    SOLVER = enum.auto()
    TOOLS = enum.auto()
    TRAINING = enum.auto()

    @property
    def words(self) -> str:
        """What a notice calls it, such as `the rules`."""
        return f"the {self.name.lower()}"


def _compile_rules(start: Game) -> None:
    """What a game between people calls: a setup, steps, a takeback and the picture."""
    ruleset = ruleset_of(start)
    Game(start.spec, setup={})
    # An overlay may run no compiled code until there are stones on the board.
    spec, steps = ruleset.picture.sample or (start.spec, "")
    game = Game(spec)
    for step in steps.split():
        game.play(step)
    scene_of(game, ruleset.picture.overlays.keys())
    _ = game.key
    # The last step may be a word that opens another phase, which other code then judges.
    for step in game.legal_moves()[-1:]:
        game.play(step)
        scene_of(game, ruleset.picture.overlays.keys())
        game.undo()


def _compile_first_move(start: Game) -> None:
    """An engine compiles each of its searches on first use, so this leaves out the endgame's."""
    least_memory, _most = MEMORY_MB_BOUNDS
    engine = Engine(ruleset_of(start), memory_mb=least_memory, perfect=False, brief=True)
    engine.think(start, Budget(nodes=1))


def _compile_twin(start: Game) -> None:
    """`linkboard check` plays a game beside its uncompiled twin, which has another state type."""
    twin = ruleset_of(start).twin()
    if twin is None:
        return
    game_with(twin, setup={})
    game = game_with(twin)
    game.play(game.legal_moves()[0])
    _ = game.key, game.stones


def _compile_tools(start: Game) -> None:
    """The lab's baseline players, the learning environments, and what only one game has."""
    playouts(start, 1)
    bot_for("random", 0).choose(start)
    bot_for("uct:nodes=1", 0).choose(start)
    start.observation()
    BatchEnv(start.spec, 1)
    _compile_twin(start)
    name = ruleset_of(start).info.name
    if name == "tangle":
        from linkboard.catalog.tangle import labyrinth

        labyrinth.complete({}, nodes=1)
    if name == "mirador":
        from linkboard.catalog.mirador.census import sound_sets

        sound_sets(states_of(Game("mirador:size=9")), count=4)


def _blank_weights(start: Game) -> Weights:
    evaluation = ruleset_of(start).evaluation
    shapes = shapes_of(evaluation.features.row_count, evaluation.layers)
    tables = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    return Weights(evaluation.weights_name, tables, evaluation.features.blocks)


def _compile_training(start: Game) -> None:
    """Self-play, fitting, and play with trained weights in a game that ships none."""
    weights = _blank_weights(start)
    compile_engine(start, weights)
    replay = Replay(batch_size=2)
    # Until a network has learnt something, playouts teach it.
    for teacher in (None, weights):
        job = Job(start.spec, teacher, simulations=2, samples=1, seed=0)
        replay.add([play_games(job)], most=1)
    if len(replay) == 0:
        return
    batch = replay.draw(np.random.default_rng(0))
    if batch.graph_count and importlib.util.find_spec("torch"):
        from linkboard.learning.training.model import Learner

        Learner(weights.tables).step(batch, pace=1.0)


_COMPILERS: dict[Stage, Callable[[Game], None]] = {
    Stage.RULES: _compile_rules,
    Stage.ENGINE: _compile_first_move,
    Stage.ENDGAME: compile_engine,
    Stage.COACH: compile_coach,
    Stage.SOLVER: compile_solver,
    Stage.TOOLS: _compile_tools,
    Stage.TRAINING: _compile_training,
}


def compile_stage(spec: str, stage: Stage) -> None:
    """Compile one stage into the cache, or find that it is there. Any board of the game serves."""
    start = Game(spec)
    _COMPILERS[stage](start)
    cache.write(_note_name(ruleset_of(start).info.name, stage), b"")


@functools.cache
def _package_digest() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return cache.digest(*(path.read_bytes() for path in sources))


def _note_name(name: str, stage: Stage) -> str:
    return f"{name}-{stage.name.lower()}-{_package_digest()}.done"


def is_noted(name: str, stage: Stage) -> bool:
    """Whether a note in the cache says that this very source has been through a stage.

    This takes microseconds, where `compile_stage` takes seconds even if it finds everything. But
    it is only a hint: files may have been deleted since, or be for another processor.
    """
    return cache.read(_note_name(name, stage)) is not None


def family_of(name: str) -> str:
    """Games of one family share their compiled code, as all designers' games do.

    A family is named by the module of its state type.
    """
    return catalog.ruleset_type(name).state_type.__module__


def why_cache_is_unwritable() -> str | None:
    """The system's reason, if the cache cannot take a game's compiled code."""
    try:
        cache.cache_folder().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=cache.cache_folder()) as trial:
            trial.write(bytes(_ROOM_NEEDED_BYTES))
    except OSError as error:
        return error.strerror or str(error)
    return None
