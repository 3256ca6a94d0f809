"""The search for a board that is fair, and on which every number is worth playing.

Rounds of brief trials find promising boards, and the best few play finals. The winner of a
search owes something to luck, so its verdict comes from fresh games alone.
"""

from dataclasses import dataclass

from linkboard.core.errors import LinkboardError
from linkboard.game.game import Game, ruleset_of
from linkboard.lab.entrants import players_files
from linkboard.lab.game_runs import Run
from linkboard.lab.tally import Tally, is_fair
from linkboard.native.chance import seed_from

_PARENTS = 2
# Brief trials hardly tell 45% from 50%. Each final is how many boards play, and how many trials.
_FINALS = ((10, 3), (4, 10), (2, 20))
# The search asks for more than "most games", so that its pick has room to be confirmed.
_WANTED_SHARE = 0.65


@dataclass(frozen=True)
class Search:
    """All that decides the games. Each round tries `boards` new boards, with `games` on each."""

    start: Game
    player: str
    seed: int
    rounds: int
    boards: int
    games: int
    confirm: int

    def __post_init__(self) -> None:
        ruleset = ruleset_of(self.start)
        if ruleset.painter.redesigned(0) is None:
            raise LinkboardError(f"{ruleset.info.title} has one board, so there is none to tune")

    def total(self) -> int:
        """How many games it plays, at most."""
        trials = 1 + self.rounds * self.boards
        finals = sum(min(boards, trials) * factor for boards, factor in _FINALS)
        return (trials + finals) * self.games + self.confirm

    def settings(self) -> dict[str, object]:
        """As plain data."""
        files = players_files([self.player])
        return {"kind": "tune", **vars(self), "start": self.start.spec, **files}


def shortfall(tally: Tally) -> float:
    """How far a board looks from the goal. The score's noise is not held against it in full."""
    score = tally.score
    bias = max(0.0, abs(score.value - 0.5) - (score.high - score.low) / 8)
    return bias + sum(max(0, _WANTED_SHARE - use.value) for use in tally.early_numbers.values())


def _rank(tallies: list[Tally]) -> list[Tally]:
    return sorted(tallies, key=lambda tally: (shortfall(tally), abs(tally.score.value - 0.5)))


def _described(tally: Tally) -> dict[str, object]:
    figures = {"first_player_score": tally.score, "early_numbers": tally.early_numbers}
    return {"game": tally.start.spec, **tally.totals(), **figures}


@dataclass(frozen=True)
class Choice:
    """Every board tried, best first; the one that was given; and the pick's fresh games."""

    ranking: list[Tally]
    given: Tally
    fresh: Tally

    @property
    def idle_numbers(self) -> list[int]:
        """Those that are not shown to be picked in the first half of most games."""
        return [number for number, use in self.fresh.early_numbers.items() if use.low <= 0.5]

    def summary(self) -> dict[str, object]:
        """As plain data."""
        fair = is_fair(self.fresh.score)
        return {
            "format": 1,
            **_described(self.fresh),
            "fair": fair,
            "idle_numbers": self.idle_numbers,
            "confirmed": fair and not self.idle_numbers,
            "given": _described(self.given),
            "ranking": list(map(_described, self.ranking)),
        }


def _new_board(search: Search, parent: Tally, tried: dict[str, Tally]) -> Game | None:
    seeds = (seed_from("board", search.seed, len(tried), n) % (1 << 63) for n in range(100))
    specs = map(ruleset_of(parent.start).painter.redesigned, seeds)
    return next((Game(spec) for spec in specs if spec and spec not in tried), None)


def choose_board(search: Search, run: Run) -> Choice:
    """Carry out the search."""

    def play(title: str, tally: Tally, count: int) -> Tally:
        return tally.count(run.self_play(title, tally.start, search.player, count, search.seed))

    given = play("The given board", Tally(search.start), search.games)
    tried = {search.start.spec: given}
    for lap in range(1, search.rounds + 1):
        parents = _rank(list(tried.values()))[:_PARENTS]
        for number in range(search.boards):
            if board := _new_board(search, parents[number % len(parents)], tried):
                tried[board.spec] = play(f"Round {lap}", Tally(board), search.games)
    ranking = _rank(list(tried.values()))
    for boards, factor in _FINALS:
        finalists = [play("The finals", t, factor * search.games) for t in ranking[:boards]]
        ranking[:boards] = _rank(finalists)
    return Choice(ranking, given, play("Confirming", Tally(ranking[0].start), search.confirm))
