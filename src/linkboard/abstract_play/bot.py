"""When the bot looks at each game, and what it does then.

The site may lose a notice, repeat it, or send it before the game is saved. So a notice only brings
a look forward, and the bot acts on the game as it reads it. After each look it waits twice as long
for the next. That one rule retries every failure, and finds missed turns and finished games.

A move carries no number, so one that is sent again might land in a later position. The bot
therefore chooses just one move for a position, and writes it down before it sends it. No move of
these games is legal twice, so to send it again is harmless.
"""

import functools
import logging
import queue
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import linkboard as lb
from linkboard.abstract_play.folder import Decision, Folder
from linkboard.abstract_play.games import VARIANTS, choose_move
from linkboard.abstract_play.site import Address, Site, SiteError, SiteGame

log = logging.getLogger(__name__)

_SHORTEST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 600.0
# For this long after the site has taken a move, a read that lacks the move is out of date.
_LAG_SECONDS = 60.0


@dataclass
class _Chore:
    """Something to do again and again, at growing intervals."""

    title: str
    action: Callable[["_Chore"], None]
    due: float
    wait: float = _SHORTEST_WAIT_SECONDS


@dataclass
class _Progress:
    """What the bot knows of one game beyond what the site says."""

    decision: Decision | None
    is_announced: bool = False
    """Whether a notice has come since the last look."""
    taken_until: float = 0.0
    """Until this time, the site's word that it took the decision's move outweighs a read."""


class SiteBot:
    """Plays every game on one thread, in the order in which their turns came."""

    def __init__(
        self,
        site: Site,
        player: lb.Bot,
        folder: Folder,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._site = site
        self._player = player
        self._folder = folder
        self._clock = clock
        self._notices: queue.SimpleQueue[Address] = queue.SimpleQueue()
        self._games: dict[Address, _Progress] = {}
        self._chores: dict[str, _Chore] = {}
        self._add_chore("Signing in", self._sign_in)
        for name in VARIANTS:
            self._add_chore(f"Listing {name}", functools.partial(self._find_games, name))
        for address in folder.running_games():
            self._watch(address)

    def notify(self, address: Address) -> None:
        """Take a notice of a turn, on any thread. Once this returns, a crash cannot lose it."""
        self._folder.remember(address)
        self._notices.put(address)

    def run(self) -> NoReturn:
        """Play until interrupted."""
        while True:
            self.step(patience=_LONGEST_WAIT_SECONDS)

    def step(self, patience: float) -> bool:
        """Take a notice, or else do the chore that is due. False if the `patience` ran out."""
        chore = min(self._chores.values(), key=lambda chore: chore.due)
        seconds = max(0.0, chore.due - self._clock())
        try:
            address = self._notices.get(timeout=min(seconds, patience))
        except queue.Empty:
            if seconds > patience:
                return False
            self._do(chore)
        else:
            self._watch(address).is_announced = True
        return True

    # Chores.

    def _add_chore(self, title: str, action: Callable[[_Chore], None]) -> None:
        """Make a chore due now. One that is overdue keeps its place in the queue."""
        due = self._clock()
        if earlier := self._chores.get(title):
            due = min(due, earlier.due)
        self._chores[title] = _Chore(title, action, due)

    def _do(self, chore: _Chore) -> None:
        try:
            chore.action(chore)
        except (SiteError, OSError, lb.LinkboardError) as error:
            log.warning("%s: %s. Trying again in %d s", chore.title, error, chore.wait)
        except Exception:
            # A fault in one game must not stop the others.
            log.exception("%s: failed. Trying again in %d s", chore.title, chore.wait)
        chore.due = self._clock() + chore.wait
        chore.wait = min(2 * chore.wait, _LONGEST_WAIT_SECONDS)

    def _sign_in(self, chore: _Chore) -> None:
        """No token is needed yet, but a wrong secret should show before a clock is running."""
        self._site.sign_in()
        log.info("Signed in as %r", self._site.bot_id)
        del self._chores[chore.title]

    def _find_games(self, name: str, chore: _Chore) -> None:
        """A game is unknown to the bot if its first notice came while the bot was down."""
        for game in self._site.running_games(name):
            address = Address(name, game.id)
            if game.has(self._site.bot_id) and address not in self._games:
                log.info("%s: found in the site's list", address)
                self._watch(address)
        chore.wait = _LONGEST_WAIT_SECONDS

    # One game.

    def _watch(self, address: Address) -> _Progress:
        self._folder.remember(address)
        if address not in self._games:
            self._games[address] = _Progress(self._folder.decision(address))
        self._add_chore(str(address), functools.partial(self._look_at, address))
        return self._games[address]

    def _stop_watching(self, address: Address) -> None:
        self._folder.forget(address)
        del self._games[address]
        del self._chores[str(address)]

    def _look_at(self, address: Address, chore: _Chore) -> None:
        progress = self._games[address]
        game = self._site.game(address)
        if not game.has(self._site.bot_id):
            # One key signs for every bot, so a signature does not show that a game is ours.
            log.info("%s: ignored, since other players have its seats", address)
            self._stop_watching(address)
        elif game.mover is None:
            log.info("%s: over, and kept as %s", address, self._folder.keep_record(address, game))
            self._stop_watching(address)
        elif game.mover == self._site.bot_id and not self._is_lagging(game, progress):
            self._move(address, game, chore)
        elif progress.is_announced:
            log.info("%s: no move for a notice, since it is not the bot's turn", address)
        progress.is_announced = False

    def _is_lagging(self, game: SiteGame, progress: _Progress) -> bool:
        if progress.decision is None or self._clock() >= progress.taken_until:
            return False
        return len(game.moves) <= len(progress.decision.after)

    def _move(self, address: Address, game: SiteGame, chore: _Chore) -> None:
        progress = self._games[address]
        if progress.decision and progress.decision.after == game.moves:
            why = "as it chose before"
        else:
            move, why = choose_move(game, self._player)
            progress.decision = Decision(after=game.moves, move=move)
            progress.taken_until = 0.0
            self._folder.write_decision(address, progress.decision)
            chore.wait = _SHORTEST_WAIT_SECONDS
        self._site.send(address, progress.decision.move)
        progress.taken_until = self._clock() + _LAG_SECONDS
        log.info("%s: move %d is %s, %s", address, len(game.moves) + 1, progress.decision.move, why)
