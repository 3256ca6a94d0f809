"""Which games a study plays. For each position there are four parts.

1. Self-play of each level, with the pie rule on and off.
2. The map: a few games after every first move.
3. The offers: many fresh games after the first moves that seemed fairest.
4. The ladder: the engine against itself with half the nodes, at several budgets.

A study of one named player has only that player's self-play.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from linkboard.core.errors import BadSpec, IllegalMove, LinkboardError, quoted
from linkboard.core.limits import Naming, whole_number
from linkboard.core.text import visible
from linkboard.engine.levels import TOP_LEVEL
from linkboard.game.game import Game, ruleset_of, setup_of, status_of
from linkboard.lab.arena import DEFAULT_ANSWER_SECONDS
from linkboard.lab.entrants import check_entrants, players_files
from linkboard.lab.game_runs import MAX_GAMES

MAX_SUBJECTS = 12
_MOST_OFFERS = 5
_LONGEST_TITLE = 120
_LOWEST_LEVEL = 2
_LADDER_RUNGS = 4
_LADDER_FEWEST_NODES = 100
_MAP_LEVEL = 3
_MAP_DIVISOR = 5
"""Each move on the map gets the study's number of games divided by this."""


def is_fresh(game: Game) -> bool:
    """Whether the board is empty, so that its symmetries hold and the pie rule may be changed."""
    return not game.steps and setup_of(game) is None


def with_pie(game: Game, swap: str) -> Game | None:
    """The same game with `swap` on or off, or None if its rules or its moves forbid that."""
    ruleset = ruleset_of(game)
    if ruleset.options["swap"] == swap:
        return game
    if not is_fresh(game):
        return None
    try:
        return Game(ruleset.spec_with({**ruleset.options, "swap": swap}))
    except BadSpec:
        return None


def after(game: Game, step: str) -> Game:
    """The game after a turn of this step alone. If the turn cannot stop there, it is left open."""
    later = game.copy()
    try:
        later.play_turn([step])
    except IllegalMove:
        later.play(step)
    return later


def is_plain_step(game: Game, step: str) -> bool:
    """Whether a step places or moves a stone, and says no word."""
    notation = ruleset_of(game).notation
    return notation.cell_of(step) == step or notation.start_of(step) is not None


def steps_alike(game: Game, step: str) -> set[str]:
    """A plain step, and those that would come to the same thing by symmetry."""
    return ruleset_of(game).symmetry.alike(step) if is_fresh(game) else {step}


def first_moves(game: Game) -> dict[str, set[str]]:
    """The plain steps that differ by more than symmetry, each with those that are like it.

    A step that ends the game is left out.
    """
    moves: dict[str, set[str]] = {}
    for step in game.legal_moves():
        if not is_plain_step(game, step) or any(step in alike for alike in moves.values()):
            continue
        if after(game, step).outcome is None:
            moves[step] = steps_alike(game, step)
    return moves


@dataclass(frozen=True)
class Design:
    """All that decides a study's games."""

    starts: Sequence[Game]
    games: int
    """How many games each main figure rests on."""
    seed: int
    player: str | None
    """If this is given, the study is of this player's self-play alone."""
    top_level: int
    title: str = ""
    """The report's heading, if its author gives one. It decides no game."""

    @property
    def players(self) -> list[str]:
        """The players that play themselves, weakest first."""
        if self.player:
            return [self.player]
        levels = range(_LOWEST_LEVEL, self.top_level + 1)
        return ["random", *(f"level={level}" for level in levels)]

    @property
    def map_player(self) -> str:
        """Who plays the map's games. There are many of them, so this is a quick player."""
        return f"level={min(_MAP_LEVEL, self.top_level)}"

    @property
    def map_games(self) -> int:
        """How many games follow each first move on the map."""
        return math.ceil(self.games / _MAP_DIVISOR)

    @property
    def pairs(self) -> int:
        """How many pairs of games each rung of the ladder has."""
        return math.ceil(self.games / 2)

    def pie_variants(self, start: Game) -> list[Game]:
        """The game as given, and then, if the study varies it, with the pie rule the other way."""
        if self.player:
            return [start]
        is_on = ruleset_of(start).options["swap"] == "on"
        other = with_pie(start, "off" if is_on else "on")
        return [start, other] if other else [start]

    def rungs(self, start: Game, fewest_nodes: int | None = None) -> list[tuple[int, int]]:
        """Each rung's smaller and larger number of nodes. The game sets where they start."""
        if self.player:
            return []
        if not fewest_nodes:
            fewest_nodes = math.ceil(_LADDER_FEWEST_NODES * ruleset_of(start).tuning.node_scale)
        budgets = (fewest_nodes * 2**doublings for doublings in range(_LADDER_RUNGS + 1))
        return list(itertools.pairwise(budgets))

    def offer_count(self, start: Game) -> int:
        """How many of the map's fairest moves are measured again, as offers for the pie rule."""
        if len(self.pie_variants(start)) == 1:
            return 0
        return min(_MOST_OFFERS, len(first_moves(start)))

    def _games_for(self, start: Game) -> int:
        self_play = self.games * len(self.players) * len(self.pie_variants(start))
        if self.player:
            return self_play
        on_the_map = self.map_games * len(first_moves(start))
        offers = self.games * self.offer_count(start)
        ladder = 2 * self.pairs * len(self.rungs(start))
        return self_play + on_the_map + offers + ladder

    def total(self) -> int:
        """How many games the study plays."""
        return sum(self._games_for(start) for start in self.starts)

    def settings(self) -> dict[str, object]:
        """The design as a run's folder stores it. The title is left out, so that it can change."""
        return {
            "kind": "study",
            "starts": [start.__getstate__() for start in self.starts],
            "games": self.games,
            "seed": self.seed,
            "player": self.player,
            "top_level": self.top_level,
            **players_files([self.player]),
        }


def plan_study(
    subjects: Iterable[Game],
    games: int,
    seed: int,
    player: str | None,
    top_level: int,
    title: str,
    named: Naming,
) -> Design:
    """Check what a user has asked for, and make a design of it."""
    games = whole_number(named("games"), games, 1, MAX_GAMES)
    top_level = whole_number(named("top_level"), top_level, _LOWEST_LEVEL, TOP_LEVEL)
    if not isinstance(player, str | None):
        raise LinkboardError(f'a study names its player, as in "level=4", not {quoted(player)}')
    if not isinstance(title, str) or len(title) > _LONGEST_TITLE:
        raise LinkboardError(f"{named('title')} is text of at most {_LONGEST_TITLE} characters")
    starts = list(itertools.islice(subjects, MAX_SUBJECTS + 1))
    if not 1 <= len(starts) <= MAX_SUBJECTS:
        raise LinkboardError(f"a study compares at most {MAX_SUBJECTS} games, and needs one")
    for start in starts:
        if start.outcome:
            raise LinkboardError(f"the game is already over. {status_of(start)}")
        check_entrants([] if player is None else [player], start, DEFAULT_ANSWER_SECONDS)
    seed = whole_number(named("seed"), seed)
    title = " ".join(visible(title).split())
    return Design(starts, games, seed, player, top_level, title)
