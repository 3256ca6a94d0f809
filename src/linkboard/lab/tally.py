"""What a set of self-play games from one position shows, counted in fixed memory."""

import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Self

from linkboard.game.game import Game, phase_of, turn_is_open
from linkboard.lab.arena import Played
from linkboard.lab.statistics import Distinct, Estimate, Mean, Scores, share_of
from linkboard.native.chance import seed_from

FAIR = (0.45, 0.55)
TENTHS = 10
LEADING, SETTLED = 0.6, 0.8


def is_fair(score: Estimate) -> bool:
    """Whether the whole interval is close to even."""
    return FAIR[0] <= score.low and score.high <= FAIR[1]


def is_decided(score: Estimate) -> bool:
    """Whether the interval shows fairness, or else an advantage."""
    return is_fair(score) or not score.low <= 0.5 <= score.high


def lead_changes(values: Sequence[float]) -> int:
    """How often a clear lead passes from one player to the other. Noise about even is no lead."""
    leaders = (value > 0.5 for value in values if max(value, 1 - value) >= LEADING)
    return max(0, sum(1 for _ in itertools.groupby(leaders)) - 1)


def settled_at(values: Sequence[float | None], winner: int) -> float:
    """The share of the game that had passed when the winner was last in doubt."""
    doubts = (n for n, v in enumerate(values, 1) if v is not None and abs(winner - v) < SETTLED)
    return max(doubts, default=0) / len(values)


class Results:
    """Who won. The scores are the starter's colour's and player 0's, and a draw is half."""

    def __init__(self, start: Game) -> None:
        self.start = start
        self.games = self.swaps = 0
        self.wins = dict.fromkeys(start.colors, 0)
        self.player_wins = [0, 0]
        self.endings: Counter[str] = Counter()
        self.by_color, self.by_player = Scores(), Scores()
        self._seen = Distinct()

    def add(self, played: Played) -> None:
        """Count one game. One that was cut short is not scored."""
        self.games += 1
        self.swaps += "swap" in played.steps
        self.endings[played.reason] += 1
        self._seen.add(seed_from(played.steps))
        if played.winner and played.player is not None:
            self.wins[played.winner] += 1
            self.player_wins[played.player] += 1
        if (score := played.score_of(0)) is not None:
            self.by_player.add(score)
            self.by_color.add(played.winner == self.start.colors[0] if played.winner else 0.5)

    def count(self, games: Iterable[Played]) -> Self:
        """Count them all."""
        for played in games:
            self.add(played)
        return self

    @property
    def distinct(self) -> int:
        """How many of the games differ."""
        return min(self.games, len(self._seen))

    @property
    def score(self) -> Estimate:
        """Player 0's score, which is what makes a game fair or not."""
        return self.by_player.estimate()

    def ending(self, reason: str) -> Estimate:
        """How often games ended in one way."""
        return share_of(self.endings[reason], self.games)

    def totals(self) -> dict[str, object]:
        """The counts, as plain data."""
        return {
            "games": self.games,
            "wins": self.wins,
            "player_wins": self.player_wins,
            "draws": self.by_player.count - sum(self.player_wins),
            "unfinished": self.games - self.by_player.count,
            "distinct_games": self.distinct,
        }


class Tally(Results):
    """The results, and the course of play. Each game counts once in every mean."""

    def __init__(self, start: Game) -> None:
        super().__init__(start)
        self.turns, self.branching, self.lead_changes, self.settled = Mean(), Mean(), Mean(), Mean()
        self.lengths: Counter[int] = Counter()
        self.branching_by_tenth = [Mean() for _ in range(TENTHS)]
        self.settled_by_tenth = [0] * TENTHS
        self.first_steps: defaultdict[str, Scores] = defaultdict(Scores)
        self._kinds: Counter[tuple[int | None, str]] = Counter()
        self._examples: dict[tuple[tuple[int | None, str], int], Played] = {}
        self._numbers = start.board.numbers
        self._early_numbers = dict.fromkeys(sorted(set(self._numbers.values())), 0)

    def add(self, played: Played) -> None:
        """Count one game."""
        super().add(played)
        opened = len(self.start.steps)
        turns, kind = self._replay(played.steps[opened:]), (played.player, played.reason)
        self._kinds[kind] += 1
        self._examples.setdefault((kind, turns), played)
        score = played.score_of(self.start.player_to_move or 0)
        if score is not None and turns:
            self.first_steps[played.steps[opened]].add(score)
        values = played.values[opened:]
        if any(value is not None for value in values):
            self.lead_changes.add(lead_changes([value for value in values if value is not None]))
            if played.player is not None:
                self.settled.add(share := settled_at(values, played.player))
                self.settled_by_tenth[min(TENTHS - 1, int(share * TENTHS))] += 1

    def _replay(self, steps: list[str]) -> int:
        """Count a game's course, and return its turns."""
        game, choices, picks = self.start.copy(), [], []
        for step in steps:
            choices.append(sum("+" not in other for other in game.legal_moves()))
            if not turn_is_open(game):
                picks.append(None if phase_of(game).is_prescribed else self._numbers.get(step))
            game.play(step)
        self.turns.add(len(picks))
        self.lengths[len(picks)] += 1
        # A player may forfeit before its first step.
        if choices:
            self.branching.add(statistics.fmean(choices))
        for tenth, mean in enumerate(self.branching_by_tenth if choices else ()):
            mean.add(choices[(2 * tenth + 1) * len(choices) // (2 * TENTHS)])
        for number in self._early_numbers.keys() & picks[: (len(picks) + 1) // 2]:
            self._early_numbers[number] += 1
        return len(picks)

    @property
    def typical(self) -> Played:
        """Of the games with the commonest winner and ending, the nearest to the mean length."""
        ((commonest, _),) = self._kinds.most_common(1)
        lengths = (turns for kind, turns in self._examples if kind == commonest)
        return self._examples[commonest, min(lengths, key=lambda n: abs(n - self.turns.value))]

    @property
    def early_numbers(self) -> dict[int, Estimate]:
        """For each number on the board, how often it was freely picked in a game's first half."""
        return {number: share_of(n, self.games) for number, n in self._early_numbers.items()}

    def figures(self) -> dict[str, object]:
        """The counts and every estimate."""
        return self.totals() | {
            "first_player_score": self.score,
            "first_color_score": self.by_color.estimate(),
            "swaps": share_of(self.swaps, self.games),
            "endings": {reason: self.ending(reason) for reason in sorted(self.endings)},
            "turns": self.turns.estimate(),
            "branching": self.branching.estimate(),
            "lead_changes": self.lead_changes.estimate(),
            "settled_at": self.settled.estimate(),
            "early_numbers": self.early_numbers,
        }
