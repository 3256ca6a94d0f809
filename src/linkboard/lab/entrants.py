"""Every kind of player that a match can seat, outside programs included."""

import ast
import hashlib
import re
import time
from collections.abc import Iterable
from pathlib import Path

from linkboard.adapters.gtp.client import GtpBot
from linkboard.adapters.hosted_bot import HostedBot
from linkboard.adapters.program import Forfeit, OutsideBot
from linkboard.book.file import advice_for, file_in
from linkboard.compiler.version import version_of
from linkboard.core.errors import LinkboardError, quoted
from linkboard.engine.compiling import compile_engine
from linkboard.engine.levels import TOP_LEVEL
from linkboard.engine.opponents import Opponent
from linkboard.engine.players import (
    Bot,
    Effort,
    PlainBot,
    RandomBot,
    SearchBot,
    bot_for,
    choose_within,
    random_choice,
)
from linkboard.game.game import Game
from linkboard.runs.journal import PLAYERS_FILES

_GTP_PREFIX = "gtp:"
_BOT_FILE = re.compile(
    r"(?P<path>(?:(?!weights=|book=).)+?\.py)(?::(?P<class>\w*)(?:[,:](?P<parameters>.*))?)?"
)
"""Such as `my_bot.py:MyBot,depth=3`. A `.py` in the path of weights or a book does not count."""


class LocalBot(Bot):
    """A user's object, in this process. It cannot be stopped, but a late answer still forfeits."""

    def __init__(self, bot: Bot, seconds: float) -> None:
        self._bot = bot
        self._seconds = seconds

    def choose(self, game: Game) -> str:
        deadline = time.monotonic() + self._seconds
        step = choose_within(self._bot, game, self._seconds)
        if time.monotonic() > deadline:
            raise Forfeit("it did not answer in time")
        return step


def named_players(players: Iterable[object]) -> tuple[list[str], dict[str, Bot]]:
    """Each player's name, and by name those players that are a user's objects.

    An object is named after its class. Further objects of that class are numbered from 2.
    """
    names: list[str] = []
    bots: dict[str, Bot] = {}
    for player in players:
        if isinstance(player, str):
            name = player
        elif isinstance(player, Opponent):
            name = player.name
        elif isinstance(player, Bot):
            kind = type(player).__name__
            earlier = sum(1 for other in bots.values() if type(other).__name__ == kind)
            name = f"{kind} {earlier + 1}" if earlier else kind
            bots[name] = player
        else:
            raise LinkboardError(
                f'a player is text such as "level=3", or an instance of a Bot, not {quoted(player)}'
            )
        names.append(name)
    return names, bots


def _value_of(text: str) -> object:
    """A parameter's value: a number, `true`, `false`, `none`, text in quotes, or else the text."""
    literal = text.title() if text.lower() in ("true", "false", "none") else text
    try:
        value = ast.literal_eval(literal)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text
    return value if isinstance(value, int | float | str | None) else text


def _parameters(text: str | None) -> dict[str, object]:
    """A bot's keyword arguments, from text such as `depth=3,fast=true`."""
    if not text:
        return {}
    found: dict[str, object] = {}
    # A value, such as a path, may have commas of its own. So split only before a `name=`.
    for part in re.split(r",(?=\s*\w+\s*=)", text):
        name, equals, value = (piece.strip() for piece in part.partition("="))
        if not (name.isidentifier() and equals):
            raise LinkboardError(f"write a bot's parameter as name=value, not {quoted(part)}")
        if name in found:
            raise LinkboardError(f"the bot's parameter {name} is given twice")
        found[name] = _value_of(value)
    return found


def entrant(name: str, seed: int, answer_seconds: float) -> Bot:
    """A new player for one game. This runs what the name says, so it is never offered over HTTP."""
    if name.lower().startswith(_GTP_PREFIX):
        return GtpBot(name[len(_GTP_PREFIX) :], answer_seconds)
    if file := _BOT_FILE.fullmatch(name):
        if not file["class"]:
            raise LinkboardError(f"name the bot's class too, as in {file['path']}:MyBot")
        parameters = _parameters(file["parameters"])
        return HostedBot(Path(file["path"]), file["class"], parameters, seed, answer_seconds)
    return bot_for(name, seed)


def _fingerprint(name: str) -> str | None:
    """Text that changes whenever the player's Python file, weights or book do, if it has any."""
    if name.lower().startswith(_GTP_PREFIX):
        return None
    if file := _BOT_FILE.fullmatch(name):
        try:
            return version_of([ast.parse(Path(file["path"]).read_bytes())], {}, {})
        except (OSError, SyntaxError, ValueError):
            return None
    bot = bot_for(name, seed=0)
    if not isinstance(bot, SearchBot):
        return None
    marks = [bot.weights.name] if bot.weights else []
    if isinstance(bot.book, Path):
        marks.append(hashlib.sha256(file_in(bot.book).read_bytes()).hexdigest())
    return " ".join(marks) or None


def players_files(names: Iterable[str | None]) -> dict[str, object]:
    """The setting by which a run notices that a player's weights or file have changed, if any."""
    fingerprints = {}
    for name in names:
        fingerprint = _fingerprint(name) if name else None
        if fingerprint:
            fingerprints[name] = fingerprint
    return {PLAYERS_FILES: fingerprints} if fingerprints else {}


def get_ready(bot: Bot, game: Game) -> None:
    """Start the player's program, or compile or load its code, so that no clock pays for that."""
    if isinstance(bot, HostedBot | GtpBot):
        bot.start(game)
    elif isinstance(bot, SearchBot):
        compile_engine(game, bot.weights, perfect=bot.effort.level in (None, TOP_LEVEL))
        advice_for(game, bot.book)
    elif isinstance(bot, PlainBot):
        # It is another instance that searches, since a player keeps its tree from step to step.
        PlainBot(Effort(nodes=1), seed=0).choose(game)
    elif isinstance(bot, RandomBot):
        bot.choose(game)


def check_entrants(names: Iterable[str], start: Game, answer_seconds: float) -> None:
    """Refuse players that cannot start. Also compile the game, so that no worker has to."""
    for name in dict.fromkeys(names):
        bot = entrant(name, seed=0, answer_seconds=answer_seconds)
        try:
            get_ready(bot, start)
        except Forfeit as fault:
            raise LinkboardError(f"{name} cannot start: {fault}") from None
        finally:
            if isinstance(bot, OutsideBot):
                bot.release(healthy=False)
    # Random openings need these two, whoever the players are.
    random_choice(start, 0)
    compile_engine(start, perfect=False)
