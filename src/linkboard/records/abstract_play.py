"""Abstract Play's records. There the pie rule is no move, and players are listed by colour."""

import contextlib
import re
from collections import Counter

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from linkboard.catalog import NAMES, info_of, ruleset_type
from linkboard.core.errors import BadRecord, IllegalMove, quoted
from linkboard.core.spec import split_spec, write_spec
from linkboard.core.text import counted
from linkboard.game.game import Game, phase_of
from linkboard.records.record import BadMove, Record, record_of, set_result
from linkboard.records.request import Contradiction, Request

_ENDINGS = {"resign": "resignation", "timeout": "time", "draw": "agreement"}
_ABANDONED = "abandoned"
_OTHER_GAMES_NAMED = 5

# The site writes a variant as its id, as its label in the player's language, or, where it has no
# label to hand, as the key to one.
_LABEL_KEY = re.compile(r"(?:apgames:)?variants\.[^.]+\.(.+)\.name")
_DEFAULT_BOARD = ("", "#board", "board", "default board")
_SIZE = re.compile(r"size-([0-9]{1,3})(?: board)?(.*)")
_TRANSLATED_SIZE = re.compile(r"\D*(?:größe|taille|dimensione|розмір|அளவு)\D*([0-9]{1,3})\D*()")


class _Game(BaseModel):
    name: str
    variants: list[str | None] | None = None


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


class _GameHeader(BaseModel):
    game: _Game


class _AnyReport(BaseModel):
    """As much as the records of all the site's games have in common."""

    header: _GameHeader


class _Move(BaseModel):
    move: str


class _Report(BaseModel):
    header: _Header
    moves: list[list[str | _Move | None]]


def _title_of(item: object) -> str | None:
    try:
        return _AnyReport.model_validate(item).header.game.name.strip()
    except ValidationError:
        return None


def without_other_games(items: list[object], request: Request) -> tuple[list[object], list[str]]:
    """A player's download less the games that are not wanted, and words for those, if any.

    The wanted ones are the game that is asked for, if the file has it, and otherwise all of ours.
    """
    titles = list(map(_title_of, items))
    asked = split_spec(request.spec)[0] if request.spec else None
    has_asked = any(title and title.lower() == asked for title in titles)
    wanted = [asked] if has_asked and asked in NAMES else NAMES
    others = Counter(title for title in titles if title and title.lower() not in wanted)
    kept = [item for item, title in zip(items, titles, strict=True) if title not in others]
    if not others:
        return kept, []
    named = [quoted(title) for title, _ in others.most_common(_OTHER_GAMES_NAMED)]
    kinds = ", ".join(named) + (" and more" if len(others) > len(named) else "")
    count = counted(others.total(), "other game")
    if not kept:
        raise BadRecord(f"it holds {count} ({kinds}), and not a game that is played here")
    return kept, [f"{count} in this file, skipped ({kinds})"]


def _size_in(variant: str, has_layout: bool) -> str | None:
    """The size of board that a variant asks for. Only a layout can vary in anything else."""
    label = variant.strip().lower()
    if key := _LABEL_KEY.fullmatch(label):
        label = key[1]
    if label in _DEFAULT_BOARD:
        return None
    size = _SIZE.fullmatch(label) or _TRANSLATED_SIZE.fullmatch(label[:200])
    if not size or (size[2] and not has_layout):
        raise BadRecord(f"the variant {quoted(variant)} is not known here")
    return size[1]


def _specs(header: _Header, swapped: bool) -> list[str]:
    info, options = info_of(header.game.name.strip().lower()), {"swap": "on"} if swapped else {}
    has_layout = any(option.name == "layout" for option in info.options)
    if has_layout and header.layout:
        options["layout"] = "/".join(header.layout.split())
    elif has_layout:
        raise BadRecord("it has no startingPosition, so its board is not known")
    elif header.layout:
        raise BadRecord(f"{info.title} cannot be read with a startingPosition")
    for variant in filter(None, header.game.variants or ()):
        if (size := _size_in(variant, has_layout)) and not has_layout:
            options["size"] = size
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


def _played(
    specs: list[str], moves: list[str], swapped: bool, request: Request
) -> tuple[Game, str | None]:
    """The game under the first rules that allow its moves, and any word that ends it."""
    for spec in specs[:-1]:
        with contextlib.suppress(BadMove, Contradiction):
            game = request.game_for(spec)
            return game, _play(game, moves, swapped)
    game = request.game_for(specs[-1])
    return game, _play(game, moves, swapped)


def read(item: object, request: Request) -> Record:
    """One record, from its parsed JSON."""
    report = _Report.model_validate(item)
    header, slots = report.header, (slot for pair in report.moves for slot in pair)
    moves = [slot.move if isinstance(slot, _Move) else slot for slot in slots if slot is not None]
    swapped = bool(header.pied or header.pie_invoked)
    game, last_word = _played(_specs(header, swapped), moves, swapped, request)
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
