"""A round robin in pairs of games: each opening is played twice, with the seats exchanged."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field

from linkboard.compiled.chance import seed_from
from linkboard.game.game import Game
from linkboard.lab.arena import Fixture, Played
from linkboard.lab.runs import Engines
from linkboard.lab.statistics import Distinct, Scores

MAX_PLAYERS = 64
_FAULTS_KEPT = 5


@dataclass(frozen=True)
class Match:
    """All that decides a match's games. A longer match starts with a shorter one's."""

    start: Game
    players: Sequence[str]
    seed: int
    opening_turns: int
    answer_seconds: float

    @property
    def pairings(self) -> list[tuple[int, int]]:
        """Every two players, by their places in the list."""
        return list(itertools.combinations(range(len(self.players)), 2))

    def fixture(self, number: int) -> Fixture:
        """Every pairing plays each opening before any goes on to the next."""
        pairings = self.pairings
        lap, pairing = divmod(number // 2, len(pairings))
        first, second = pairings[pairing][:: -1 if number % 2 else 1]
        return Fixture(
            self.start,
            (self.players[first], self.players[second]),
            seed_from("game", self.seed, number),
            self.opening_turns,
            seed_from("opening", self.seed, lap),
            self.answer_seconds,
        )

    def settings(self) -> dict[str, object]:
        """The match as plain data."""
        return {"kind": "match", **vars(self), "start": self.start.__getstate__()}


@dataclass
class Standing:
    """One player's results against some others. A pair with an unfinished game is not scored."""

    results: Counter[float | None] = field(default_factory=Counter)
    forfeits: int = 0
    pairs: Scores = field(default_factory=Scores)

    def add(self, pair: Sequence[Played], seats: Sequence[int]) -> None:
        """Count two games, in which the player had these seats."""
        scores = [played.score_of(seat) for played, seat in zip(pair, seats, strict=True)]
        self.results.update(scores)
        self.forfeits += sum(bool(p.fault) and not won for p, won in zip(pair, scores, strict=True))
        if scores[0] is not None and scores[1] is not None:
            self.pairs.add((scores[0] + scores[1]) / 2)

    def summary(self) -> dict[str, object]:
        """As plain data. An Elo figure without a bound is None."""
        score = self.pairs.estimate()
        elo = (round(e, 1) if math.isfinite(e) else None for e in self.pairs.elo())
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
        waiting = iter(games)
        pairs = zip(waiting, waiting, strict=False)
        for (first, second), pair in zip(itertools.cycle(self.by_pairing), pairs):
            self.by_pairing[first, second].add(pair, (0, 1))
            self.by_player[first].add(pair, (0, 1))
            self.by_player[second].add(pair, (1, 0))
            for played in pair:
                self._note(played)
            if self._sprt:
                self.verdict = self.by_player[0].pairs.verdict(*self._sprt)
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
