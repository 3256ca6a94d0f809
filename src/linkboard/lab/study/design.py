"""Which games a study plays."""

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
OFFERS = 5
_LONGEST_TITLE = 120
_LADDER_NODES = (100, 200, 400, 800, 1600)
_MAP_SHARE, _MAP_LEVEL = 5, 3


def is_fresh(game: Game) -> bool:
    """Whether the board is empty, so that its symmetries hold and the pie rule may be changed."""
    return not game.steps and setup_of(game) is None


def with_pie(game: Game, swap: str) -> Game | None:
    """The same game with `swap` on or off, if it can be had."""
    ruleset = ruleset_of(game)
    if ruleset.options["swap"] == swap:
        return game
    try:
        spec = ruleset.spec_with({**ruleset.options, "swap": swap})
        return Game(spec) if is_fresh(game) else None
    except BadSpec:
        return None


def after(game: Game, step: str) -> Game:
    """The game after a turn of this step alone, or with the turn open if it may not stop."""
    later = game.copy()
    try:
        later.play_turn([step])
    except IllegalMove:
        later.play(step)
    return later


def first_moves(game: Game) -> dict[str, set[str]]:
    """One of each kind of placement that leaves a game to play, with all the cells of its kind."""
    ruleset, kinds = ruleset_of(game), dict[str, set[str]]()
    for step in game.legal_moves():
        is_new = ruleset.notation.cell_of(step) == step and not any(
            step in kind for kind in kinds.values()
        )
        if is_new and after(game, step).outcome is None:
            kinds[step] = ruleset.symmetry.alike(step) if is_fresh(game) else {step}
    return kinds


@dataclass(frozen=True)
class Design:
    """All that decides a study's games. With a `player`, they are that player's self-play alone."""

    starts: Sequence[Game]
    games: int
    seed: int
    player: str | None
    top_level: int
    title: str = ""
    """The report's heading, if its author gives one. It decides no game."""

    @property
    def players(self) -> list[str]:
        """Who plays itself, weakest first."""
        levels = (f"level={level}" for level in range(2, self.top_level + 1))
        return [self.player] if self.player else ["random", *levels]

    @property
    def map_player(self) -> str:
        """The map takes many games, so a quick player draws it, and the best checks it."""
        return f"level={min(_MAP_LEVEL, self.top_level)}"

    @property
    def map_games(self) -> int:
        """The games for each first move."""
        return math.ceil(self.games / _MAP_SHARE)

    @property
    def pairs(self) -> int:
        """The pairs of games on each rung of the ladder."""
        return math.ceil(self.games / 2)

    def forms(self, start: Game) -> list[Game]:
        """The game as given, and then with the pie rule the other way."""
        others = () if self.player else (with_pie(start, swap) for swap in ("off", "on"))
        return [start, *(other for other in others if other and other is not start)]

    def rungs(self, start: Game, unit: int | None = None) -> list[tuple[int, int]]:
        """Each rung's smaller and larger number of nodes. The first has any `unit` given."""
        unit = unit or math.ceil(_LADDER_NODES[0] * ruleset_of(start).tuning.node_scale)
        budgets = (unit * nodes // _LADDER_NODES[0] for nodes in _LADDER_NODES)
        return [] if self.player else list(itertools.pairwise(budgets))

    def offers(self, start: Game) -> int:
        """How many of the map's fairest moves are measured again."""
        return min(OFFERS, len(first_moves(start))) if len(self.forms(start)) > 1 else 0

    def total(self) -> int:
        """How many games the study plays."""
        return sum(
            self.games * (len(self.players) * len(self.forms(start)) + self.offers(start))
            + 2 * self.pairs * len(self.rungs(start))
            + (0 if self.player else self.map_games * len(first_moves(start)))
            for start in self.starts
        )

    def settings(self) -> dict[str, object]:
        """As plain data."""
        deciding = {name: value for name, value in vars(self).items() if name != "title"}
        starts = [start.__getstate__() for start in self.starts]
        return {"kind": "study", **deciding, "starts": starts, **players_files([self.player])}


def plan_study(
    subjects: Iterable[Game],
    games: int,
    seed: int,
    player: str | None,
    top_level: int,
    title: str,
    named: Naming,
) -> Design:
    """A design from what a user gives, once it is sure that it can be played."""
    games = whole_number(named("games"), games, 1, MAX_GAMES)
    top_level = whole_number(named("top_level"), top_level, 2, TOP_LEVEL)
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
    seed, title = whole_number(named("seed"), seed), " ".join(visible(title).split())
    return Design(starts, games, seed, player, top_level, title)
