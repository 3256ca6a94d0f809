"""Reading and writing the analysis board's records.

A long record is worked on in another process, so each job takes a request's body as it came, and
gives what is ready to send or to store.
"""

import hashlib
import itertools
from pathlib import Path
from typing import TypeVar

from pydantic import Base64Bytes, BaseModel, ValidationError

from linkboard.coach.annotation import annotate
from linkboard.coach.findings import Standing
from linkboard.core.errors import BadRecord, LinkboardError, UnnamedGame
from linkboard.core.spec import split_spec
from linkboard.records.files import content_for, decode, games_in, parse_records
from linkboard.records.lbr import write_lbr
from linkboard.records.pictures import SUFFIXES, picture_of
from linkboard.records.record import BadMove, Pending, Record, note_omissions
from linkboard.records.request import Contradiction, Request
from linkboard.server.bodies import Count, Overlays, Paper, Spec, Step, Title
from linkboard.server.guard import MAX_RECORD_BYTES
from linkboard.server.library import Saved, SavedReview
from linkboard.server.refusals import NotFound
from linkboard.server.table import Table
from linkboard.server.trees import MAX_NODES, FlatTree, tree_of
from linkboard.server.wording import describe_fault

Body = TypeVar("Body", bound=BaseModel)

_MOST_GIF_TURNS = 300
_REFUSALS_TOLD = 3
# A record that opens is at most half of what can be saved. That leaves room for the visitor's own
# lines, comments and review.
_MOST_TURNS = MAX_NODES // 2
_MOST_BYTES = MAX_RECORD_BYTES // 2


class Upload(BaseModel):
    """A file, the game if it does not name one, and which of its games to open."""

    content: Base64Bytes
    game: Spec | None = None
    index: Count = 0


class Opened(BaseModel):
    """A record for the analysis board: from a file, from a game, or from the library."""

    tree: FlatTree

    # An analysis from the library has these as they were saved.
    id: str | None = None
    title: str = ""
    revision: int = 0
    review: SavedReview | None = None
    source: str | None = None
    """A name for the game or the record that it began as, by which it is found again."""

    # A record from a file has these.
    problem: str | None = None
    """Why the record stops early, if it does."""
    has_more: bool = False
    """Whether another game follows it in the file."""
    index: int = 0
    """Its place in the file, from 0."""
    passed_over: list[str] = []
    """Why the games before it were refused, if it comes later than the one asked for."""
    unused_pick: str | None = None
    """How the game that the visitor picked disagreed with the file's."""


class Keep(BaseModel):
    """The next revision of an analysis."""

    tree: FlatTree
    title: Title
    revision: Count
    review: SavedReview | None = None
    source: Step | None = None


class Printing(BaseModel):
    """How to make a PDF."""

    paper: Paper = "a4"


class Download(Printing):
    """A record to turn into a file."""

    tree: FlatTree
    numbers: bool = False
    overlays: Overlays = []
    review: SavedReview | None = None
    """A web page or a PDF gets its notes, if it is finished and is of the main line."""


def _parsed(kind: type[Body], body: bytes) -> Body:
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        raise LinkboardError(describe_fault(error.errors()[0])) from None


def _game_name(spec: str) -> str:
    name, _ = split_spec(spec)
    return name


def _game_named_in(text: str) -> str | None:
    try:
        record = next(parse_records(text), None)
    except BadMove as refusal:
        record = refusal.record
    except BadRecord:
        return None
    return _game_name(record.start.spec) if record else None


def _cut_short(refusal: BadMove, record: Record) -> Record:
    """The part before a bad move, marked so that no copy of it can pass for the whole game."""
    note_omissions(record, [f"everything from a bad move on ({refusal})"])
    names = [record.tags[tag] for tag in ("Player1", "Player2") if record.tags.get(tag)]
    title = record.tags.get("Title") or " – ".join(names)
    record.tags["Title"] = f"Cut short: {title}" if title else "Cut short at a bad move"
    return record


def _opened(game: Pending) -> Opened:
    try:
        return Opened(tree=tree_of(game(), _MOST_TURNS))
    except BadMove as refusal:
        if refusal.record is None:
            raise
        tree = tree_of(_cut_short(refusal, refusal.record), _MOST_TURNS)
        return Opened(tree=tree, problem=str(refusal))


def _first_to_open(text: str, request: Request, index: int) -> Opened:
    """The game at the index, or the next one that will open at all."""
    games = itertools.islice(games_in(text, request), index, None)
    refusals: list[BadRecord] = []
    for game in games:
        try:
            opened = _opened(game)
        except BadRecord as refusal:
            if isinstance(refusal, Contradiction) and not request.is_a_default:
                raise
            refusals.append(refusal)
            continue
        opened.index = index + len(refusals)
        opened.passed_over = list(map(str, refusals[:_REFUSALS_TOLD]))
        opened.has_more = next(games, None) is not None
        return opened
    if refusals:
        raise refusals[0]
    raise NotFound("the file has no such game")


def _open_file(upload: Upload) -> Opened:
    """A file that names its game is opened as that game. The visitor's pick can add options."""
    text = decode(upload.content)
    picked = upload.game
    if picked and _game_named_in(text) not in (None, _game_name(picked)):
        picked = None
    try:
        return _first_to_open(text, Request(picked), upload.index)
    except Contradiction as contradiction:
        opened = _first_to_open(text, Request(picked, is_a_default=True), upload.index)
        opened.unused_pick = str(contradiction)
        return opened


def open_upload(body: bytes) -> str:
    """Read any format. A record with a bad move opens up to that move."""
    try:
        opened = _open_file(_parsed(Upload, body))
    except UnnamedGame:
        raise UnnamedGame("this does not say which game it is. Pick the game") from None
    opened.source = hashlib.sha256(opened.tree.model_dump_json().encode()).hexdigest()
    answer = opened.model_dump_json()
    if len(answer.encode()) > _MOST_BYTES:
        raise BadRecord(f"a record opened here comes to at most {_MOST_BYTES >> 20} MB as JSON")
    return answer


def open_table(table: Table, source: str) -> str:
    """Open a game that was played on this server."""
    return Opened(tree=tree_of(table.record()), source=source).model_dump_json()


def open_text(text: str) -> str:
    """Open a record that ships with a game."""
    return Opened(tree=tree_of(next(parse_records(text)))).model_dump_json()


def open_saved(saved: Saved) -> str:
    """Open an analysis from a library."""
    opened = Opened(
        tree=tree_of(next(parse_records(saved.record))),
        id=saved.id,
        title=saved.title,
        revision=saved.revision,
        review=saved.review,
        source=saved.source,
    )
    return opened.model_dump_json()


def to_saved(analysis_id: str, body: bytes) -> Saved:
    """An analysis to store. It is read back first, so that it is sure to open."""
    keep = _parsed(Keep, body)
    text = write_lbr(keep.tree.record())
    read_back = next(parse_records(text))
    return Saved(
        id=analysis_id,
        title=keep.title,
        spec=read_back.start.spec,
        record=text,
        revision=keep.revision,
        review=keep.review,
        source=keep.source,
    )


def _add_review(record: Record, review: SavedReview | None) -> list[Standing]:
    """Write a finished review of the main line into the record, and give its scores."""
    steps = [step for turn in record.main_line() for step in turn.steps]
    if review is None or not review.is_done or list(review.steps) != steps:
        return []
    if any(mistake.turn < 1 for mistake in review.mistakes):
        raise BadRecord("a review's mistakes are at turns that count from 1")
    annotate(record, review.standings, review.mistakes)
    return review.standings


def to_file(suffix: str, body: bytes) -> bytes:
    """The record in some format, or a picture of its main line."""
    download = _parsed(Download, body)
    record = download.tree.record()
    if suffix == "gif" and len(list(record.main_line())) > _MOST_GIF_TURNS:
        raise LinkboardError(f"a GIF made here has at most {_MOST_GIF_TURNS} turns")
    if f".{suffix}" in SUFFIXES:
        scores = _add_review(record, download.review) if suffix in ("html", "pdf") else []
        picture = picture_of(
            record,
            f".{suffix}",
            numbers=download.numbers,
            overlays=download.overlays,
            paper=download.paper,
            scores=scores,
        )
        return picture.content
    return content_for([record], Path(f"game.{suffix}"))


def print_table(table: Table, paper: str) -> bytes:
    """A game on this server, as a PDF."""
    return picture_of(table.record(), ".pdf", paper=paper).content
