"""A position as an SVG, PNG or PDF file, and a game as an animated GIF."""

import io
import os
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.core.limits import whole_number
from linkboard.core.scene import Disc, Label, Scene, Style
from linkboard.core.scene import Path as Line
from linkboard.core.spec import unknown
from linkboard.draw import svg
from linkboard.game.game import Game, ruleset_of, status_of, still_scene_of, view_of
from linkboard.records.files import as_record, save
from linkboard.records.record import Record

SUFFIXES = (".svg", ".png", ".gif", ".pdf")
PIXEL_BOUNDS = (64, 8000)
DEFAULT_PIXELS = {".svg": 640, ".png": 1600, ".gif": 560}
_MOST_GIF_PIXELS = 500_000_000
_TURN_MS, _FINAL_MS = 700, 3000


class Picture(NamedTuple):
    """A file's content, and a sentence on any text that it could not print."""

    content: bytes
    caution: str = ""


def _number_stones(scene: Scene, game: Game, pale: Collection[str] = ("white",)) -> None:
    """Write on each stone the turn that placed it, in place of the other marks on stones."""
    scene.shapes = [shape for shape in scene.shapes if shape.style.role not in ("last", "emblem")]
    cell_of, stones = ruleset_of(game).notation.cell_of, game.stones
    of_the_result = (own for own in scene.shapes if own.style.role in ("win", "other-loop"))
    lines = (own for own in of_the_result if isinstance(own, Line))
    crossed = {point for line in lines for point in line.points}
    # After a capture a cell may be played again, and its stone is the later one.
    turns = {cell_of(step): n for n, turn in enumerate(game.turns, 1) for step in turn}
    for cell, number in turns.items():
        if cell in scene.spots:
            at, color, size = scene.spots[cell], stones[cell], scene.numeral_size
            ink = Style("black" if color in pale else "white", role="number")
            scene.shapes += [Disc(at, 0.72 * size, Style(color))] * (at in crossed)
            scene.shapes.append(
                Label(at, str(number), size * (1 if number < 100 else 0.78), ink, True)
            )


def diagram_of(game: Game, overlays: Collection[str] = (), in_grey: bool = False) -> Scene:
    """The whole game in one picture: every cell in sight, and each stone with its turn's number."""
    scene = ruleset_of(game).picture.draw_flat(replace(view_of(game), overlays=overlays))
    _number_stones(scene, game, ("white", "green") if in_grey else ("white",))
    return scene


def _scene(game: Game, numbers: bool, overlays: list[str]) -> Scene:
    scene = still_scene_of(game, overlays)
    if numbers:
        _number_stones(scene, game)
    return scene


def _svg(game: Game, scene: Scene, pixels: int) -> str:
    return svg.render(scene, f"{ruleset_of(game).info.title}. {status_of(game)}", pixels)


def _pdf(record: Record, overlays: list[str], paper: str) -> Picture:
    from linkboard.draw import pdf
    from linkboard.records.paper import sheet_for

    sheet = sheet_for(record, diagram_of(record.game, overlays, in_grey=True))
    return Picture(pdf.render([sheet], paper), sheet.caution)


def _positions(record: Record) -> Iterator[Game]:
    game = record.start.copy()
    yield game
    for turn in record.main_line():
        for step in turn.steps:
            game.play(step)
        yield game


def _gif(record: Record, numbers: bool, overlays: list[str], pixels: int) -> bytes:
    """A frame for each turn, all framed as the last is and in its colours, so nothing flickers."""
    from PIL import Image

    count = 1 + len(record.game.turns)
    if count * pixels * pixels > _MOST_GIF_PIXELS:
        most = int((_MOST_GIF_PIXELS / count) ** 0.5)
        raise LinkboardError(f"a GIF of {count} frames is at most {most} pixels across")
    bounds = still_scene_of(record.game, overlays).bounds

    def frame(game: Game) -> Image.Image:
        scene = _scene(game, numbers, overlays)
        scene.bounds = bounds
        return Image.open(io.BytesIO(svg.as_png(_svg(game, scene, pixels)))).convert("RGB")

    ends = frame(record.start), frame(record.game)
    both = Image.new("RGB", (ends[0].width, 2 * ends[0].height))
    for row, image in enumerate(ends):
        both.paste(image, (0, row * image.height))
    palette, out = both.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2), io.BytesIO()
    frames = (
        frame(at).quantize(palette=palette, dither=Image.Dither.NONE) for at in _positions(record)
    )
    times = [_TURN_MS] * (count - 1) + [_FINAL_MS]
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
) -> Picture:
    """What `write_picture` puts in a file with this suffix."""
    if suffix not in SUFFIXES:
        raise BadRecord(f"a picture's name ends in {', '.join(SUFFIXES)}, not {quoted(suffix)}")
    game = record.game
    ruleset = ruleset_of(game)
    chosen = [overlays] if isinstance(overlays, str) else list(overlays)
    for name in chosen:
        if name not in ruleset.picture.overlays:
            raise LinkboardError(
                unknown(f"an overlay of {ruleset.info.title}", str(name), ruleset.picture.overlays)
            )
    if suffix == ".pdf":
        return _pdf(record, chosen, paper)
    pixels = whole_number(
        "pixels", DEFAULT_PIXELS[suffix] if pixels is None else pixels, *PIXEL_BOUNDS
    )
    if suffix == ".gif":
        return Picture(_gif(record, numbers, chosen, pixels))
    picture = _svg(game, _scene(game, numbers, chosen), pixels)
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
    """
    record = as_record(record_or_game)
    suffix = Path(str(path)).suffix.lower()
    picture = picture_of(
        record, suffix, numbers=numbers, overlays=overlays, pixels=pixels, paper=paper
    )
    save(path, picture.content)
    if picture.caution:
        warnings.warn(picture.caution, stacklevel=2)
