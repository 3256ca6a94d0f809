"""Abstract Play's records. There the pie rule is no move, and players are listed by colour."""

import contextlib
import re

from pydantic import BaseModel, Field, FiniteFloat

from linkboard.catalog import info_of, ruleset_type
from linkboard.core.errors import BadRecord, IllegalMove, quoted
from linkboard.core.spec import write_spec
from linkboard.game.game import Game, phase_of
from linkboard.records.record import BadMove, Record, record_of, set_result

_ENDINGS = {"resign": "resignation", "timeout": "time", "draw": "agreement"}
_ABANDONED = "abandoned"


class _Game(BaseModel):
    name: str
    variants: list[str] | None = None


class _Site(BaseModel):
    name: str = ""


class _Player(BaseModel):
    name: str | None = None
    result: FiniteFloat | None = None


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


def _specs(header: _Header, swapped: bool) -> list[str]:
    info, options = info_of(header.game.name.strip().lower()), {"swap": "on"} if swapped else {}
    has_layout = any(option.name == "layout" for option in info.options)
    if has_layout and header.layout:
        options["layout"] = "/".join(header.layout.split())
    elif has_layout:
        raise BadRecord("it has no startingPosition, so its board is not known")
    elif header.layout:
        raise BadRecord(f"{info.title} cannot be read with a startingPosition")
    for variant in filter(str.strip, header.game.variants or ()):
        size = re.fullmatch(r"size-([0-9]+)( board)?(.*)", variant.strip().lower())
        if not size or (size[3] and not has_layout):
            raise BadRecord(f"the variant {quoted(variant)} is not known here")
        options |= {} if has_layout else {"size": size[1]}
    tries = ruleset_type(info.name).abstract_play_options
    return [write_spec(info, {**theirs, **options}) for theirs in tries]


def _play(game: Game, moves: list[str], swapped: bool) -> str | None:
    """Play the moves. Returns the last, if it ends the game off the board."""
    for number, move in enumerate(moves, 1):
        if number == len(moves) and move.lower() in (*_ENDINGS, _ABANDONED):
            return move.lower()
        try:
            game.play_turn("end" if phase_of(game).is_settled and move in ("", "pass") else move)
            if swapped and number == 1:
                game.play("swap")
        except IllegalMove as refusal:
            raise BadMove(f"move {number}, {quoted(move)}: {refusal}", record_of(game)) from None
    return None


def _played(specs: list[str], moves: list[str], swapped: bool) -> tuple[Game, str | None]:
    """The game under the first rules that allow its moves, and any word that ends it."""
    for spec in specs[:-1]:
        with contextlib.suppress(BadMove):
            game = Game(spec)
            return game, _play(game, moves, swapped)
    game = Game(specs[-1])
    return game, _play(game, moves, swapped)


def read(item: object) -> Record:
    """One record, from its parsed JSON."""
    report = _Report.model_validate(item)
    header, slots = report.header, (slot for pair in report.moves for slot in pair)
    moves = [slot.move if isinstance(slot, _Move) else slot for slot in slots if slot is not None]
    swapped = bool(header.pied or header.pie_invoked)
    game, last_word = _played(_specs(header, swapped), moves, swapped)
    reason = _ENDINGS.get(last_word or "")
    first, second = header.players[:: -1 if swapped else 1]
    about = {"Site": header.site.name, "Event": header.event, "Date": (header.date or "")[:10]}
    tags = about | {"Player1": first.name, "Player2": second.name}
    record = record_of(game, {name: text for name, text in tags.items() if text})
    # Each winner scores 1, and both do in a draw. With no winner there is no result.
    nobody_won = first.result == second.result == 0 and not reason
    if last_word == _ABANDONED:
        [record.root, *record.main_line()][-1].comment = "The game was abandoned here."
    elif first.result is not None and second.result is not None and not nobody_won:
        winner = None if first.result == second.result else int(second.result > first.result)
        set_result(record, game, winner, reason)
    elif reason:
        raise BadRecord(f"the game ends by {reason}, but its players have no result")
    return record
