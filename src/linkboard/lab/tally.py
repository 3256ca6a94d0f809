"""What a set of self-play games from one position shows, counted in fixed memory."""

import itertools
import random
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from linkboard.game.game import Game, phase_of, turn_is_open
from linkboard.lab.arena import Played
from linkboard.lab.statistics import Distinct, Estimate, Mean, Scores, share_of
from linkboard.native.chance import seed_from

FAIR_LOW = 0.45
FAIR_HIGH = 0.55
"""A game counts as fair if the first player's score lies between these two."""
TENTHS = 10
"""A game's course is charted in this many equal parts."""
_MOST_WAYS = 10**30
"""A turn of hundreds of steps could be played in more ways than a float can count."""
_LEADING = 0.6
"""A player with at least this expected score has the lead."""
_SETTLED = 0.8
"""A game is settled once the winner's expected score stays at least this high."""


def is_fair(score: Estimate) -> bool:
    """Whether the whole interval lies within the fair range."""
    return score.low >= FAIR_LOW and score.high <= FAIR_HIGH


def is_unfair(score: Estimate) -> bool:
    """Whether the whole interval lies outside the fair range."""
    return score.low > FAIR_HIGH or score.high < FAIR_LOW


def is_decided(score: Estimate) -> bool:
    """Whether the interval shows either fairness or an advantage."""
    return is_fair(score) or not score.includes(0.5)


def lead_changes(values: Sequence[float]) -> int:
    """How often the lead passes between the players, given player 0's expected scores."""
    clear_values = (value for value in values if max(value, 1 - value) >= _LEADING)
    leaders = (0 if value > 0.5 else 1 for value in clear_values)
    return sum(1 for before, after in itertools.pairwise(leaders) if before != after)


def settled_at(values: Sequence[float | None], winner: int) -> float:
    """The share of a game that had passed when its winner was last in doubt.

    `values` has player 0's expected score before each step, where it is known.
    """
    last_doubt = 0
    for number, value in enumerate(values, 1):
        if value is None:
            continue
        winners_value = value if winner == 0 else 1 - value
        if winners_value < _SETTLED:
            last_doubt = number
    return last_doubt / len(values)


class Results:
    """Who won a set of games from one position. In a score, a draw counts as half a win."""

    def __init__(self, start: Game) -> None:
        self.start = start
        self.games = 0
        self.swaps = 0
        self.wins = dict.fromkeys(start.colors, 0)
        self.player_wins = [0, 0]
        self.endings: Counter[str] = Counter()
        self.by_color = Scores()
        """The scores of the starter's colour."""
        self.by_player = Scores()
        """The scores of player 0, who holds the other colour after a swap."""
        self._seen = Distinct()

    def add(self, played: Played) -> None:
        """Count one game. One that was cut short is not scored."""
        self.games += 1
        if "swap" in played.steps:
            self.swaps += 1
        self.endings[played.reason] += 1
        self._seen.add(seed_from(played.steps))
        if played.winner and played.player is not None:
            self.wins[played.winner] += 1
            self.player_wins[played.player] += 1
        score = played.score_of(0)
        if score is None:
            return
        self.by_player.add(score)
        if played.winner is None:
            self.by_color.add(0.5)
        else:
            self.by_color.add(1.0 if played.winner == self.start.colors[0] else 0.0)

    def count(self, games: Iterable[Played]) -> Self:
        """Count all the games, and return this same object."""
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

    @property
    def draws(self) -> int:
        """How many games were drawn, for any reason."""
        return self.by_player.count - sum(self.player_wins)

    @property
    def draw_share(self) -> Estimate:
        """How often games were drawn."""
        return share_of(self.draws, self.games)

    def ending(self, reason: str) -> Estimate:
        """How often games ended in one way."""
        return share_of(self.endings[reason], self.games)

    def totals(self) -> dict[str, object]:
        """The counts, as plain data."""
        return {
            "games": self.games,
            "wins": self.wins,
            "player_wins": self.player_wins,
            "draws": self.draws,
            "unfinished": self.games - self.by_player.count,
            "distinct_games": self.distinct,
        }


def _choices_in(game: Game) -> list[str]:
    """The legal steps, but for such as `e4+declare`, which is no further choice of a place."""
    return [step for step in game.legal_moves() if "+" not in step]


def _ways_to_play_turn(game: Game, choices: list[str], chance: random.Random) -> int:
    """Estimate how many sequences of steps make a whole turn, by Knuth's method.

    That plays one turn at random, and multiplies the numbers of choices. It is right on average.
    """
    trial = game.copy()
    ways = 1
    while True:
        ways *= len(choices)
        trial.play(chance.choice(choices))
        if trial.player_to_move != game.player_to_move:
            return ways
        choices = _choices_in(trial)


class _Ending(NamedTuple):
    """Which player won a game, if either did, and why it ended."""

    player: int | None
    reason: str


class _Course(NamedTuple):
    """What playing one game through again shows."""

    choices: list[int]
    """For each step, how many steps there were to choose from."""
    picks: list[int | None]
    """For each turn, the number on its first cell, if that has one and was freely chosen."""
    ways: list[int]
    """For each turn, an estimate of how many whole turns there were to choose from."""


class Tally(Results):
    """The results, and how the games went. Each game counts once in every mean."""

    def __init__(self, start: Game) -> None:
        super().__init__(start)
        self.turns = Mean()
        self.lengths: Counter[int] = Counter()
        """How many games had each number of turns."""
        self.branching = Mean()
        self.turn_branching = Mean()
        """It differs from `branching` only if the game `has_long_turns`, of several steps."""
        self.has_long_turns = False
        self.branching_by_tenth = [Mean() for _ in range(TENTHS)]
        self.lead_changes = Mean()
        self.settled = Mean()
        self.settled_by_tenth = [0] * TENTHS
        """How many games were settled in each tenth of their length."""
        self.first_steps: defaultdict[str, Scores] = defaultdict(Scores)
        """For each first step, the scores of whoever made it."""
        self._ending_counts: Counter[_Ending] = Counter()
        # For each ending, the first game of each length. `typical` picks from these.
        self._examples: defaultdict[_Ending, dict[int, Played]] = defaultdict(dict)
        self._number_on_cell = start.board.numbers
        self._early_picks = dict.fromkeys(sorted(set(self._number_on_cell.values())), 0)

    def add(self, played: Played) -> None:
        """Count one game. The steps that led to the start are no part of its course."""
        super().add(played)
        given_steps = len(self.start.steps)
        steps = played.steps[given_steps:]
        course = self._replay(steps)
        turns = len(course.picks)
        self.turns.add(turns)
        self.lengths[turns] += 1
        ending = _Ending(played.player, played.reason)
        self._ending_counts[ending] += 1
        self._examples[ending].setdefault(turns, played)
        self._add_branching(course.choices)
        if course.ways:
            self.turn_branching.add(statistics.fmean(min(ways, _MOST_WAYS) for ways in course.ways))
        self._add_early_picks(course.picks)
        self._add_values(played.values[given_steps:], winner=played.player)
        score = played.score_of(self.start.player_to_move or 0)
        if score is not None and turns > 0:
            self.first_steps[steps[0]].add(score)

    def _replay(self, steps: list[str]) -> _Course:
        game = self.start.copy()
        course = _Course(choices=[], picks=[], ways=[])
        chance = random.Random(seed_from(steps))
        for step in steps:
            choices = _choices_in(game)
            course.choices.append(len(choices))
            phase = phase_of(game)
            if not turn_is_open(game):
                course.picks.append(None if phase.is_prescribed else self._number_on_cell.get(step))
                # A challenge in Mirador can be played in countless ways, and decides nothing.
                if not phase.is_settled:
                    course.ways.append(_ways_to_play_turn(game, choices, chance))
            elif not phase.is_settled:
                self.has_long_turns = True
            game.play(step)
        return course

    def _add_branching(self, choices: list[int]) -> None:
        if not choices:
            # A player may forfeit before its first step.
            return
        self.branching.add(statistics.fmean(choices))
        for tenth, mean in enumerate(self.branching_by_tenth):
            middle_of_tenth = (2 * tenth + 1) * len(choices) // (2 * TENTHS)
            mean.add(choices[middle_of_tenth])

    def _add_early_picks(self, picks: list[int | None]) -> None:
        first_half = picks[: (len(picks) + 1) // 2]
        for number in self._early_picks:
            if number in first_half:
                self._early_picks[number] += 1

    def _add_values(self, values: list[float | None], winner: int | None) -> None:
        known = [value for value in values if value is not None]
        if not known:
            return
        self.lead_changes.add(lead_changes(known))
        if winner is not None:
            share = settled_at(values, winner)
            self.settled.add(share)
            self.settled_by_tenth[min(TENTHS - 1, int(share * TENTHS))] += 1

    @property
    def typical(self) -> Played:
        """Of the games with the commonest winner and ending, the nearest to the mean length."""
        commonest = max(self._ending_counts, key=lambda ending: self._ending_counts[ending])
        by_length = self._examples[commonest]
        return by_length[min(by_length, key=lambda turns: abs(turns - self.turns.value))]

    @property
    def early_numbers(self) -> dict[int, Estimate]:
        """For each number on the board, how often it was freely picked in a game's first half."""
        return {number: share_of(games, self.games) for number, games in self._early_picks.items()}

    def figures(self) -> dict[str, object]:
        """The counts and every estimate, for a summary."""
        return self.totals() | {
            "first_player_score": self.score,
            "first_color_score": self.by_color.estimate(),
            "swaps": share_of(self.swaps, self.games),
            "endings": {reason: self.ending(reason) for reason in sorted(self.endings)},
            "turns": self.turns.estimate(),
            "branching": self.branching.estimate(),
            "turn_branching": self.turn_branching.estimate(),
            "lead_changes": self.lead_changes.estimate(),
            "settled_at": self.settled.estimate(),
            "early_numbers": self.early_numbers,
        }
