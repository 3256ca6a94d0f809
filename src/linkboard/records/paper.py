"""What goes on paper: an empty board with its rules, or a game's diagram with its notes."""

import itertools
import textwrap
from collections.abc import Iterator

from linkboard.catalog.descriptions import credit_for, describe_options
from linkboard.core.errors import LinkboardError
from linkboard.core.scene import Scene
from linkboard.draw.pdf import Sheet
from linkboard.draw.pdf_text import LEFT_TO_RIGHT_MARK, Run
from linkboard.game.game import Game, describe_outcome, ruleset_of, setup_of, status_of
from linkboard.records.lbr import in_reading_order
from linkboard.records.record import Record

MOST_LETTERS = 200_000
# The time to break a paragraph across pages grows with the square of its length.
_LETTERS_A_PARAGRAPH, _RUNS_A_PARAGRAPH = 3000, 900
_LONGEST_HEADING = 200
_TAGS = ("Event", "Round", "Site", "Date")
_SHADES = {"green": "grey", "blue": "black"}


def _short(text: object) -> str:
    return str(text)[:_LONGEST_HEADING] + "…" * (len(str(text)) > _LONGEST_HEADING)


def _inline(text: object) -> str:
    """A name among others on a line, which stay in their order whichever way it is written."""
    return LEFT_TO_RIGHT_MARK + _short(text) + LEFT_TO_RIGHT_MARK


def _pie_rule(game: Game) -> str:
    if ruleset_of(game).options["swap"] == "off" or setup_of(game):
        return ""
    return (
        f"Pie rule: after the first turn, the second player may take over {game.colors[0].title()}."
    )


def _shades(game: Game) -> str:
    """Which stones are whose, where a colour cannot be printed."""
    said = [f"{own.title()} is printed {_SHADES[own]}." for own in game.colors if own in _SHADES]
    return " ".join(said) if game.stones else ""


def _players(record: Record, game: Game) -> str:
    names = (record.tags.get(f"Player{seat}") for seat in (1, 2))
    pairs = zip(names, game.player_colors, strict=True)
    return " – ".join(f"{_inline(name)} ({color.title()})" for name, color in pairs if name)


def _turn_runs(text: str, depth: int) -> list[Run]:
    """The main line is bold, and variations are slanted. A number stays with its turn."""
    number, _, steps = text.partition(" ")
    return [Run(f"{number}\xa0"), Run(steps, "slanted" if depth else "bold")]


def _paragraphs(record: Record) -> Iterator[list[Run]]:
    """Moves run on until a note or a variation of the main line."""
    runs, depth, letters, before = list[Run](), 0, 0, ""
    for kind, text in in_reading_order(record):
        if (letters := letters + len(text) + 1) > MOST_LETTERS:
            raise LinkboardError(f"a printed record has at most {MOST_LETTERS:,} characters")
        is_apart = depth == 0 and (before not in ("", "turn") or kind == "(")
        if is_apart or (kind == "turn" and len(runs) >= _RUNS_A_PARAGRAPH):
            yield runs
            runs = []
        if runs and before != "(" and kind != ")":
            runs.append(Run("\xa0 "))
        depth, before = depth + (kind == "(") - (kind == ")"), kind
        lines = (textwrap.wrap(line, _LETTERS_A_PARAGRAPH) for line in text.splitlines())
        first, *others = [*itertools.chain(*lines)] or [""]
        runs += _turn_runs(text, depth) if kind == "turn" else [Run(first)]
        for part in others:
            yield runs
            runs = [Run(part)]
    yield runs


def sheet_for(record: Record, scene: Scene) -> Sheet:
    """The page for a record, whose last position is the scene."""
    game = record.game
    ruleset, notes = ruleset_of(game), list(filter(None, _paragraphs(record)))
    about = credit_for(ruleset), " · ".join(describe_options(ruleset))
    status = describe_outcome(record.ending, ruleset) if record.ending else status_of(game)
    tags = " · ".join(_inline(record.tags[name]) for name in _TAGS if record.tags.get(name))
    above = [_short(record.tags.get("Title", "")), _players(record, game), tags, *about]
    if game.steps:
        key = f"A stone's number is the turn that placed it. {_shades(game)} {scene.note}"
        return Sheet(ruleset.info.title, above, scene, [key], [*notes, [Run(status, "bold")]])
    position = f"{_shades(game)} {status}" if setup_of(game) else ""
    rules = f"{ruleset.wording.brief_rules} {scene.note} {_pie_rule(game)}"
    return Sheet(ruleset.info.title, above, scene, [position, rules], notes)
