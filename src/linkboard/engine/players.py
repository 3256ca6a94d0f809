"""Players: anything that picks a step, and the text that names one."""

import math
import random
import re
import threading
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from linkboard.book.file import BookChoice
from linkboard.catalog.ruleset import Ruleset
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.files import typed_path
from linkboard.core.limits import duration, whole_number
from linkboard.core.tuning import Tuning
from linkboard.engine.bidding import is_bidding
from linkboard.engine.book_play import book_analysis, varied_step
from linkboard.engine.engine import Engine
from linkboard.engine.findings import Analysis
from linkboard.engine.levels import FIRST_BOOK_LEVEL, LEVELS, TOP_LEVEL, level_for
from linkboard.engine.one_ply import random_step, without_blunder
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
    "Your own weights or book go after a comma, as in seconds=0.1,weights=DIR or level=6,book=off"
)
ENGINE = 4
"""Raise it with any change to the search or the levels that changes how games go."""
# Each offer needs a search of its own, and a bad one throws the game away. So a low level bids
# with this many times its nodes, up to as many as are enough.
_BIDDING_FACTOR = 10
_NODES_ENOUGH_TO_BID = 15_000
# A network's node takes about as long as this many playouts.
_PLAYOUTS_FOR_A_NETWORK_NODE = 10
# A user's bot is told of a deadline this much before the real one, for its answer to arrive.
_SPARE_SECONDS = 0.1
_SPARE_SHARE = 0.02
# The deadline is kept on the bot, under a name that no attribute of a user's class can have.
_DEADLINE = "linkboard deadline"


class Bot(ABC):
    """A player. `choose` is called once for each step, so several times in some turns."""

    @abstractmethod
    def choose(self, game: Game) -> str:
        """A legal step in an unfinished game."""

    def time_left(self) -> float:
        """The seconds that a match still allows for this step. Outside a match it is infinite."""
        deadline: float = vars(self).get(_DEADLINE, math.inf)
        return max(0.0, deadline - time.monotonic())


def choose_within(bot: Bot, game: Game, seconds: float) -> str:
    """Ask a user's bot for a step, and let its `time_left` count down meanwhile."""
    # Any object with a `choose` can play, but only a `Bot` can ask for the time.
    attributes = vars(bot) if isinstance(bot, Bot) else {}
    spare = min(seconds / 2, _SPARE_SECONDS + _SPARE_SHARE * seconds)
    attributes[_DEADLINE] = time.monotonic() + seconds - spare
    try:
        step = bot.choose(game.copy())
    finally:
        del attributes[_DEADLINE]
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
    code = random_step(states, allocate(StepList))
    return ruleset_of(game).notation.names_of([code])[0]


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
        self.effort = effort
        self.seed = seed
        self._search: TreeSearch | None = None

    def choose(self, game: Game) -> str:
        if self._search is None:
            ruleset = ruleset_of(game)
            self._search = TreeSearch(
                ruleset,
                threads=1,
                memory=DEFAULT_MEMORY_MB << 20,
                evaluators=ruleset.evaluation.evaluator,
                plain=True,
                brief=True,
            )
        tracker = BudgetTracker(budget_of(self.effort.seconds, self.effort.nodes))
        return self._search.search(states_of(game), tracker, seed_from(self.seed, game.key)).best


def engine_name(ruleset: Ruleset, own_weights: Weights | None) -> str:
    """Which engine this is, and which weights it plays a game with."""
    weights = ruleset.evaluation.judging_weights(own_weights)
    return f"engine {ENGINE}, weights {weights.name}" if weights else f"engine {ENGINE}"


class SearchBot(Searcher):
    """The engine. It serves one game, and keeps what it has searched from step to step.

    The book that ships is the opinion of the weights that ship, so other `weights` go without it.
    """

    def __init__(
        self,
        effort: Effort,
        seed: int,
        memory_mb: int = DEFAULT_MEMORY_MB,
        weights: Weights | None = None,
        book: BookChoice = True,
    ) -> None:
        self.effort = effort
        self.seed = seed
        self.weights = weights
        self.book = False if book is True and weights else book
        self.cancel = threading.Event()
        self.latest: Analysis | None = None
        """The search behind the last step, if it took one."""
        self.varied = False
        """Set it before the first step of a game that is one of a sample."""
        self._memory_mb = memory_mb
        self._engine: Engine | None = None

    def choose(self, game: Game) -> str:
        self.latest = None
        legal = game.legal_moves()
        if len(legal) == 1:
            return legal[0]
        ruleset = ruleset_of(game)
        seed = seed_from(self.seed, game.key)
        if step := self._book_step(game, seed):
            return step
        engine = self._engine_for(ruleset)
        nodes = self.effort.nodes
        if number := self.effort.level:
            tuning = self._tuning(ruleset)
            level = level_for(number, tuning)
            nodes = level.nodes
            if is_bidding(game):
                enough = math.ceil(_NODES_ENOUGH_TO_BID * tuning.node_scale)
                nodes = max(nodes, min(_BIDDING_FACTOR * nodes, enough))
            elif not phase_of(game).is_settled and random.Random(seed).random() < level.slip_chance:
                # Another seed, so that the choice is independent of the draw for the slip.
                step = random.Random(~seed).choice(
                    engine.plausible_steps(game, level.choices, seed)
                )
                evaluators = ruleset.evaluation.evaluator
                return without_blunder(
                    ruleset, states_of(game), evaluators, step, defends=number > 1
                )
        budget = replace(budget_of(self.effort.seconds, nodes), cancel=self.cancel)
        self.latest = engine.think(game, budget, seed)
        return self.latest.best

    def _book_step(self, game: Game, seed: int) -> str | None:
        if (self.effort.level or TOP_LEVEL) < FIRST_BOOK_LEVEL and not is_bidding(game):
            return None
        self.latest = book_analysis(game, self.book)
        return varied_step(game, self.book, seed) if self.latest else None

    def _tuning(self, ruleset: Ruleset) -> Tuning:
        """A game that ships no weights counts its levels in playouts, so a user's need fewer."""
        has_own_network = self.weights is not None and bool(self.weights.tables)
        if ruleset.evaluation.weights or not has_own_network:
            return ruleset.tuning
        node_scale = ruleset.tuning.node_scale / _PLAYOUTS_FOR_A_NETWORK_NODE
        return replace(ruleset.tuning, node_scale=node_scale)

    def _engine_for(self, ruleset: Ruleset) -> Engine:
        if self._engine is None:
            self._engine = Engine(
                ruleset,
                memory_mb=self._memory_mb,
                weights=self.weights,
                perfect=self.effort.level in (None, TOP_LEVEL),
                brief=True,
                varied=self.varied,
            )
        return self._engine


_SEARCHER = re.compile(
    r"(?P<plain>uct:)?(?P<limit>level|nodes|seconds)=(?P<amount>[0-9]{0,20}\.?[0-9]{1,20})"
)
# A path may have commas of its own, so only a comma before a setting ends it.
_NEXT_SETTING = re.compile(
    r",(?=\s*(?:weights|book|(?:uct\s*:\s*)?(?:level|nodes|seconds))\s*=)", re.IGNORECASE
)
_PATH_SETTINGS = ("weights", "book")


def _effort(limit: str, amount: str) -> Effort:
    number = float(amount) if limit == "seconds" or "." in amount else int(amount)
    if limit == "level":
        return Effort(level=whole_number(limit, number, 1, len(LEVELS)))
    if limit == "nodes":
        return Effort(nodes=whole_number(limit, number, 1, MAX_NODES - 1))
    return Effort(seconds=duration(limit, number, MAX_SECONDS))


def _split_paths(text: str) -> tuple[str, dict[str, str]]:
    """A player's name without its `weights=` and its `book=`, and whichever of those it has."""
    rest = []
    paths: dict[str, str] = {}
    for setting in _NEXT_SETTING.split(text):
        name, _, value = setting.partition("=")
        name = name.strip().lower()
        if name in _PATH_SETTINGS and name not in paths:
            paths[name] = value.strip()
        else:
            rest.append(setting)
    return ",".join(rest), paths


def _book_named(text: str) -> BookChoice:
    is_on = {"on": True, "off": False}.get(text.lower())
    return typed_path(text) if is_on is None else is_on


def bot_for(text: str, seed: int) -> SeededBot:
    """A new player from its name, such as `level=3`. It may read a file, so HTTP never names it."""
    rest, paths = _split_paths(text)
    name = "".join(rest.lower().split())
    searcher = _SEARCHER.fullmatch(name)
    if name != "random" and (searcher is None or name.startswith("uct:level")):
        raise LinkboardError(f"{quoted(text)} is not a player. Write {FORMS}")
    if searcher and not searcher["plain"]:
        return SearchBot(
            _effort(searcher["limit"], searcher["amount"]),
            seed,
            weights=read_weights(typed_path(paths["weights"])) if "weights" in paths else None,
            book=_book_named(paths.get("book", "on")),
        )
    if paths:
        unused = " or ".join(paths)
        raise LinkboardError(f"{name} uses no {unused}. That is for level=, nodes= or seconds=")
    if searcher:
        return PlainBot(_effort(searcher["limit"], searcher["amount"]), seed)
    return RandomBot(seed)
