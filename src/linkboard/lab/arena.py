"""Playing one game between two players. A `Fixture` goes in, and a `Played` comes out."""

import math
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from linkboard.adapters.program import Forfeit, OutsideBot, Resignation
from linkboard.core.errors import IllegalMove, quoted
from linkboard.core.text import visible
from linkboard.core.view import Outcome
from linkboard.engine.engine import Engine
from linkboard.engine.players import Bot, SearchBot, engine_name, random_choice
from linkboard.game.game import Game, phase_of, ruleset_of, turn_is_open
from linkboard.game.navigation import game_after
from linkboard.lab.entrants import LocalBot, entrant, get_ready
from linkboard.native.chance import seed_from
from linkboard.records.random_turns import mark_random_turns
from linkboard.records.record import EARLY_ENDINGS, Record, early_ending, record_of
from linkboard.search.budget import MEMORY_MB_BOUNDS, Budget

DEFAULT_ANSWER_SECONDS = 30.0
_FIRST_ENGINE = "engine 1"
_ENGINE_PLAYER = re.compile(r"\s*(level|nodes|seconds)\s*=", re.IGNORECASE)
_OPENING_TRIES = 8
_JUDGING_NODES = 2000
_NO_TIMES = ((), ())
SECONDS_DIGITS = 6
"""Times are kept to the microsecond."""


@dataclass(frozen=True)
class Fixture:
    """All that a worker needs in order to play one game."""

    start: Game
    players: tuple[str, str]
    """The players' names, by seat."""
    seed: int
    opening_turns: int = 0
    """How many random turns are played before the players take over."""
    opening_seed: int = 0
    """This alone decides the random turns, so that two games can share them."""
    answer_seconds: float = DEFAULT_ANSWER_SECONDS
    opens_evenly: bool = True
    """Whether to take the most even of several random openings, and not just the first."""
    is_repeated: bool = False
    """Whether these players have had these seats from this position before."""
    bots: Mapping[str, Bot] = field(default_factory=dict)
    """By name, those players that are a user's objects."""
    keeps_times: bool = False
    """Whether the result has the players' times. Without them a run repeats byte for byte."""

    @property
    def needs_variety(self) -> bool:
        """Whether the engine must add chance to its choices, or the game would repeat another."""
        is_self_play = self.players[0] == self.players[1]
        return (self.is_repeated or is_self_play) and self.opening_turns == 0


@dataclass(frozen=True)
class Played:
    """A finished game. Journals store these, so the fields keep their names."""

    players: Sequence[str]
    steps: list[str]
    winner: str | None
    """The colour that won, if one did."""
    player: int | None
    """The seat that won, if one did."""
    reason: str
    fault: str = ""
    """If the game was forfeited, what the loser did."""
    values: list[float | None] = field(default_factory=list)
    """Player 0's expected score before each step, where our engine searched for the step."""
    engines: Sequence[str] = ()
    """For each seat, which version of our engine took it and with what weights, if any did."""
    random_turns: Sequence[int] = ()
    """The numbers of the opening's random turns, from 1. Older journals lack them."""
    turn_seconds: Sequence[Sequence[float]] = field(default=_NO_TIMES, compare=False)
    """For each seat, how long each turn took that it finished, if the times were kept."""

    @property
    def engine_names(self) -> Sequence[str]:
        """The `engines`, also for a stored game that lacks them."""
        if self.engines:
            return self.engines
        # The first release's journals name no engines, because there was only one.
        return [_FIRST_ENGINE if _ENGINE_PLAYER.match(name) else "" for name in self.players]

    def score_of(self, player: int) -> float | None:
        """One player's score, or None if the game was cut short at the limit on its length."""
        if self.player is None:
            return None if self.reason == "limit" else 0.5
        return 1.0 if self.player == player else 0.0

    def _game(self, start: Game) -> Game:
        return game_after(start, self.steps[len(start.steps) :])

    def color_of(self, player: int, start: Game) -> str:
        """The colour that a player held at the end, after any swap."""
        if self.winner is None:
            return self._game(start).player_colors[player]
        (loser,) = set(start.colors) - {self.winner}
        return self.winner if player == self.player else loser

    def record(self, start: Game, number: int) -> Record:
        """The game as a record. `number` counts the run's games from 0."""
        tags = {"Round": str(number + 1), "Player1": self.players[0], "Player2": self.players[1]}
        if self.fault:
            tags["Fault"] = self.fault
        record = record_of(self._game(start), tags)
        if self.random_turns:
            mark_random_turns(record, first=self.random_turns[0], last=self.random_turns[-1])
        if self.reason in EARLY_ENDINGS:
            record.ending = Outcome(self.winner, self.player, self.reason)
        return record


def _after_random_turns(start: Game, turns: int, seed: int) -> Game:
    game = start.copy()
    wanted = len(start.turns) + turns
    while game.outcome is None and (len(game.turns) < wanted or turn_is_open(game)):
        game.play(random_choice(game, seed))
    return game


def _is_decided(game: Game) -> bool:
    return game.outcome is not None or phase_of(game).is_settled


def opening(start: Game, turns: int, seed: int, tries: int = _OPENING_TRIES) -> Game:
    """Of several random openings, the one that a brief search finds most even.

    A lopsided opening would be won by the same seat in both games of a pair, and so say nothing
    about the players. If every try decides the game, shorter openings are tried.
    """
    ruleset = ruleset_of(start)
    nodes = math.ceil(_JUDGING_NODES * ruleset.tuning.node_scale)

    def distance_from_even(game: Game) -> float:
        engine = Engine(ruleset, memory_mb=MEMORY_MB_BOUNDS[0], brief=True)
        return abs(engine.think(game, Budget(nodes=nodes)).value - 0.5)

    for length in range(turns, 0, -1):
        tried = (_after_random_turns(start, length, seed_from(seed, n)) for n in range(tries))
        undecided = [game for game in tried if not _is_decided(game)]
        if undecided:
            return min(undecided, key=distance_from_even)
    return start.copy()


def _turns_since(start: Game, game: Game) -> list[int]:
    """The numbers, from 1, of the turns that have gained a step since the start."""
    given = start.turns
    return [
        number
        for number, turn in enumerate(game.turns, 1)
        if number > len(given) or turn != given[number - 1]
    ]


def _value_for_player_0(bot: Bot, seat: int) -> float | None:
    """Player 0's expected score, if the bot in this seat found its last step by a search."""
    if not isinstance(bot, SearchBot) or not bot.latest:
        return None
    value = bot.latest.value
    return round(value if seat == 0 else 1 - value, 3)


def _engine_of(bot: Bot, game: Game) -> str:
    return engine_name(ruleset_of(game), bot.weights) if isinstance(bot, SearchBot) else ""


class _TimedPlayer:
    """A player in one game, with the time that it has taken over each turn."""

    def __init__(self, bot: Bot) -> None:
        self.turn_seconds: list[float] = []
        self._bot = bot
        self._is_ready = False
        self._seconds_this_turn = 0.0

    def choose(self, game: Game) -> str:
        """The player's step. Getting ready for the first is not timed."""
        if not self._is_ready:
            get_ready(self._bot, game)
            self._is_ready = True
        began = time.perf_counter()
        step = self._bot.choose(game)
        self._seconds_this_turn += time.perf_counter() - began
        return step

    def end_turn(self) -> None:
        """Count the steps since the last turn as one turn."""
        self.turn_seconds.append(round(self._seconds_this_turn, SECONDS_DIGITS))
        self._seconds_this_turn = 0.0


def play_out(game: Game, bots: Sequence[Bot], names: Sequence[str]) -> Played:
    """Play the game to its end. A player that fails, or plays an illegal step, forfeits it."""
    values: list[float | None] = [None] * len(game.steps)
    players = [_TimedPlayer(bot) for bot in bots]
    outcome = game.outcome
    fault = ""
    while outcome is None:
        mover = game.player_to_move or 0
        step = ""
        try:
            step = players[mover].choose(game)
            game.play(step)
        except Resignation:
            outcome = early_ending(game, winner=1 - mover, reason="resignation")
        except (Forfeit, IllegalMove) as cause:
            fault = f"it played {quoted(step)}, but {cause}" if step else visible(str(cause))
            outcome = early_ending(game, winner=1 - mover, reason="forfeit")
        else:
            values.append(_value_for_player_0(bots[mover], mover))
            if not turn_is_open(game):
                players[mover].end_turn()
            outcome = game.outcome
    return Played(
        players=names,
        steps=game.steps,
        winner=outcome.winner,
        player=outcome.player,
        reason=outcome.reason,
        fault=fault,
        values=values,
        engines=[_engine_of(bot, game) for bot in bots],
        turn_seconds=[player.turn_seconds for player in players],
    )


def _bot_in(seat: int, fixture: Fixture) -> Bot:
    name = fixture.players[seat]
    if name in fixture.bots:
        return LocalBot(fixture.bots[name], fixture.answer_seconds)
    bot = entrant(name, seed_from(fixture.seed, seat), fixture.answer_seconds)
    if isinstance(bot, SearchBot):
        bot.varied = fixture.needs_variety
    return bot


def play_fixture(fixture: Fixture) -> Played:
    """Play the opening, seat the players, and play the game."""
    tries = _OPENING_TRIES if fixture.opens_evenly else 1
    game = opening(fixture.start, fixture.opening_turns, fixture.opening_seed, tries)
    random_turns = _turns_since(fixture.start, game)
    bots = [_bot_in(seat, fixture) for seat in (0, 1)]
    played = play_out(game, bots, fixture.players)
    for seat, bot in enumerate(bots):
        if isinstance(bot, OutsideBot):
            has_forfeited = bool(played.fault) and played.player != seat
            bot.release(healthy=not has_forfeited)
    turn_seconds = played.turn_seconds if fixture.keeps_times else _NO_TIMES
    return replace(played, random_turns=random_turns, turn_seconds=turn_seconds)
