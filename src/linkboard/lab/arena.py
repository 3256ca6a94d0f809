"""One game between two players, from what is to be played to what happened."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from linkboard.adapters.program import Forfeit, OutsideBot, Resignation
from linkboard.core.errors import IllegalMove, quoted
from linkboard.core.text import visible
from linkboard.core.view import Outcome
from linkboard.engine.engine import Engine
from linkboard.engine.players import Bot, SearchBot, random_choice
from linkboard.game.game import Game, phase_of, ruleset_of, turn_is_open
from linkboard.lab.entrants import LocalBot, entrant
from linkboard.native.chance import seed_from
from linkboard.records.record import EARLY_ENDINGS, Record, early_ending, record_of
from linkboard.search.budget import MEMORY_MB_BOUNDS, Budget

DEFAULT_ANSWER_SECONDS = 30.0
FIRST_ENGINE = "engine 1"
_ENGINE_PLAYER = re.compile(r"\s*(level|nodes|seconds)\s*=", re.IGNORECASE)
_OPENING_TRIES, _JUDGING_NODES = 8, 2000


@dataclass(frozen=True)
class Fixture:
    """A game to play. It opens with random turns, which `opening_seed` alone decides.

    `bots` has those of the players that are objects.
    """

    start: Game
    players: tuple[str, str]
    seed: int
    opening_turns: int = 0
    opening_seed: int = 0
    answer_seconds: float = DEFAULT_ANSWER_SECONDS
    opens_evenly: bool = True
    is_repeated: bool = False
    """These players have had these seats from this position before."""
    bots: Mapping[str, Bot] = field(default_factory=dict)

    @property
    def needs_variety(self) -> bool:
        """Whether nothing but the players' own chance makes it differ from the next."""
        return (self.is_repeated or self.players[0] == self.players[1]) and not self.opening_turns


@dataclass(frozen=True)
class Played:
    """A finished game. `values` has player 0's expected score before each step, if searched.

    `engines` says, for each seat that our own engine took, which one it was and with what weights.
    """

    players: Sequence[str]
    steps: list[str]
    winner: str | None
    player: int | None
    reason: str
    fault: str = ""
    values: list[float | None] = field(default_factory=list)
    engines: Sequence[str] = ()

    @property
    def engine_names(self) -> Sequence[str]:
        """The `engines`. The first release kept none, and had only its own."""
        first = (FIRST_ENGINE * bool(_ENGINE_PLAYER.match(name)) for name in self.players)
        return self.engines or list(first)

    def score_of(self, player: int) -> float | None:
        """One player's score, or None if the game was cut short."""
        if self.player is None:
            return None if self.reason == "limit" else 0.5
        return float(self.player == player)

    def record(self, start: Game, number: int) -> Record:
        """The game as a record."""
        game = start.copy()
        for step in self.steps[len(start.steps) :]:
            game.play(step)
        tags = {"Round": str(number + 1), "Player1": self.players[0], "Player2": self.players[1]}
        record = record_of(game, tags | ({"Fault": self.fault} if self.fault else {}))
        if self.reason in EARLY_ENDINGS:
            record.ending = Outcome(self.winner, self.player, self.reason)
        return record


def _random_turns(start: Game, turns: int, seed: int) -> Game:
    game, wanted = start.copy(), len(start.turns) + turns
    while game.outcome is None and (len(game.turns) < wanted or turn_is_open(game)):
        game.play(random_choice(game, seed))
    return game


def opening(start: Game, turns: int, seed: int, tries: int = _OPENING_TRIES) -> Game:
    """Of several random openings, the one that a brief search finds most even.

    A lopsided one would go to the same seat in both games, and say nothing about the players.
    """
    nodes = math.ceil(_JUDGING_NODES * ruleset_of(start).tuning.node_scale)

    def bias(game: Game) -> float:
        if game.outcome or phase_of(game).is_settled:
            return math.inf
        engine = Engine(ruleset_of(game), memory_mb=MEMORY_MB_BOUNDS[0], brief=True)
        return abs(engine.think(game, Budget(nodes=nodes)).value - 0.5)

    for length in range(turns, 0, -1):
        tried = (_random_turns(start, length, seed_from(seed, n)) for n in range(tries))
        least, best = min(((bias(game), game) for game in tried), key=lambda pair: pair[0])
        if least < math.inf:
            return best
    return start.copy()


def play_out(game: Game, bots: Sequence[Bot], names: Sequence[str]) -> Played:
    """Play the game to its end. A player that fails loses it."""
    values: list[float | None] = [None] * len(game.steps)
    outcome, fault = game.outcome, ""
    while outcome is None:
        mover = game.player_to_move or 0
        bot, step = bots[mover], ""
        try:
            step = bot.choose(game)
            game.play(step)
        except Resignation:
            outcome = early_ending(game, 1 - mover, "resignation")
        except (Forfeit, IllegalMove) as cause:
            fault = f"it played {quoted(step)}, but {cause}" if step else visible(str(cause))
            outcome = early_ending(game, 1 - mover, "forfeit")
        else:
            found = bot.latest if isinstance(bot, SearchBot) else None
            values.append(round(abs(mover - found.value), 3) if found else None)
            outcome = game.outcome
    engines = [bot.engine_name(game) if isinstance(bot, SearchBot) else "" for bot in bots]
    ending = outcome.winner, outcome.player, outcome.reason
    return Played(names, game.steps, *ending, fault, values, engines)


def play_fixture(fixture: Fixture) -> Played:
    """Seat the players and play."""
    tries, seconds = _OPENING_TRIES if fixture.opens_evenly else 1, fixture.answer_seconds
    game = opening(fixture.start, fixture.opening_turns, fixture.opening_seed, tries)
    bots = [
        LocalBot(fixture.bots[name], seconds)
        if name in fixture.bots
        else entrant(name, seed_from(fixture.seed, seat), seconds)
        for seat, name in enumerate(fixture.players)
    ]
    for bot in bots:
        if isinstance(bot, SearchBot):
            bot.varied = fixture.needs_variety
    played = play_out(game, bots, fixture.players)
    for seat, bot in enumerate(bots):
        if isinstance(bot, OutsideBot):
            bot.release(healthy=not played.fault or played.player == seat)
    return played
