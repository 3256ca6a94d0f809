"""Every kind of player that a match can seat, outside programs included."""

import re
from pathlib import Path

from linkboard.adapters.gtp.client import GtpBot
from linkboard.adapters.hosted_bot import HostedBot
from linkboard.adapters.program import Forfeit, OutsideBot
from linkboard.core.errors import LinkboardError
from linkboard.engine.analysis import compile_engine
from linkboard.engine.players import Bot, SearchBot, bot_for, random_choice
from linkboard.game.game import Game


def entrant(name: str, seed: int, answer_seconds: float) -> Bot:
    """A new player for one game. This runs what the name says, so it is never offered over HTTP."""
    if name.lower().startswith("gtp:"):
        return GtpBot(name[4:], answer_seconds)
    if "weights=" not in name and (match := re.fullmatch(r"(.+\.py)(?::(\w*))?", name)):
        if not match[2]:
            raise LinkboardError(f"name the bot's class too, as in {match[1]}:MyBot")
        return HostedBot(Path(match[1]), match[2], seed, answer_seconds)
    return bot_for(name, seed)


def check_entrants(names: list[str], start: Game, answer_seconds: float) -> None:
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
