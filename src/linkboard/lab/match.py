"""A round robin. Each opening is played twice, with the seats exchanged, unless they are kept."""

import contextlib
import hashlib
import itertools
import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field

from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.limits import Naming, duration, whole_number
from linkboard.engine.players import Bot
from linkboard.game.game import Game, ruleset_of, status_of
from linkboard.game.navigation import game_after
from linkboard.lab.arena import Fixture, Played
from linkboard.lab.entrants import check_entrants, players_files
from linkboard.lab.exports import exports_in, write_summary
from linkboard.lab.game_runs import MAX_GAMES, Engines, Listener, open_run
from linkboard.lab.statistics import Distinct, Scores
from linkboard.native.chance import seed_from
from linkboard.records.openings import read_openings
from linkboard.runs.options import RunOptions

MAX_PLAYERS = 64
_MAX_OPENING, _MAX_ANSWER_SECONDS, _MAX_ELO = 1000, 86400, 2000
_FAULTS_KEPT = 5


@dataclass(frozen=True)
class Match:
    """All that decides a match's games. A longer match starts with a shorter one's.

    Any `openings` are played in order from the start, before the random turns.
    """

    start: Game
    players: Sequence[str]
    seed: int
    opening_turns: int
    answer_seconds: float
    keep_seats: bool = False
    openings: Sequence[Sequence[str]] = ()
    bots: Mapping[str, Bot] = field(default_factory=dict)

    @property
    def pairings(self) -> list[tuple[int, int]]:
        """Every two players, by their places in the list."""
        return list(itertools.combinations(range(len(self.players)), 2))

    @property
    def seats(self) -> tuple[int, ...]:
        """The seat of a pairing's first player, in each game of one trial."""
        return (0,) if self.keep_seats else (0, 1)

    def count(self, games: int, named: Naming) -> int:
        """How many games there are in all, with so many for each pairing."""
        if whole_number(named("games"), games, len(self.seats), MAX_GAMES) % len(self.seats):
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
        parts = given.split(",") if isinstance(given, str) else given
        with contextlib.suppress(ValueError, TypeError):
            lower, upper = map(float, parts if isinstance(parts, Iterable) else ())
            if -_MAX_ELO <= lower < upper <= _MAX_ELO:
                return lower, upper
        raise LinkboardError(
            f"{named('sprt')} is two Elo differences, such as 0,50, not {quoted(given)}"
        )

    def fixture(self, number: int) -> Fixture:
        """Every pairing plays each opening before any goes on to the next."""
        pairings, book = self.pairings, self.openings
        trial, seat = divmod(number, len(self.seats))
        lap, pairing = divmod(trial, len(pairings))
        first, second = pairings[pairing][:: -1 if seat else 1]
        return Fixture(
            game_after(self.start, book[lap % len(book)]) if book else self.start,
            (self.players[first], self.players[second]),
            seed_from("game", self.seed, number),
            self.opening_turns,
            seed_from("opening", self.seed, lap),
            self.answer_seconds,
            # The most even of several openings would give a handicap back.
            opens_evenly=not self.keep_seats,
            is_repeated=lap >= len(book) if book else self.keep_seats,
            bots=self.bots,
        )

    def settings(self) -> dict[str, object]:
        """The match as plain data. What the first release lacked is left out unless it is used."""
        book = self.openings and hashlib.sha256(repr(self.openings).encode()).hexdigest()[:16]
        later = {"keep_seats": self.keep_seats, "openings": book}
        return {
            "kind": "match",
            "start": self.start.__getstate__(),
            "players": self.players,
            "seed": self.seed,
            "opening_turns": self.opening_turns,
            "answer_seconds": self.answer_seconds,
            **{name: value for name, value in later.items() if value},
            **players_files(name for name in self.players if name not in self.bots),
        }


def plan_match(
    start: Game,
    players: Sequence[str],
    seed: int,
    opening: int | None,
    openings: str | os.PathLike[str] | None,
    keep_seats: bool,
    answer_seconds: float,
    bots: Mapping[str, Bot],
    named: Naming,
) -> Match:
    """A match from what a user gives, once it is sure that it can be played."""
    if not 2 <= len(players) <= MAX_PLAYERS:
        raise LinkboardError(f"a match has 2 to {MAX_PLAYERS} players, such as: level=3 random")
    seconds = duration(named("answer_seconds"), answer_seconds, _MAX_ANSWER_SECONDS)
    if start.outcome:
        raise LinkboardError(f"the game is already over. {status_of(start)}")
    if openings is not None and start.steps:
        raise LinkboardError(f"the {named('openings')} are a game's first moves, so give no others")
    book = () if openings is None else read_openings(openings, start)
    usual = 0 if book or keep_seats else ruleset_of(start).tuning.opening_turns
    turns = whole_number(named("opening"), usual if opening is None else opening, 0, _MAX_OPENING)
    check_entrants((name for name in players if name not in bots), start, seconds)
    seed = whole_number(named("seed"), seed)
    return Match(start, players, seed, turns, seconds, bool(keep_seats), book, bots)


@dataclass
class Standing:
    """One player's results against some others. A trial with an unfinished game is not scored."""

    results: Counter[float | None] = field(default_factory=Counter)
    forfeits: int = 0
    trials: Scores = field(default_factory=Scores)

    def add(self, games: Sequence[Played], seats: Iterable[int]) -> None:
        """Count one trial's games, in which the player had these seats."""
        scores = [played.score_of(seat) for played, seat in zip(games, seats, strict=True)]
        self.results.update(scores)
        self.forfeits += sum(
            bool(p.fault) and not won for p, won in zip(games, scores, strict=True)
        )
        if None not in scores:
            self.trials.add(sum(filter(None, scores)) / len(scores))

    def summary(self) -> dict[str, object]:
        """As plain data. An Elo figure without a bound is None."""
        score = self.trials.estimate()
        elo = (round(e, 1) if math.isfinite(e) else None for e in self.trials.elo())
        kinds = {"wins": 1.0, "draws": 0.5, "losses": 0.0, "unfinished": None}
        return {
            "games": self.results.total(),
            **{name: self.results[result] for name, result in kinds.items()},
            "forfeits": self.forfeits,
            "score": {name: round(value, 4) for name, value in asdict(score).items()},
            "elo": dict(zip(("value", "low", "high"), elo, strict=True)),
        }


class Crosstable:
    """A match's results so far. `sprt` is the two Elo differences to decide between, if any."""

    def __init__(self, match: Match, sprt: tuple[float, float] | None = None) -> None:
        self.match, self._sprt = match, sprt
        self.by_pairing = {pairing: Standing() for pairing in match.pairings}
        self.by_player = [Standing() for _ in match.players]
        self.games = 0
        self.verdict: bool | None = None
        self.faults: list[str] = []
        self.engines, self._seen = Engines(), Distinct()

    @property
    def distinct_games(self) -> int:
        """How many different games have been counted."""
        return min(self.games, len(self._seen))

    def count(self, games: Iterable[Played]) -> None:
        """Count games, in the match's order, until they run out or the test has a verdict."""
        waiting, seats = iter(games), self.match.seats
        trials = zip(*[waiting] * len(seats), strict=False)
        for (first, second), trial in zip(itertools.cycle(self.by_pairing), trials):
            self.by_pairing[first, second].add(trial, seats)
            self.by_player[first].add(trial, seats)
            self.by_player[second].add(trial, (1 - seat for seat in seats))
            for played in trial:
                self._note(played)
            if self._sprt:
                self.verdict = self.by_player[0].trials.verdict(*self._sprt)
                if self.verdict is not None:
                    return

    def _note(self, played: Played) -> None:
        self.games += 1
        self.engines.add(played)
        self._seen.add(seed_from(played.steps))
        if played.fault and len(self.faults) < _FAULTS_KEPT:
            loser = played.players[1 - (played.player or 0)]
            self.faults.append(f"{loser} forfeited game {self.games}: {played.fault}")

    def summary(self) -> dict[str, object]:
        """As plain data. A pairing's figures are its first player's."""
        names = self.match.players
        bounds = self._sprt and {"lower": self._sprt[0], "upper": self._sprt[1]}
        accepted = None if self.verdict is None else ("lower", "upper")[self.verdict]
        return {
            "format": 1,
            "game": self.match.start.spec,
            "games": self.games,
            "distinct_games": self.distinct_games,
            "keep_seats": self.match.keep_seats,
            "openings": len(self.match.openings),
            "players": [
                {"player": name, **standing.summary()}
                for name, standing in zip(names, self.by_player, strict=True)
            ],
            "pairings": [
                {"player": names[first], "opponent": names[second], **standing.summary()}
                for (first, second), standing in self.by_pairing.items()
            ],
            "sprt": bounds and bounds | {"accepted": accepted},
            "faults": self.faults,
            "engines": self.engines.games,
            "warning": self.engines.warning(),
        }


def run_match(table: Crosstable, count: int, options: RunOptions, listener: Listener) -> None:
    """Play and count so many games, and write the files if the run has a folder."""
    match = table.match
    with open_run(options, match.settings(), listener) as run:
        with exports_in(options.folder) as exports:
            table.count(exports.passing("Match", match.start, run.play("", match.fixture, count)))
        if options.folder:
            write_summary(options.folder, table.summary())
