"""Players: anything that picks a step, and the text that names one."""

import re
import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from linkboard.compiled import advice
from linkboard.compiled.chance import random_below, seed_from
from linkboard.compiled.contract import State, StepList
from linkboard.compiled.jit import entry
from linkboard.compiled.structs import Records, allocate
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.limits import duration, whole_number
from linkboard.engine.analysis import DEFAULT_MEMORY_MB, MAX_SECONDS, Engine
from linkboard.engine.budget import MAX_NODES, budget_of
from linkboard.engine.levels import LEVELS
from linkboard.engine.tree_search import TreeSearch
from linkboard.game.game import Game, ruleset_of, states_of

FORMS = "random, level=1 to level=6, nodes=N, seconds=S, uct:nodes=N or uct:seconds=S"


class Bot(ABC):
    """A player. `choose` is called once for each step, so several times in some turns."""

    @abstractmethod
    def choose(self, game: Game) -> str:
        """A legal step in an unfinished game."""


@entry
def _random_step(states: Records[State], lists: Records[StepList]) -> int:
    state, out = states[0], lists[0]
    advice.plain_steps(state, out)
    return advice.plain_form(state, out.steps[random_below(state, out.count)])


class RandomBot(Bot):
    """Plays as `playouts` does."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def choose(self, game: Game) -> str:
        states = states_of(game)
        states[0].seed = seed_from("random", self._seed, game.key)
        return ruleset_of(game).names_of([_random_step(states, allocate(StepList))])[0]


@dataclass(frozen=True)
class Effort:
    """How hard to search for each step: one of these is set."""

    level: int | None = None
    nodes: int | None = None
    seconds: float | None = None


class SearchBot(Bot):
    """The engine, or plain UCT. It serves one game, and keeps its tree from step to step."""

    def __init__(self, effort: Effort, seed: int, plain: bool = False) -> None:
        self.cancel = threading.Event()
        self._effort, self._seed, self._plain = effort, seed, plain
        self._engine: Engine | None = None
        self._uct: TreeSearch | None = None

    def choose(self, game: Game) -> str:
        legal, ruleset, effort = game.legal_moves(), ruleset_of(game), self._effort
        if len(legal) == 1:
            return legal[0]
        seed = seed_from(self._seed, game.key)
        if self._plain:
            self._uct = self._uct or TreeSearch(ruleset, 1, DEFAULT_MEMORY_MB << 20, plain=True)
            budget = budget_of(effort.seconds, effort.nodes)
            return self._uct.search(states_of(game), budget, seed).best
        self._engine = self._engine or Engine(ruleset)
        nodes = LEVELS[effort.level].nodes if effort.level else effort.nodes
        budget = replace(budget_of(effort.seconds, nodes), cancel=self.cancel)
        return self._engine.think(game, budget, seed).best


def _effort(name: str, value: str) -> Effort:
    number = float(value) if name == "seconds" or "." in value else int(value)
    if name == "level":
        return Effort(level=whole_number(name, number, 1, len(LEVELS)))
    if name == "nodes":
        return Effort(nodes=whole_number(name, number, 1, MAX_NODES - 1))
    return Effort(seconds=duration(name, number, MAX_SECONDS))


def bot_for(text: str, seed: int) -> Bot:
    """A new player from its name, such as `level=3`."""
    name = "".join(text.lower().split())
    if name == "random":
        return RandomBot(seed)
    match = re.fullmatch(r"(uct:)?(level|nodes|seconds)=([0-9]{0,20}\.?[0-9]{1,20})", name)
    if match is None or name.startswith("uct:level"):
        raise LinkboardError(f"{quoted(text)} is not a player. Write {FORMS}")
    return SearchBot(_effort(match[2], match[3]), seed, plain=bool(match[1]))
