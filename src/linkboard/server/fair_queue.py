"""A bounded queue for a few workers, in which visitors take turns."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field

from linkboard.server.addresses import Client
from linkboard.server.refusals import TooMany, Unavailable

MAX_WAITING = 256


@dataclass(eq=False)
class Ticket:
    """A place in the queue. `admitted` is done once the job may run, or has been turned away."""

    client: Client
    admitted: asyncio.Future[None] = field(default_factory=asyncio.Future)


class FairQueue:
    """It lives on the event loop. A visitor holds at most one of its workers at a time."""

    def __init__(self, workers: int, waiting_a_visitor: int) -> None:
        self._workers, self._waiting_a_visitor = workers, waiting_a_visitor
        self._running: list[Ticket] = []
        self._waiting: list[Ticket] = []

    def join(self, client: Client) -> Ticket:
        """Take a place. Every ticket must `leave`."""
        if sum(other.client == client for other in self._waiting) >= self._waiting_a_visitor:
            raise TooMany("you have too many requests waiting; let those finish first")
        ticket = Ticket(client)
        self._waiting.append(ticket)
        if len(self._waiting) > MAX_WAITING:
            self._turn_one_away()
        self._admit()
        return ticket

    def leave(self, ticket: Ticket) -> None:
        """Give up a place, or a worker. Whoever has just been served goes to the back."""
        if ticket in self._waiting:
            self._waiting.remove(ticket)
        if ticket in self._running:
            self._running.remove(ticket)
            served = ticket.client
            self._waiting.sort(
                key=lambda t: (t.client.address == served.address, t.client == served)
            )
        self._admit()

    def _turn_one_away(self) -> None:
        """The newest job of whoever has the most, so that a flood shuts out only its sender."""
        addresses = Counter(ticket.client.address for ticket in self._waiting)
        clients = Counter(ticket.client for ticket in self._waiting)
        newest_first = reversed(self._waiting)
        ticket = max(newest_first, key=lambda t: (addresses[t.client.address], clients[t.client]))
        self._waiting.remove(ticket)
        ticket.admitted.set_exception(Unavailable("the server is busy; try again in a moment"))

    def _admit(self) -> None:
        for ticket in list(self._waiting):
            if len(self._running) == self._workers:
                return
            if all(other.client != ticket.client for other in self._running):
                self._waiting.remove(ticket)
                self._running.append(ticket)
                ticket.admitted.set_result(None)
