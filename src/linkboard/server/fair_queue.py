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
    """A visitor holds at most one of the workers at a time. Use it only on the event loop."""

    def __init__(self, workers: int, waiting_a_visitor: int) -> None:
        self._workers = workers
        self._waiting_a_visitor = waiting_a_visitor
        self._running: list[Ticket] = []
        self._waiting: list[Ticket] = []

    def join(self, client: Client) -> Ticket:
        """Take a place. Every ticket must `leave`."""
        own = [other for other in self._waiting if other.client == client]
        if len(own) >= self._waiting_a_visitor:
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
            self._send_to_the_back(ticket.client)
        self._admit()

    def _send_to_the_back(self, served: Client) -> None:
        """Other addresses come first, then others at this address, and this visitor last."""

        def place(ticket: Ticket) -> tuple[bool, bool]:
            return ticket.client.address == served.address, ticket.client == served

        self._waiting.sort(key=place)

    def _turn_one_away(self) -> None:
        """Refuse the newest job of whoever has the most, so a flood shuts out only its sender."""
        addresses = Counter(ticket.client.address for ticket in self._waiting)
        clients = Counter(ticket.client for ticket in self._waiting)

        def crowding(ticket: Ticket) -> tuple[int, int]:
            return addresses[ticket.client.address], clients[ticket.client]

        ticket = max(reversed(self._waiting), key=crowding)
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
