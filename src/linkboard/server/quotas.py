"""How much guests may store.

Each game, analysis, post or subscription is charged to the visitor and the address that made it,
until it is deleted. The owner is never charged, and so is never refused.
"""

import time
from dataclasses import dataclass

import sqlalchemy as sa

from linkboard.server.addresses import Client
from linkboard.server.database import Database
from linkboard.server.refusals import TooMany
from linkboard.server.table import DAY

MB = 1 << 20
# Of a visitor's daily amount, this share is kept for them when their address has none left.
_RESERVE = 1 / 20
# Even so, an address gets no more than this many times its daily amount.
_ADDRESS_AMOUNTS_WITH_RESERVES = 2


@dataclass(frozen=True)
class Quota:
    """The limits on one `kind` of thing. A refusal counts it in `unit`s, and calls it `words`."""

    kind: str
    words: str
    visitor_a_day: int
    address_a_day: int
    in_all: int
    unit: int = 1

    def described(self, amount: int) -> str:
        """Such as `1,000 games`."""
        return f"{amount // self.unit:,} {self.words}"


GAMES = Quota("games", "games", visitor_a_day=1_000, address_a_day=5_000, in_all=200_000)
ANALYSES = Quota(
    "analyses",
    "MB of analyses",
    visitor_a_day=64 * MB,
    address_a_day=256 * MB,
    in_all=2048 * MB,
    unit=MB,
)
# A library that moves into another leaves a row that says where it has gone.
MOVES = Quota("moves", "moved libraries", visitor_a_day=100, address_a_day=200, in_all=200_000)
LISTINGS = Quota(
    "listings", "posts and shown games", visitor_a_day=20, address_a_day=400, in_all=200_000
)
SUBSCRIPTIONS = Quota(
    "subscriptions", "browsers to notify", visitor_a_day=20, address_a_day=200, in_all=20_000
)
# A library has one charge for all its ticks, since there are only a few hundred to earn.
TICKS = Quota("ticks", "libraries with ticks", visitor_a_day=1, address_a_day=500, in_all=50_000)


class Ledger:
    """The charges. Its methods work inside the caller's transaction."""

    def __init__(self, database: Database) -> None:
        self._tables = database.tables
        self._charges = database.tables["charges"]

    def total(self, connection: sa.Connection, quota: Quota, *where: sa.ColumnElement[bool]) -> int:
        """The sum of one kind's charges, or of some of them."""
        charges = self._charges.c
        amounts = sa.select(sa.func.sum(charges.amount)).where(charges.kind == quota.kind, *where)
        return connection.scalar(amounts) or 0

    def charge(
        self, connection: sa.Connection, quota: Quota, client: Client, id: str, amount: int = 1
    ) -> None:
        """Charge for a row, in place of any earlier charge for it, or refuse."""
        charges = self._charges.c
        earlier = self.total(connection, quota, charges.id == id)
        connection.execute(
            self._charges.delete().where(charges.kind == quota.kind, charges.id == id)
        )
        if client.is_owner:
            return
        row = {"kind": quota.kind, "id": id, "amount": amount, "made": time.time()}
        payer = {"visitor": client.name, "address": client.address, "site": client.site}
        connection.execute(self._charges.insert(), row | payer)
        if amount > earlier:
            self._check_day(connection, quota, client)
            self._check_room(connection, quota, client)

    def _check_day(self, connection: sa.Connection, quota: Quota, client: Client) -> None:
        charges = self._charges.c
        today = charges.made > time.time() - DAY
        own = self.total(connection, quota, today, charges.visitor == client.name)
        if own > quota.visitor_a_day:
            most = quota.described(quota.visitor_a_day)
            raise TooMany(f"one visitor can add {most} a day. Delete some, or try tomorrow")
        shared = self.total(connection, quota, today, charges.address == client.address)
        if shared <= quota.address_a_day:
            return
        # A guest who makes up names must not shut out those who share the address, as in a tunnel.
        most_with_reserves = _ADDRESS_AMOUNTS_WITH_RESERVES * quota.address_a_day
        has_reserve = own <= quota.visitor_a_day * _RESERVE and shared <= most_with_reserves
        is_known = client.has_cookie or self._has_a_library(connection, client.name)
        if not (has_reserve and is_known):
            most = quota.described(quota.address_a_day)
            raise TooMany(f"one address can add {most} a day. Try tomorrow, or ask the owner")

    def _check_room(self, connection: sa.Connection, quota: Quota, client: Client) -> None:
        """No site may hold more than it leaves free, so whatever one takes, others find room."""
        held = self.total(connection, quota, self._charges.c.site == client.site)
        free = quota.in_all - self.total(connection, quota)
        if held > free:
            raise TooMany(
                f"your address has its share of this server's {quota.described(quota.in_all)}. "
                "Delete some, or ask the owner to make room"
            )

    def _has_a_library(self, connection: sa.Connection, visitor: str) -> bool:
        has_a_game = sa.exists().where(self._tables["seats"].c.visitor == visitor)
        has_an_analysis = sa.exists().where(self._tables["analyses"].c.visitor == visitor)
        return bool(connection.scalar(sa.select(sa.or_(has_a_game, has_an_analysis))))
