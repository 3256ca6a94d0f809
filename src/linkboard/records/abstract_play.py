"""Abstract Play's records. There the pie rule is no move, and players are listed by colour."""

import re

from pydantic import BaseModel, Field

from linkboard.catalog import info_of
from linkboard.core.errors import BadRecord, IllegalMove, quoted
from linkboard.game.game import Game
from linkboard.records.record import BadMove, Record, declare_result, record_of

_ENDINGS = {"resign": "resignation", "timeout": "time", "draw": "agreement"}


class _Game(BaseModel):
    name: str
    variants: list[str] | None = None


class _Site(BaseModel):
    name: str = ""


class _Player(BaseModel):
    name: str | None = None
    result: float | None = None


class _Header(BaseModel):
    game: _Game
    site: _Site = _Site()
    event: str | None = None
    date: str | None = Field(None, alias="date-start")
    players: list[_Player] = Field(min_length=2, max_length=2)
    pied: bool | None = None
    pie_invoked: bool | None = Field(None, alias="pie-invoked")
    layout: str | None = Field(None, alias="startingPosition")


class _Move(BaseModel):
    move: str


class _Report(BaseModel):
    header: _Header
    moves: list[list[str | _Move | None]]


def _spec(header: _Header, swapped: bool) -> str:
    info, options = info_of(header.game.name.strip().lower()), ["swap=on"] * swapped
    if header.layout and any(option.name == "layout" for option in info.options):
        options.append("layout=" + "/".join(header.layout.split()))
    elif header.layout:
        raise BadRecord(f"{info.title} cannot be read with a startingPosition")
    for variant in header.game.variants or ():
        size = re.fullmatch(r"size-([0-9]+)( board)?", variant.strip().lower())
        if not size and not header.layout:
            raise BadRecord(f"the variant {quoted(variant)} is not known here")
        options += [f"size={size[1]}"] if size else []
    return f"{info.name}:{','.join(options)}"


def _play(game: Game, moves: list[str], swapped: bool) -> str | None:
    """Play the moves. Returns the reason, if the last one ends the game off the board."""
    for number, move in enumerate(moves, 1):
        if number == len(moves) and move.lower() in _ENDINGS:
            return _ENDINGS[move.lower()]
        try:
            game.play_turn("end" if game.phase == "challenge" and move in ("", "pass") else move)
            if swapped and number == 1:
                game.play("swap")
        except IllegalMove as refusal:
            raise BadMove(f"move {number}, {quoted(move)}: {refusal}", record_of(game)) from None
    return None


def read(item: object) -> Record:
    """One record, from its parsed JSON."""
    report = _Report.model_validate(item)
    header, slots = report.header, (slot for pair in report.moves for slot in pair)
    moves = [slot.move if isinstance(slot, _Move) else slot for slot in slots if slot is not None]
    swapped = bool(header.pied or header.pie_invoked)
    game = Game(_spec(header, swapped))
    reason = _play(game, moves, swapped)
    first, second = header.players[:: -1 if swapped else 1]
    about = {"Site": header.site.name, "Event": header.event, "Date": (header.date or "")[:10]}
    tags = about | {"Player1": first.name, "Player2": second.name}
    record = record_of(game, {name: text for name, text in tags.items() if text})
    if first.result is not None and second.result is not None:
        winner = None if first.result == second.result else int(second.result > first.result)
        declare_result(record, game, winner, reason)
    elif reason:
        raise BadRecord(f"the game ends by {reason}, but its players have no result")
    return record
