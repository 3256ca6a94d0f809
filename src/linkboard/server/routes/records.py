"""Records coming into the analysis board, and going out as files."""

import itertools
import tempfile
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import Base64Bytes, BaseModel, Field

from linkboard import catalog
from linkboard.records.files import decode, parse_records, write_record
from linkboard.records.lbr_writer import write_lbr
from linkboard.records.pictures import SUFFIXES, write_picture
from linkboard.records.record import BadMove
from linkboard.server.bodies import Count, Overlays, Spec, Title
from linkboard.server.context import Server, Visitor
from linkboard.server.library import Saved
from linkboard.server.trees import Tree, tree_of

router = APIRouter(prefix="/records")

_MOST_GAMES, _MOST_GIF_TURNS = 1000, 300


class Upload(BaseModel):
    """A file, the game if it does not name one, and which of its games to open."""

    content: Base64Bytes
    game: Spec | None = None
    index: int = Field(0, ge=0, lt=_MOST_GAMES)


class Opened(BaseModel):
    """`problem` is why the record stops early. `has_more` is whether another game follows it."""

    tree: Tree
    title: str = ""
    revision: int = 0
    problem: str | None = None
    has_more: bool = False


class Keep(BaseModel):
    """The next revision of an analysis."""

    tree: Tree
    title: Title
    revision: Count


class Download(BaseModel):
    """A record to turn into a file."""

    tree: Tree
    suffix: Literal["lbr", "sgf", "json", "svg", "png", "gif"]
    numbers: bool = False
    overlays: Overlays = []


@router.post("/read")
def read_file(body: Upload) -> Opened:
    """Read any format. A record with a bad move opens up to that move."""
    records = itertools.islice(parse_records(decode(body.content), body.game), body.index, None)
    try:
        record = next(records, None)
    except BadMove as refusal:
        if refusal.record is None:
            raise
        return Opened(tree=tree_of(refusal.record), problem=str(refusal))
    if record is None:
        raise HTTPException(404, "the file has no such game")
    try:
        return Opened(tree=tree_of(record), has_more=next(records, None) is not None)
    except BadMove:
        return Opened(tree=tree_of(record), has_more=True)


@router.get("/of-game/{id}")
def read_game(server: Server, id: str) -> Opened:
    """A game on this server, unless people are still playing it."""
    table = server.store.find(id)
    if table.mover is not None and table.opponent == "friend":
        raise HTTPException(403, "a game between people can be analysed once it is over")
    return Opened(tree=tree_of(table.record()))


@router.get("/of-game/{id}/file", response_class=Response)
def download_game(server: Server, id: str) -> Response:
    """A game as a `.lbr` file."""
    table = server.store.find(id)
    headers = {"Content-Disposition": f'attachment; filename="linkboard-{table.id}.lbr"'}
    return Response(write_lbr(table.record()), 200, headers, "text/plain")


@router.get("/example/{name}")
def read_example(name: str) -> Opened:
    """A game's annotated example."""
    text = catalog.file_of(name, "example.lbr")
    if text is None:
        raise HTTPException(404, "that game has no example")
    return Opened(tree=tree_of(next(parse_records(text))))


@router.get("/kept/{id}")
def read_analysis(server: Server, visitor: Visitor, id: str) -> Opened:
    """An analysis from the visitor's library."""
    saved = server.library.analysis(visitor, id)
    return Opened(
        tree=tree_of(next(parse_records(saved.record))), title=saved.title, revision=saved.revision
    )


@router.post("/kept/{id}", status_code=204)
def keep_analysis(server: Server, visitor: Visitor, id: str, body: Keep) -> None:
    """Keep an analysis. It is read back first, so that nothing is stored that would not open."""
    if not (len(id) == 16 and id.isascii() and id.isalnum()):
        raise HTTPException(422, "an id is 16 letters and digits")
    text = write_lbr(body.tree.record())
    spec = next(parse_records(text)).start.spec
    server.library.save(
        visitor, Saved(id=id, title=body.title, spec=spec, record=text, revision=body.revision)
    )


@router.post("/file", response_class=Response)
def download(body: Download) -> Response:
    """The record in some format, or a picture of its main line."""
    record = body.tree.record()
    if body.suffix == "gif" and len(list(record.main_line())) > _MOST_GIF_TURNS:
        raise HTTPException(422, f"a GIF made here has at most {_MOST_GIF_TURNS} turns")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"game.{body.suffix}"
        if path.suffix in SUFFIXES:
            write_picture(record, path, numbers=body.numbers, overlays=body.overlays)
        else:
            write_record(record, path)
        return Response(path.read_bytes(), media_type="application/octet-stream")
