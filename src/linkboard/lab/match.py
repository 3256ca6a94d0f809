"""A match between players: a round robin, or a gauntlet that the first of them runs.

Games are played in trials. A trial is usually a pair of games from one opening, with the seats
exchanged. If the seats are kept, it is one game. Trials are independent of each other, which the
two games of a pair are not, so intervals are computed from trials.
"""

import hashlib
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.limits import Naming, duration, whole_number
from linkboard.engine.players import Bot
from linkboard.game.game import Game, ruleset_of, status_of
from linkboard.game.navigation import game_after
from linkboard.lab.arena import Fixture, Played
from linkboard.lab.entrants import check_entrants, players_files
from linkboard.lab.exports import exports_in, write_summary
from linkboard.lab.game_runs import MAX_GAMES, Engines, Listener, open_run
from linkboard.lab.standings import ByColor, Pace, Standing
from linkboard.lab.statistics import Distinct
from linkboard.native.chance import seed_from
from linkboard.records.openings import read_openings
from linkboard.runs.options import RunOptions

MAX_PLAYERS = 64
_MAX_OPENING_TURNS = 1000
_MAX_ANSWER_SECONDS = 24 * 60 * 60
_MAX_ELO = 2000
_FAULTS_KEPT = 5
_HASH_DIGITS = 16


def _two_numbers(given: object) -> tuple[float, float] | None:
    """The numbers in a pair, or in text such as `0,50`."""
    parts = given.split(",") if isinstance(given, str) else given
    if not isinstance(parts, Iterable):
        return None
    try:
        first, second = map(float, parts)
    except (ValueError, TypeError):
        return None
    return first, second


@dataclass(frozen=True)
class Match:
    """All that decides a match's games.

    Their count is no part of it. A longer match begins with the games of a shorter one, so a match
    can be extended.
    """

    start: Game
    players: Sequence[str]
    seed: int
    opening_turns: int
    """How many random turns open each trial."""
    answer_seconds: float
    keep_seats: bool = False
    openings: Sequence[Sequence[str]] = ()
    """The steps of each given opening. They are used in turn, and come before any random turns."""
    bots: Mapping[str, Bot] = field(default_factory=dict)
    """By name, those players that are a user's objects."""
    gauntlet: bool = False
    """Whether the first player meets each of the others, and they do not meet each other."""

    @property
    def pairings(self) -> list[tuple[int, int]]:
        """Every two players who meet, by their places in the list."""
        if self.gauntlet:
            return [(0, other) for other in range(1, len(self.players))]
        return list(itertools.combinations(range(len(self.players)), 2))

    @property
    def seats(self) -> tuple[int, ...]:
        """The seat of a pairing's first player, in each game of one trial."""
        return (0,) if self.keep_seats else (0, 1)

    def count(self, games: int, named: Naming) -> int:
        """How many games there are in all, if each pairing plays `games`."""
        trial_size = len(self.seats)
        if whole_number(named("games"), games, trial_size, MAX_GAMES) % trial_size != 0:
            raise LinkboardError(
                f"games are played in pairs, so {named('games')} is even, not {games}"
            )
        return games * len(self.pairings)

    def elo_bounds(self, given: object, named: Naming) -> tuple[float, float] | None:
        """The two Elo differences of a sequential test, from a pair or from text."""
        if given is None:
            return None
        if len(self.players) != 2:
            raise LinkboardError(f"{named('sprt')} compares two players, and no more")
        if bounds := _two_numbers(given):
            lower, upper = bounds
            if -_MAX_ELO <= lower < upper <= _MAX_ELO:
                return bounds
        raise LinkboardError(
            f"{named('sprt')} is two Elo differences, such as 0,50, not {quoted(given)}"
        )

    def fixture(self, number: int) -> Fixture:
        """The game with this number. In each round, every pairing plays the same opening."""
        pairings = self.pairings
        trial, seat = divmod(number, len(self.seats))
        round_number, pairing = divmod(trial, len(pairings))
        first, second = pairings[pairing]
        if seat == 1:
            first, second = second, first
        if self.openings:
            start = game_after(self.start, self.openings[round_number % len(self.openings)])
            is_repeated = round_number >= len(self.openings)
        else:
            start = self.start
            is_repeated = self.keep_seats
        return Fixture(
            start,
            players=(self.players[first], self.players[second]),
            seed=seed_from("game", self.seed, number),
            opening_turns=self.opening_turns,
            opening_seed=seed_from("opening", self.seed, round_number),
            answer_seconds=self.answer_seconds,
            # Seats are kept to measure a handicap, which the most even opening would give back.
            opens_evenly=not self.keep_seats,
            is_repeated=is_repeated,
            bots=self.bots,
        )

    def settings(self) -> dict[str, object]:
        """The match as a run's folder stores it."""
        settings: dict[str, object] = {
            "kind": "match",
            "start": self.start.__getstate__(),
            "players": self.players,
            "seed": self.seed,
            "opening_turns": self.opening_turns,
            "answer_seconds": self.answer_seconds,
        }
        # The first release's folders lack these three. They must still resume, so each is stored
        # only if it is used.
        if self.keep_seats:
            settings["keep_seats"] = True
        if self.gauntlet:
            settings["gauntlet"] = True
        if self.openings:
            digest = hashlib.sha256(repr(self.openings).encode()).hexdigest()
            settings["openings"] = digest[:_HASH_DIGITS]
        return settings | players_files(name for name in self.players if name not in self.bots)


def plan_match(
    start: Game,
    players: Sequence[str],
    *,
    seed: int,
    opening: int | None,
    openings: str | os.PathLike[str] | None,
    keep_seats: bool,
    gauntlet: bool,
    answer_seconds: float,
    bots: Mapping[str, Bot],
    named: Naming,
) -> Match:
    """Check what a user has asked for, and make a match of it.

    `opening` is a number of random turns, and `openings` is the path of a file.
    """
    if not 2 <= len(players) <= MAX_PLAYERS:
        raise LinkboardError(f"a match has 2 to {MAX_PLAYERS} players, such as: level=3 random")
    seconds = duration(named("answer_seconds"), answer_seconds, _MAX_ANSWER_SECONDS)
    if start.outcome:
        raise LinkboardError(f"the game is already over. {status_of(start)}")
    if openings is not None and start.steps:
        raise LinkboardError(f"the {named('openings')} are a game's first moves, so give no others")
    book = () if openings is None else read_openings(openings, start)
    if opening is None:
        opening = 0 if book or keep_seats else ruleset_of(start).tuning.opening_turns
    opening_turns = whole_number(named("opening"), opening, 0, _MAX_OPENING_TURNS)
    check_entrants((name for name in players if name not in bots), start, seconds)
    return Match(
        start,
        players,
        seed=whole_number(named("seed"), seed),
        opening_turns=opening_turns,
        answer_seconds=seconds,
        keep_seats=bool(keep_seats),
        openings=book,
        bots=bots,
        gauntlet=bool(gauntlet),
    )


class Crosstable:
    """A match's results so far. `sprt` is the two Elo differences to decide between, if any."""

    def __init__(self, match: Match, sprt: tuple[float, float] | None = None) -> None:
        self.match = match
        self.by_pairing = {pairing: Standing() for pairing in match.pairings}
        """The standing of each pairing's first player against its second."""
        self.by_player = [Standing() for _ in match.players]
        self.colors = [ByColor(match.start) for _ in match.players]
        self.paces = [Pace() for _ in match.players]
        self.games = 0
        self.verdict: bool | None = None
        """True once the sequential test accepts the upper Elo, and False for the lower."""
        self.faults: list[str] = []
        """A sentence on each of the first few forfeits."""
        self.engines = Engines()
        self._sprt = sprt
        self._seen = Distinct()

    @property
    def distinct_games(self) -> int:
        """How many different games have been counted."""
        return min(self.games, len(self._seen))

    def count(self, games: Iterable[Played]) -> None:
        """Count games, in the match's order, until they run out or the test has a verdict."""
        waiting = iter(games)
        seats = self.match.seats
        other_seats = [1 - seat for seat in seats]
        for first, second in itertools.cycle(self.by_pairing):
            trial = list(itertools.islice(waiting, len(seats)))
            if len(trial) < len(seats):
                return
            self.by_pairing[first, second].add(trial, seats)
            self._credit(first, trial, seats)
            self._credit(second, trial, other_seats)
            for played in trial:
                self._note(played)
            if self._sprt:
                self.verdict = self.by_player[0].trials.verdict(*self._sprt)
                if self.verdict is not None:
                    return

    def _credit(self, player: int, trial: Sequence[Played], seats: Sequence[int]) -> None:
        self.by_player[player].add(trial, seats)
        for played, seat in zip(trial, seats, strict=True):
            self.colors[player].add(played, seat)
            self.paces[player].add(played, seat)

    def _note(self, played: Played) -> None:
        self.games += 1
        self.engines.add(played)
        self._seen.add(seed_from(played.steps))
        if played.fault and len(self.faults) < _FAULTS_KEPT:
            loser = played.players[1 - (played.player or 0)]
            self.faults.append(f"{loser} forfeited game {self.games}: {played.fault}")

    def _sprt_summary(self) -> dict[str, object] | None:
        if self._sprt is None:
            return None
        lower, upper = self._sprt
        accepted = {True: "upper", False: "lower", None: None}[self.verdict]
        return {"lower": lower, "upper": upper, "accepted": accepted}

    def _player_summary(self, player: int) -> dict[str, object]:
        return {
            "player": self.match.players[player],
            **self.by_player[player].summary(),
            "by_color": self.colors[player].summary(),
            "seconds": self.paces[player].summary(),
        }

    def summary(self) -> dict[str, object]:
        """The results as plain data. A pairing's figures are its first player's."""
        names = self.match.players
        return {
            "format": 1,
            "game": self.match.start.spec,
            "games": self.games,
            "distinct_games": self.distinct_games,
            "keep_seats": self.match.keep_seats,
            "gauntlet": self.match.gauntlet,
            "openings": len(self.match.openings),
            "players": [self._player_summary(player) for player in range(len(names))],
            "pairings": [
                {"player": names[first], "opponent": names[second], **standing.summary()}
                for (first, second), standing in self.by_pairing.items()
            ],
            "sprt": self._sprt_summary(),
            "faults": self.faults,
            "engines": self.engines.games,
            "warning": self.engines.warning(),
        }


def run_match(table: Crosstable, count: int, options: RunOptions, listener: Listener) -> None:
    """Play `count` games into the table, and write the files if the run has a folder."""
    match = table.match

    def timed_fixture(number: int) -> Fixture:
        return replace(match.fixture(number), keeps_times=True)

    with open_run(options, match.settings(), listener) as run:
        with exports_in(options.folder) as exports:
            games = run.play(title="", fixture=timed_fixture, count=count)
            table.count(exports.passing("Match", match.start, games))
        if options.folder:
            write_summary(options.folder, table.summary())
