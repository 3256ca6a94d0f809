"""Games as JSON: our own summary of a main line, and Abstract Play's records."""

import functools
import json
import re
from collections.abc import Iterator

from pydantic import BaseModel, ValidationError

from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.game.game import Game, setup_of
from linkboard.records import abstract_play
from linkboard.records.lbr import DERIVED_TAGS, check_tag_name
from linkboard.records.record import (
    EARLY_ENDINGS,
    BadMove,
    Pending,
    Record,
    note_omissions,
    record_of,
    set_result,
)
from linkboard.records.request import Request

FORMAT = 1
_NOT_SPACE = re.compile(r"\S")


class _Summary(BaseModel):
    """What `summary_of` writes, as far as it is needed to read the game back."""

    format: int = FORMAT
    game: str
    setup: dict[str, list[str]] | None = None
    setup_to_move: str | None = None
    steps: list[str]
    player: int | None = None
    reason: str | None = None
    tags: dict[str, str] = {}


def looks_like(text: str) -> bool:
    """Whether the text opens an object or a list of them."""
    return re.match(r'\s*+(\[\s*+)?(\{\s*+["}]|\])', text) is not None


def summary_of(record: Record) -> dict[str, object]:
    """The main line and the result, as plain data."""
    game = record.game
    result = record.result
    summary: dict[str, object] = {"format": FORMAT, "game": game.spec}
    if setup := setup_of(record.start):
        summary["setup"] = setup.by_color(game.colors)
        summary["setup_to_move"] = setup.to_move
    return summary | {
        "steps": game.steps,
        "winner": result.winner if result else None,
        "player": result.player if result else None,
        "reason": result.reason if result else None,
        "tags": {name: text for name, text in record.tags.items() if name not in DERIVED_TAGS},
    }


def write(records: list[Record]) -> str:
    """One object for one record, or a list of objects for several."""
    summaries = [summary_of(record) for record in records]
    return json.dumps(summaries if len(summaries) > 1 else summaries[0]) + "\n"


def _from_summary(summary: _Summary, request: Request) -> Record:
    if summary.format != FORMAT:
        raise BadRecord(f"this release reads format {FORMAT}, not {summary.format}")
    for name in summary.tags:
        check_tag_name(name)
    spec = request.game_for(summary.game).spec
    game = Game(spec, setup=summary.setup, to_move=summary.setup_to_move)
    for number, step in enumerate(summary.steps, 1):
        try:
            game.play(step)
        except LinkboardError as refusal:
            raise BadMove(f"step {number}, {quoted(step)}: {refusal}", record_of(game)) from None
    record = record_of(game, summary.tags)
    if summary.reason in EARLY_ENDINGS and summary.player in (0, 1, None):
        set_result(record, game, summary.player, summary.reason)
    return record


def _record_of(item: object, request: Request, omissions: list[str]) -> Record:
    try:
        if isinstance(item, dict) and "steps" in item:
            record = _from_summary(_Summary.model_validate(item), request)
        else:
            record = abstract_play.read(item, request)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        # The path holds the file's own keys, which may be of any length.
        path = ".".join(str(key) for key in error["loc"][:4])
        place = path[:80] or "the record"
        raise BadRecord(f"it is not a game record. At {place}: {error['msg']}") from None
    except BadMove as refusal:
        if refusal.record:
            note_omissions(refusal.record, omissions)
        raise
    note_omissions(record, omissions)
    return record


def _items_in(text: str) -> list[object]:
    """The JSON values that follow one another in the text. A list gives each of its items."""
    items: list[object] = []
    decoder = json.JSONDecoder()
    end = 0
    try:
        while start := _NOT_SPACE.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            items += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        raise BadRecord(f"line {error.lineno}: it is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise BadRecord("it is nested too deeply, or has too long a number, to be a game") from None
    return items


def read(text: str, request: Request) -> Iterator[Pending]:
    """Every game in an object, a list of objects, or one object after another."""
    wanted, omissions = abstract_play.without_other_games(_items_in(text), request)
    return (functools.partial(_record_of, item, request, omissions) for item in wanted)
