"""Reading the JSON records of the site Abstract Play.

There a swap is a flag in the header and not a move. The players are listed by the colours that
they hold after any swap.
"""

import contextlib
import itertools
import re
from collections import Counter
from typing import NamedTuple

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from linkboard.catalog import NAMES, info_of, ruleset_type
from linkboard.core.errors import BadRecord, IllegalMove, quoted
from linkboard.core.spec import split_spec, write_spec
from linkboard.core.text import counted
from linkboard.game.game import Game, phase_of
from linkboard.records.record import BadMove, Record, note_omissions, record_of, set_result
from linkboard.records.request import Contradiction, Request

_ENDINGS = {"resign": "resignation", "timeout": "time", "draw": "agreement"}
"""The words that may stand as a game's last move, each with our reason for the ending."""
_ABANDONED = "abandoned"
_OTHER_GAMES_NAMED = 5
# When the site checks a challenge in Mirador, it forgets each new mirador's bottom-right square.
# So it lets a later one touch that square, from so many columns to the right and rows up.
_OVERLOOKED_OFFSETS = ((2, -1), (1, -2))

# The site writes a variant in one of three ways: as its id, as its label in the player's language,
# or, where it has no translation, as the key under which it looked for one.
_LABEL_KEY = re.compile(r"(?:apgames:)?variants\.[^.]+\.(.+)\.name")
_DEFAULT_BOARD = ("", "#board", "board", "default board")
_SIZE = re.compile(r"size-(?P<size>[0-9]{1,3})(?: board)?(?P<rest>.*)")
_TRANSLATED_SIZE = re.compile(
    r"\D*(?:größe|taille|dimensione|розмір|அளவு)\D*(?P<size>[0-9]{1,3})\D*"
)
_LONGEST_LABEL = 200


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


class _Replay(NamedTuple):
    """The game after its moves, and any last word that ends it off the board, such as `resign`."""

    game: Game
    last_word: str = ""
    illegal_challenge: str = ""
    """A last move that the site allowed, though the rules do not."""


def _title_of(item: object) -> str | None:
    """The name of the game, if the item is one of the site's records."""
    try:
        return _AnyReport.model_validate(item).header.game.name.strip()
    except ValidationError:
        return None


def without_other_games(items: list[object], request: Request) -> tuple[list[object], list[str]]:
    """The items that are wanted, and an omission that names the others if there are any.

    A player's download holds every game that they have played on the site. If it has the game that
    is asked for, only that game is wanted. Otherwise every game that we have is wanted.
    """
    titles = [_title_of(item) for item in items]
    wanted = list(NAMES)
    if request.spec:
        asked, _ = split_spec(request.spec)
        if asked in NAMES and any(title and title.lower() == asked for title in titles):
            wanted = [asked]
    others = Counter(title for title in titles if title and title.lower() not in wanted)
    kept = [item for item, title in zip(items, titles, strict=True) if title not in others]
    if not others:
        return kept, []
    kinds = ", ".join(quoted(title) for title, _ in others.most_common(_OTHER_GAMES_NAMED))
    if len(others) > _OTHER_GAMES_NAMED:
        kinds += " and more"
    count = counted(others.total(), "other game")
    if not kept:
        raise BadRecord(f"it holds {count} ({kinds}), and not a game that is played here")
    return kept, [f"{count} in this file, skipped ({kinds})"]


def _size_in(variant: str, *, has_layout: bool) -> str | None:
    """The size of board that a variant asks for, or None for the default board.

    A variant may say more than a size only if the record has a layout, which then says it all.
    """
    label = variant.strip().lower()
    if key := _LABEL_KEY.fullmatch(label):
        label = key[1]
    if label in _DEFAULT_BOARD:
        return None
    if found := _SIZE.fullmatch(label):
        if has_layout or not found["rest"]:
            return found["size"]
    elif found := _TRANSLATED_SIZE.fullmatch(label[:_LONGEST_LABEL]):
        return found["size"]
    raise BadRecord(f"the variant {quoted(variant)} is not known here")


def _specs(header: _Header, *, swapped: bool) -> list[str]:
    """The specs to try in turn, since the site has not always kept to one form of the rules."""
    info = info_of(header.game.name.strip().lower())
    options = {"swap": "on"} if swapped else {}
    has_layout = any(option.name == "layout" for option in info.options)
    if has_layout and header.layout:
        options["layout"] = "/".join(header.layout.split())
    elif has_layout:
        raise BadRecord("it has no startingPosition, so its board is not known")
    elif header.layout:
        raise BadRecord(f"{info.title} cannot be read with a startingPosition")
    for variant in header.game.variants or ():
        size = _size_in(variant or "", has_layout=has_layout)
        if size and not has_layout:
            options["size"] = size
    sites_options = ruleset_type(info.name).abstract_play_options
    return [write_spec(info, {**theirs, **options}) for theirs in sites_options]


def _moves_in(report: _Report) -> list[str]:
    """The site lists moves by rounds. A slot in a round holds text, an object or nothing."""
    slots = (slot for one_round in report.moves for slot in one_round if slot is not None)
    return [slot.move if isinstance(slot, _Move) else slot for slot in slots]


def _is_overlooked(game: Game, move: str) -> bool:
    """Whether a move is a challenge with a fault that the site does not notice."""
    if game.phase != "challenge":
        return False
    places = game.board.places
    placed = [places[cell] for cell in move.split("-") if cell in places]
    return any(
        (later_column - column, later_row - row) in _OVERLOOKED_OFFSETS
        for (column, row), (later_column, later_row) in itertools.combinations(placed, 2)
    )


def _replay(game: Game, moves: list[str], *, swapped: bool) -> _Replay:
    for number, move in enumerate(moves, 1):
        if number == len(moves) and move.lower() in (*_ENDINGS, _ABANDONED):
            return _Replay(game, last_word=move.lower())
        try:
            only_ends_turn = phase_of(game).is_settled and move in ("", "pass")
            game.play_turn("end" if only_ends_turn else move)
            if swapped and number == 1:
                game.play("swap")
        except IllegalMove as refusal:
            if number == len(moves) and _is_overlooked(game, move):
                return _Replay(game, illegal_challenge=move)
            raise BadMove(f"move {number}, {quoted(move)}: {refusal}", record_of(game)) from None
    return _Replay(game)


def _first_legal_replay(report: _Report, request: Request, *, swapped: bool) -> _Replay:
    """The game under the first spec that allows its moves. If none does, the last one refuses."""
    moves = _moves_in(report)
    *earlier_specs, last_spec = _specs(report.header, swapped=swapped)
    for spec in earlier_specs:
        with contextlib.suppress(BadMove, Contradiction):
            return _replay(request.game_for(spec), moves, swapped=swapped)
    return _replay(request.game_for(last_spec), moves, swapped=swapped)


def _note_result(record: Record, replay: _Replay, first: _Player, second: _Player) -> None:
    """A winner scores 1, and both players do in a draw. If both score 0, there is no result."""
    reason = _ENDINGS.get(replay.last_word)
    if replay.illegal_challenge:
        # No legal move leads to the site's result, so it stands as one that was awarded.
        reason = "forfeit"
        challenge = quoted(replay.illegal_challenge)
        note_omissions(record, [f"the challenge {challenge}, which only the site allows"])
    if replay.last_word == _ABANDONED:
        last_turn = [record.root, *record.main_line()][-1]
        last_turn.comment = "The game was abandoned here."
    elif first.result is None or second.result is None:
        if reason:
            raise BadRecord(f"the game ends by {reason}, but its players have no result")
    elif first.result != second.result:
        winner = 0 if first.result > second.result else 1
        set_result(record, replay.game, winner, reason)
    elif first.result != 0 or reason:
        set_result(record, replay.game, winner=None, reason=reason)


def read(item: object, request: Request) -> Record:
    """One record, from its parsed JSON."""
    report = _Report.model_validate(item)
    header = report.header
    swapped = bool(header.pied or header.pie_invoked)
    replay = _first_legal_replay(report, request, swapped=swapped)
    first, second = header.players
    if swapped:
        first, second = second, first
    tags = {
        "Site": header.site.name,
        "Event": header.event,
        "Date": (header.date or "")[: len("YYYY-MM-DD")],
        "Player1": first.name,
        "Player2": second.name,
    }
    record = record_of(replay.game, {name: text for name, text in tags.items() if text})
    _note_result(record, replay, first, second)
    return record
