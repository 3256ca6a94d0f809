"""Every kind of player that a match can seat, outside programs included."""

import ast
import contextlib
import re
import time
from collections.abc import Iterable
from pathlib import Path

from linkboard.adapters.gtp.client import GtpBot
from linkboard.adapters.hosted_bot import HostedBot
from linkboard.adapters.program import Forfeit, OutsideBot
from linkboard.compiler.version import version_of
from linkboard.core.errors import LinkboardError, quoted
from linkboard.engine.compiling import compile_engine
from linkboard.engine.opponents import Opponent
from linkboard.engine.players import Bot, SearchBot, bot_for, choose_within, random_choice
from linkboard.game.game import Game
from linkboard.runs.journal import PLAYERS_FILES

_BOT_FILE = re.compile(r"((?:(?!weights=).)+?\.py)(?::(\w*)(?:[,:](.*))?)?")


class LocalBot(Bot):
    """A user's object, in this process. It cannot be stopped, but a late answer still forfeits."""

    def __init__(self, bot: Bot, seconds: float) -> None:
        self._bot, self._seconds = bot, seconds

    def choose(self, game: Game) -> str:
        deadline = time.monotonic() + self._seconds
        step = choose_within(self._bot, game, self._seconds)
        if time.monotonic() > deadline:
            raise Forfeit("it did not answer in time")
        return step


def named_players(players: Iterable[object]) -> tuple[list[str], dict[str, Bot]]:
    """Each player's name, and by name those that are a user's objects."""
    names, bots = list[str](), dict[str, Bot]()
    for player in players:
        if isinstance(player, Opponent | str):
            names.append(player if isinstance(player, str) else player.name)
        elif isinstance(player, Bot):
            kind = type(player).__name__
            twins = sum(type(other).__name__ == kind for other in bots.values())
            names.append(f"{kind} {twins + 1}" if twins else kind)
            bots[names[-1]] = player
        else:
            raise LinkboardError(
                f'a player is text such as "level=3", or an instance of a Bot, not {quoted(player)}'
            )
    return names, bots


def _value_of(text: str) -> object:
    """A number or a constant as such, and anything else as text. Quotes keep a number text."""
    literal = text.title() if text.lower() in ("true", "false", "none") else text
    with contextlib.suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        if isinstance(value := ast.literal_eval(literal), int | float | str | None):
            return value
    return text


def _parameters(text: str | None) -> dict[str, object]:
    found: dict[str, object] = {}
    # A value, such as a path, may have commas of its own.
    for part in re.split(r",(?=\s*\w+\s*=)", text) if text else ():
        name, equals, value = (piece.strip() for piece in part.partition("="))
        if not (name.isidentifier() and equals):
            raise LinkboardError(f"write a bot's parameter as name=value, not {quoted(part)}")
        if name in found:
            raise LinkboardError(f"the bot's parameter {name} is given twice")
        found[name] = _value_of(value)
    return found


def entrant(name: str, seed: int, answer_seconds: float) -> Bot:
    """A new player for one game. This runs what the name says, so it is never offered over HTTP."""
    if name.lower().startswith("gtp:"):
        return GtpBot(name[4:], answer_seconds)
    if match := _BOT_FILE.fullmatch(name):
        if not match[2]:
            raise LinkboardError(f"name the bot's class too, as in {match[1]}:MyBot")
        return HostedBot(Path(match[1]), match[2], _parameters(match[3]), seed, answer_seconds)
    return bot_for(name, seed)


def _fingerprint(name: str) -> str | None:
    if name.lower().startswith("gtp:"):
        return None
    if match := _BOT_FILE.fullmatch(name):
        with contextlib.suppress(OSError, SyntaxError, ValueError):
            return version_of([ast.parse(Path(match[1]).read_bytes())], {}, {})
        return None
    bot = bot_for(name, 0)
    return bot.weights.name if isinstance(bot, SearchBot) and bot.weights else None


def players_files(names: Iterable[str | None]) -> dict[str, object]:
    """For a run's settings, a fingerprint of any weights or file that a player's name leads to."""
    found = {name: mark for name in names if name and (mark := _fingerprint(name))}
    return {PLAYERS_FILES: found} if found else {}


def check_entrants(names: Iterable[str], start: Game, answer_seconds: float) -> None:
    """Refuse players that cannot start, and compile here what every worker would otherwise."""
    for name in dict.fromkeys(names):
        bot = entrant(name, 0, answer_seconds)
        try:
            if isinstance(bot, HostedBot | GtpBot):
                bot.start(start)
            elif isinstance(bot, SearchBot):
                compile_engine(start, bot.weights, perfect=False)
        except Forfeit as fault:
            raise LinkboardError(f"{name} cannot start: {fault}") from None
        finally:
            if isinstance(bot, OutsideBot):
                bot.release(healthy=False)
    random_choice(start, 0)
    compile_engine(start, perfect=False)
