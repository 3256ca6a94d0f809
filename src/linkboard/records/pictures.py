"""A position as an SVG, PNG or PDF file, and a game as an animated GIF or a web page."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.core.limits import whole_number
from linkboard.core.scene import Scene
from linkboard.draw import svg
from linkboard.game.game import Game, ruleset_of, status_of, still_scene_of
from linkboard.records.files import as_record, save
from linkboard.records.record import Record
from linkboard.records.scenes import checked_overlays, scene_for_screen
from linkboard.records.scores import Score

SUFFIXES = (".svg", ".png", ".gif", ".pdf", ".html")
PIXEL_BOUNDS = (64, 8000)
DEFAULT_PIXELS = {".svg": 640, ".png": 1600, ".gif": 560}
_MOST_GIF_PIXELS = 500_000_000
_TURN_MS = 700
_FINAL_MS = 3000
_GIF_COLORS = 255


class Picture(NamedTuple):
    """A file's content, and a sentence on any text that it could not print."""

    content: bytes
    caution: str = ""


def _svg(game: Game, scene: Scene, pixels: int) -> str:
    return svg.render(scene, f"{ruleset_of(game).info.title}. {status_of(game)}", pixels)


def _pdf(record: Record, overlays: list[str], paper: str) -> Picture:
    from linkboard.draw import pdf
    from linkboard.records.paper import sheet_for

    sheet = sheet_for(record, overlays)
    return Picture(pdf.render([sheet], paper), sheet.caution)


def _positions(record: Record) -> Iterator[Game]:
    """The start, and the position after each turn. It is one game, which moves on each time."""
    game = record.start.copy()
    yield game
    for turn in record.main_line():
        for step in turn.steps:
            game.play(step)
        yield game


def _gif(record: Record, overlays: list[str], pixels: int, *, numbers: bool) -> bytes:
    """A frame for each turn. All frames share their bounds and palette, so nothing flickers."""
    from PIL import Image

    final = record.game
    frame_count = 1 + len(final.turns)
    if frame_count * pixels * pixels > _MOST_GIF_PIXELS:
        most = int((_MOST_GIF_PIXELS / frame_count) ** 0.5)
        raise LinkboardError(f"a GIF of {frame_count} frames is at most {most} pixels across")
    bounds = still_scene_of(final, overlays).bounds

    def frame(game: Game) -> Image.Image:
        scene = scene_for_screen(game, overlays, numbers=numbers)
        scene.bounds = bounds
        return Image.open(io.BytesIO(svg.as_png(_svg(game, scene, pixels)))).convert("RGB")

    # The palette is taken from the first and the last frames, one above the other.
    first = frame(record.start)
    last = frame(final)
    both = Image.new("RGB", (first.width, 2 * first.height))
    both.paste(first, (0, 0))
    both.paste(last, (0, last.height))
    palette = both.quantize(_GIF_COLORS, Image.Quantize.MAXCOVERAGE, kmeans=2)
    frames = (
        frame(game).quantize(palette=palette, dither=Image.Dither.NONE)
        for game in _positions(record)
    )
    times = [_TURN_MS] * (frame_count - 1) + [_FINAL_MS]
    out = io.BytesIO()
    next(frames).save(out, "GIF", save_all=True, append_images=frames, duration=times, loop=0)
    return out.getvalue()


def picture_of(
    record: Record,
    suffix: str,
    *,
    numbers: bool = False,
    overlays: Iterable[str] = (),
    pixels: int | None = None,
    paper: str = "a4",
    scores: Sequence[Score] = (),
) -> Picture:
    """What `write_picture` puts in a file with this suffix. A web page graphs the `scores`."""
    if suffix not in SUFFIXES:
        raise BadRecord(f"a picture's name ends in {', '.join(SUFFIXES)}, not {quoted(suffix)}")
    chosen = checked_overlays(record.start, overlays)
    if suffix == ".html":
        from linkboard.records.web.page import page_of

        return Picture(page_of([record], numbers=numbers, overlays=chosen, scores=scores))
    if suffix == ".pdf":
        return _pdf(record, chosen, paper)
    if pixels is None:
        pixels = DEFAULT_PIXELS[suffix]
    pixels = whole_number("pixels", pixels, *PIXEL_BOUNDS)
    if suffix == ".gif":
        return Picture(_gif(record, chosen, pixels, numbers=numbers))
    game = record.game
    picture = _svg(game, scene_for_screen(game, chosen, numbers=numbers), pixels)
    return Picture(svg.as_png(picture) if suffix == ".png" else f"{picture}\n".encode())


def write_picture(
    record_or_game: Record | Game,
    path: str | os.PathLike[str],
    *,
    numbers: bool = False,
    overlays: Iterable[str] = (),
    pixels: int | None = None,
    paper: str = "a4",
) -> None:
    """Draw the last position as `.svg` or `.png`, or the whole game as an animated `.gif`.

    `numbers` puts each turn's number on its stones. `pixels` is the length of the longer side.
    A `.pdf` is a page of `paper`, `a4` or `letter`: the empty board with its rules, or a diagram
    with numbered stones and the record's notes. It warns of any character that it cannot print.
    An `.html` file is one page that loads nothing, in which a reader steps through the record.
    """
    record = as_record(record_or_game)
    suffix = Path(str(path)).suffix.lower()
    picture = picture_of(
        record, suffix, numbers=numbers, overlays=overlays, pixels=pixels, paper=paper
    )
    save(path, picture.content)
    if picture.caution:
        warnings.warn(picture.caution, stacklevel=2)
