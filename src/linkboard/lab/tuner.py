"""The search for a board that is fair, and on which every number is worth playing.

Each round tries new boards with a few games each, and then the best boards play finals with more
games. The winner owes something to luck, so it is judged on fresh games alone.
"""

from dataclasses import dataclass
from typing import NamedTuple

from linkboard.core.errors import LinkboardError
from linkboard.game.game import Game, ruleset_of
from linkboard.lab.entrants import players_files
from linkboard.lab.game_runs import Run
from linkboard.lab.tally import Tally, is_fair
from linkboard.native.chance import seed_from


class _Final(NamedTuple):
    """The best few `boards` play again, with `multiple` times as many games as in a round."""

    boards: int
    multiple: int


# A round's few games can hardly tell 45% from 50%, so the finals play many more.
_FINALS = (
    _Final(boards=10, multiple=3),
    _Final(boards=4, multiple=10),
    _Final(boards=2, multiple=20),
)
_PARENTS = 2
"""A round's new boards are variations on this many of the best so far."""
_TRIES_FOR_A_NEW_BOARD = 100
_WANTED_SHARE = 0.65
"""In how many games each number should be picked early. The goal is only "most games", but the
search asks for more, so that its pick has room to be confirmed."""


@dataclass(frozen=True)
class Search:
    """All that decides a search's games."""

    start: Game
    player: str
    seed: int
    rounds: int
    boards: int
    """How many new boards each round tries."""
    games: int
    """How many games are played on each new board."""
    confirm: int
    """How many fresh games are played on the winner."""

    def __post_init__(self) -> None:
        ruleset = ruleset_of(self.start)
        if ruleset.painter.redesigned(0) is None:
            raise LinkboardError(
                f"{ruleset.info.title} has no layouts to tune. "
                "To compare sizes or rules, name each form in one linkboard study"
            )

    def total(self) -> int:
        """How many games the search plays, at most."""
        boards_tried = 1 + self.rounds * self.boards
        in_finals = sum(min(final.boards, boards_tried) * final.multiple for final in _FINALS)
        return (boards_tried + in_finals) * self.games + self.confirm

    def settings(self) -> dict[str, object]:
        """The search as a run's folder stores it."""
        return {
            "kind": "tune",
            "start": self.start.spec,
            "player": self.player,
            "seed": self.seed,
            "rounds": self.rounds,
            "boards": self.boards,
            "games": self.games,
            "confirm": self.confirm,
            **players_files([self.player]),
        }


def _shortfall(tally: Tally) -> float:
    """How far a board seems to be from the goal: its bias, plus what its numbers lack in use."""
    score = tally.score
    # Some of the distance from even is noise, so a part of the interval's width is forgiven.
    forgiven = (score.high - score.low) / 8
    bias = max(0.0, abs(score.value - 0.5) - forgiven)
    lack_of_use = sum(max(0, _WANTED_SHARE - use.value) for use in tally.early_numbers.values())
    return bias + lack_of_use


def _best_first(tallies: list[Tally]) -> list[Tally]:
    return sorted(tallies, key=lambda tally: (_shortfall(tally), abs(tally.score.value - 0.5)))


def _board_summary(tally: Tally) -> dict[str, object]:
    return {
        "game": tally.start.spec,
        **tally.totals(),
        "first_player_score": tally.score,
        "early_numbers": tally.early_numbers,
    }


@dataclass(frozen=True)
class Choice:
    """The result of a search."""

    ranking: list[Tally]
    """Every board that was tried, best first."""
    given: Tally
    """The board that the search started from."""
    fresh: Tally
    """The winner's fresh games."""

    @property
    def idle_numbers(self) -> list[int]:
        """The winner's numbers that are not shown to be picked in the first half of most games."""
        return [number for number, use in self.fresh.early_numbers.items() if use.low <= 0.5]

    def summary(self) -> dict[str, object]:
        """What `tune --json` prints."""
        fair = is_fair(self.fresh.score)
        return {
            "format": 1,
            **_board_summary(self.fresh),
            "fair": fair,
            "idle_numbers": self.idle_numbers,
            "confirmed": fair and not self.idle_numbers,
            "given": _board_summary(self.given),
            "ranking": [_board_summary(tally) for tally in self.ranking],
        }


def _new_board(search: Search, parent: Game, tried: dict[str, Tally]) -> Game | None:
    """A variation on a board that has not been tried yet, if one can be found."""
    painter = ruleset_of(parent).painter
    for attempt in range(_TRIES_FOR_A_NEW_BOARD):
        seed = seed_from("board", search.seed, len(tried), attempt) % 2**63
        spec = painter.redesigned(seed)
        if spec and spec not in tried:
            return Game(spec)
    return None


def choose_board(search: Search, run: Run) -> Choice:
    """Carry out the search."""

    def play(title: str, tally: Tally, count: int) -> Tally:
        """Add more games on its own board to a tally."""
        return tally.count(run.self_play(title, tally.start, search.player, count, search.seed))

    given = play("The given board", Tally(search.start), search.games)
    tried = {search.start.spec: given}
    for round_number in range(1, search.rounds + 1):
        parents = _best_first(list(tried.values()))[:_PARENTS]
        for number in range(search.boards):
            parent = parents[number % len(parents)]
            if board := _new_board(search, parent.start, tried):
                tried[board.spec] = play(f"Round {round_number}", Tally(board), search.games)
    ranking = _best_first(list(tried.values()))
    for final in _FINALS:
        finalists = ranking[: final.boards]
        for tally in finalists:
            play("The finals", tally, final.multiple * search.games)
        ranking[: final.boards] = _best_first(finalists)
    fresh = play("Confirming", Tally(ranking[0].start), search.confirm)
    return Choice(ranking, given, fresh)
