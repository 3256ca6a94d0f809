"""Players: anything that picks a step, and the text that names one."""

import math
import random
import re
import threading
import time
from abc import ABC, abstractmethod
from dataclasses import astuple, dataclass, replace

from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.files import typed_path
from linkboard.core.limits import duration, whole_number
from linkboard.core.tuning import Tuning
from linkboard.engine.bidding import is_bidding
from linkboard.engine.compiling import compile_engine
from linkboard.engine.engine import Engine, made_sensible
from linkboard.engine.findings import Analysis
from linkboard.engine.levels import LEVELS, TOP_LEVEL, level_for
from linkboard.engine.one_ply import random_step
from linkboard.engine.tree_search import TreeSearch
from linkboard.game.game import Game, phase_of, ruleset_of, states_of
from linkboard.learning.weights import Weights, read_weights
from linkboard.native.chance import seed_from
from linkboard.native.rule_hooks import StepList
from linkboard.native.structs import allocate
from linkboard.search.budget import (
    DEFAULT_MEMORY_MB,
    MAX_NODES,
    MAX_SECONDS,
    BudgetTracker,
    budget_of,
)

FORMS = (
    "random, level=1 to level=6, nodes=N, seconds=S, uct:nodes=N or uct:seconds=S. "
    "Your own weights go after a comma, as in seconds=0.1,weights=DIR"
)
ENGINE = 3
"""Raise it with any change to the search or the levels that changes how games go."""
_BIDDING_FACTOR, _ENOUGH_TO_BID = 10, 15_000
_PLAYOUTS_A_NODE = 10
_SPARE_SECONDS = 0.1
# No attribute of a user's class can have this name.
_DEADLINE = "linkboard deadline"


class Bot(ABC):
    """A player. `choose` is called once for each step, so several times in some turns."""

    @abstractmethod
    def choose(self, game: Game) -> str:
        """A legal step in an unfinished game."""

    def time_left(self) -> float:
        """The seconds that a match still allows for this step. Outside a match it is infinite."""
        return max(0.0, float(vars(self).get(_DEADLINE, math.inf)) - time.monotonic())


def choose_within(bot: Bot, game: Game, seconds: float) -> str:
    """Ask a user's bot for a step. Its time runs out a little early, for the answer to arrive."""
    own = vars(bot) if isinstance(bot, Bot) else {}
    own[_DEADLINE] = time.monotonic() + seconds - min(seconds / 2, _SPARE_SECONDS + seconds / 50)
    try:
        step = bot.choose(game.copy())
    finally:
        del own[_DEADLINE]
    if not isinstance(step, str):
        raise TypeError(f"choose returns a step as text, not {step!r}")
    return step


class SeededBot(Bot):
    """One of our own players. All its chance comes from the position and the `seed`."""

    seed: int


def random_choice(game: Game, seed: int) -> str:
    """A step drawn as `playouts` draws it."""
    states = states_of(game)
    states[0].seed = seed_from("random", seed, game.key)
    return ruleset_of(game).notation.names_of([random_step(states, allocate(StepList))])[0]


class RandomBot(SeededBot):
    """Plays as `playouts` does."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def choose(self, game: Game) -> str:
        return random_choice(game, self.seed)


@dataclass(frozen=True)
class Effort:
    """How hard to search for each step. The search stops at the first limit that it meets."""

    level: int | None = None
    nodes: int | None = None
    seconds: float | None = None


class Searcher(SeededBot):
    """A player that searches. Its `effort` may be changed between steps."""

    effort: Effort


class PlainBot(Searcher):
    """Textbook UCT with random playouts: the baseline."""

    def __init__(self, effort: Effort, seed: int) -> None:
        self.effort, self.seed = effort, seed
        self._search: TreeSearch | None = None

    def choose(self, game: Game) -> str:
        ruleset, effort = ruleset_of(game), self.effort
        if self._search is None:
            memory = DEFAULT_MEMORY_MB << 20
            self._search = TreeSearch(
                ruleset, 1, memory, ruleset.evaluation.evaluator, plain=True, brief=True
            )
        tracker = BudgetTracker(budget_of(effort.seconds, effort.nodes))
        return self._search.search(states_of(game), tracker, seed_from(self.seed, game.key)).best


class SearchBot(Searcher):
    """The engine. It serves one game, and keeps what it has searched from step to step."""

    def __init__(
        self,
        effort: Effort,
        seed: int,
        memory_mb: int = DEFAULT_MEMORY_MB,
        weights: Weights | None = None,
    ) -> None:
        self._memory_mb, self.weights = memory_mb, weights
        self.cancel = threading.Event()
        self.latest: Analysis | None = None
        """The search behind the last step, if it took one."""
        self.varied = False
        """Set it before the first step of a game that is one of a sample."""
        self.effort, self.seed = effort, seed
        self._engine: Engine | None = None

    def choose(self, game: Game) -> str:
        legal, level = game.legal_moves(), self.effort.level
        self.latest, seed = None, seed_from(self.seed, game.key)
        if len(legal) == 1:
            return legal[0]
        if level and self._slips(game, level, seed):
            choices = level_for(level, self._tuning(game)).choices
            step = random.Random(~seed).choice(
                self._engine_for(game).plausible_steps(game, choices, seed)
            )
            return made_sensible(game, step, defends=level > 1)
        self.latest = self._think(game, seed)
        return self.latest.best

    def engine_name(self, game: Game) -> str:
        """Which engine this is, and which weights it plays a game with."""
        weights = ruleset_of(game).evaluation.judging_weights(self.weights)
        return f"engine {ENGINE}" + (f", weights {weights.name}" if weights else "")

    def _tuning(self, game: Game) -> Tuning:
        """The levels of a game that ships no weights count playouts, which cost far less."""
        ruleset = ruleset_of(game)
        if ruleset.evaluation.weights or not (self.weights and self.weights.tables):
            return ruleset.tuning
        return replace(ruleset.tuning, node_scale=ruleset.tuning.node_scale / _PLAYOUTS_A_NODE)

    def _slips(self, game: Game, level: int, seed: int) -> bool:
        if phase_of(game).is_settled or is_bidding(game):
            return False
        return random.Random(seed).random() < level_for(level, self._tuning(game)).slips

    def _engine_for(self, game: Game) -> Engine:
        if self._engine is None:
            ruleset, perfect = ruleset_of(game), self.effort.level in (None, TOP_LEVEL)
            compile_engine(game, self.weights, perfect)
            self._engine = Engine(
                ruleset, 1, self._memory_mb, perfect, True, self.weights, varied=self.varied
            )
        return self._engine

    def _think(self, game: Game, seed: int) -> Analysis:
        engine, (level, nodes, seconds) = self._engine_for(game), astuple(self.effort)
        tuning = self._tuning(game)
        if level:
            nodes = level_for(level, tuning).nodes
            if is_bidding(game):
                # Each offer needs a search of its own, and a bad one throws the game away.
                nodes = max(
                    nodes,
                    min(_BIDDING_FACTOR * nodes, math.ceil(_ENOUGH_TO_BID * tuning.node_scale)),
                )
        return engine.think(game, replace(budget_of(seconds, nodes), cancel=self.cancel), seed)


def _effort(name: str, value: str) -> Effort:
    number = float(value) if name == "seconds" or "." in value else int(value)
    if name == "level":
        return Effort(level=whole_number(name, number, 1, len(LEVELS)))
    if name == "nodes":
        return Effort(nodes=whole_number(name, number, 1, MAX_NODES - 1))
    return Effort(seconds=duration(name, number, MAX_SECONDS))


def _split_weights(text: str) -> tuple[str, str | None]:
    """A player's name without its `weights=`, and their path, which may have commas of its own."""
    first = re.fullmatch(r"\s*weights\s*=(.*),([^,]*=[^,]*)", text, re.IGNORECASE)
    last = re.fullmatch(r"(.*?),\s*weights\s*=(.*)", text, re.IGNORECASE)
    if first:
        return first[2], first[1].strip()
    return (last[1], last[2].strip()) if last else (text, None)


def bot_for(text: str, seed: int) -> SeededBot:
    """A new player from its name, such as `level=3`. It may read a file, so HTTP never names it."""
    effort, path = _split_weights(text)
    name = "".join(effort.lower().split())
    match = re.fullmatch(r"(uct:)?(level|nodes|seconds)=([0-9]{0,20}\.?[0-9]{1,20})", name)
    if name != "random" and (match is None or name.startswith("uct:level")):
        raise LinkboardError(f"{quoted(text)} is not a player. Write {FORMS}")
    if match and not match[1]:
        weights = None if path is None else read_weights(typed_path(path))
        return SearchBot(_effort(match[2], match[3]), seed, weights=weights)
    if path is not None:
        raise LinkboardError(f"{name} uses no weights. Give them to level=, nodes= or seconds=")
    return PlainBot(_effort(match[2], match[3]), seed) if match else RandomBot(seed)
