"""A visitor's library: their games and their analyses."""

import time
from typing import Literal

import sqlalchemy as sa
from fastapi import HTTPException
from pydantic import BaseModel

from linkboard import catalog
from linkboard.core.spec import split_spec
from linkboard.server.database import Database
from linkboard.server.table import Table

PAGE_SIZE = 20
MAX_ANALYSES_A_VISITOR, MAX_ANALYSIS_BYTES = 2_000, 2 << 30


class Entry(BaseModel):
    """One line of a library."""

    kind: Literal["game", "analysis"]
    id: str
    game: str
    title: str
    status: str
    your_turn: bool
    updated: float


class Shelf(BaseModel):
    """One page of a library."""

    entries: list[Entry]
    pages: int


class Saved(BaseModel):
    """An analysis, as `.lbr` text."""

    id: str
    title: str
    spec: str
    record: str
    revision: int


def _title_of(spec: str) -> str:
    return catalog.info_of(split_spec(spec)[0]).title


class Library:
    """Every method sees only the visitor's own rows."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._games, self._seats, self._analyses = (
            database.tables[name] for name in ("games", "seats", "analyses")
        )

    def _entry(self, connection: sa.Connection, kind: str, row_id: str, your_turn: bool) -> Entry:
        source = self._games if kind == "game" else self._analyses
        row = connection.execute(source.select().where(source.c.id == row_id)).one()
        if kind == "game":
            table = Table(**row._asdict())
            waiting = (
                "Waiting for a friend. " if table.invitation and table.mover is not None else ""
            )
            title, status = f"{table.name_of(0)} – {table.name_of(1)}", waiting + table.status
        else:
            title, status = row.title, "Analysis"
        facts = {"kind": kind, "id": row.id, "game": _title_of(row.spec), "updated": row.updated}
        return Entry(**facts, title=title, status=status, your_turn=your_turn)

    def page(self, visitor: str, number: int) -> Shelf:
        """Games where it is the visitor's turn first, and then everything by its last change."""
        games, seats, analyses = self._games.c, self._seats.c, self._analyses.c
        turn = sa.func.max(sa.func.coalesce(games.mover == seats.player, False)).label("turn")
        every = sa.union_all(
            sa.select(sa.literal("game").label("kind"), games.id, turn, games.updated)
            .where(seats.visitor == visitor, seats.game == games.id)
            .group_by(games.id),
            sa.select(sa.literal("analysis"), analyses.id, sa.false(), analyses.updated).where(
                analyses.visitor == visitor
            ),
        ).subquery()
        ordered = every.select().order_by(every.c.turn.desc(), every.c.updated.desc(), every.c.id)
        with self._database.reading() as connection:
            count = connection.scalar(sa.select(sa.func.count()).select_from(every)) or 0
            rows = connection.execute(
                ordered.limit(PAGE_SIZE).offset((number - 1) * PAGE_SIZE)
            ).all()
            entries = [self._entry(connection, row.kind, row.id, bool(row.turn)) for row in rows]
        return Shelf(entries=entries, pages=-(-count // PAGE_SIZE))

    def remove(self, visitor: str, row_id: str) -> None:
        """Take something out. A game is kept for as long as anyone has a seat at it."""
        seats, analyses = self._seats, self._analyses
        with self._database.writing() as connection:
            removed = sum(
                connection.execute(
                    source.delete().where(source.c.visitor == visitor, key == row_id)
                ).rowcount
                for source, key in ((seats, seats.c.game), (analyses, analyses.c.id))
            )
            if not removed:
                raise HTTPException(404, "that is not in your library")
            seated = sa.exists().where(seats.c.game == row_id)
            connection.execute(self._games.delete().where(self._games.c.id == row_id, ~seated))

    def hand_over(self, visitor: str, heir: str) -> None:
        """Move a whole library into another."""
        with self._database.writing() as connection:
            for source in (self._seats, self._analyses):
                move = source.update().prefix_with("OR REPLACE").where(source.c.visitor == visitor)
                connection.execute(move.values(visitor=heir))

    def analysis(self, visitor: str, row_id: str) -> Saved:
        """One of the visitor's analyses."""
        own = (self._analyses.c.id == row_id) & (self._analyses.c.visitor == visitor)
        with self._database.reading() as connection:
            row = connection.execute(self._analyses.select().where(own)).first()
        if row is None:
            raise HTTPException(404, "that analysis is not in your library")
        return Saved(**row._asdict())

    def _check_room(self, connection: sa.Connection, visitor: str, is_new: bool) -> None:
        own = sa.select(sa.func.count()).where(self._analyses.c.visitor == visitor)
        if is_new and (connection.scalar(own) or 0) >= MAX_ANALYSES_A_VISITOR:
            raise HTTPException(
                429, f"a library holds {MAX_ANALYSES_A_VISITOR:,} analyses: delete some"
            )
        pages, free, size = (
            connection.scalar(sa.text(f"PRAGMA {name}"))
            for name in ("page_count", "freelist_count", "page_size")
        )
        if (pages - free) * size > MAX_ANALYSIS_BYTES:
            raise HTTPException(429, f"the database has reached {MAX_ANALYSIS_BYTES >> 30} GB")

    def save(self, visitor: str, saved: Saved) -> None:
        """Store the next revision of an analysis. The same one again changes nothing."""
        analyses, row = self._analyses, dict(saved) | {"visitor": visitor, "updated": time.time()}
        with self._database.writing() as connection:
            old = connection.execute(analyses.select().where(analyses.c.id == saved.id)).first()
            if old and old.visitor != visitor:
                raise HTTPException(403, "that analysis is someone else's")
            if old and saved.revision != old.revision + 1 and Saved(**old._asdict()) != saved:
                raise HTTPException(409, "this analysis has been changed in another tab")
            self._check_room(connection, visitor, is_new=old is None)
            connection.execute(analyses.insert().prefix_with("OR REPLACE"), row)
