"""What goes on paper: an empty board with its rules, or a game's diagram with its notes."""

import textwrap
from collections.abc import Collection, Iterator

from linkboard.catalog.descriptions import credit_for, describe_options
from linkboard.core.errors import LinkboardError
from linkboard.core.scene import Disc, Style
from linkboard.draw.pdf import Figure, Sheet
from linkboard.draw.pdf_text import LEFT_TO_RIGHT_MARK, Run
from linkboard.game.game import Game, ruleset_of, setup_of, view_of
from linkboard.records.captions import last_word_on, names_given, occasion_of, short_tag
from linkboard.records.lbr import in_reading_order
from linkboard.records.record import Record, Turn
from linkboard.records.scenes import diagram_of

MOST_LETTERS = 200_000
MOST_FIGURES = 60
# Paragraphs are kept short, since the time to break one across pages grows with its length squared.
_LETTERS_A_PARAGRAPH = 3000
_RUNS_A_PARAGRAPH = 900
# These two are shares of a scene's numeral size.
_RING_RADIUS = 1.4
_RING_WIDTH = 0.2
_SHADES = {"green": "grey", "blue": "black"}
"""How each colour is printed, if a page in black and white cannot show it."""
_NO_BREAK_SPACE = "\xa0"


def _inline(name: str) -> str:
    """A name for a line of several. The marks keep them in order if one runs from right to left."""
    return LEFT_TO_RIGHT_MARK + name + LEFT_TO_RIGHT_MARK


def _pie_rule(game: Game) -> str:
    if ruleset_of(game).options["swap"] == "off" or setup_of(game):
        return ""
    return (
        f"Pie rule: after the first turn, the second player may take over {game.colors[0].title()}."
    )


def _shades(game: Game) -> str:
    """Sentences that say which stones are whose, where a colour cannot be printed."""
    if not game.stones:
        return ""
    shaded = (color for color in game.colors if color in _SHADES)
    return " ".join(f"{color.title()} is printed {_SHADES[color]}." for color in shaded)


def _players(record: Record, game: Game) -> str:
    pairs = zip(names_given(record), game.player_colors, strict=True)
    return " – ".join(f"{_inline(name)} ({color.title()})" for name, color in pairs if name)


def _turn_runs(text: str, *, is_variation: bool) -> list[Run]:
    """The main line is bold, and variations are slanted. A number stays with its turn."""
    number, _, steps = text.partition(" ")
    return [Run(number + _NO_BREAK_SPACE), Run(steps, "slanted" if is_variation else "bold")]


def _pieces_of(text: str) -> list[str]:
    """Cut a comment at its line breaks, and wherever it is too long for one paragraph."""
    pieces = []
    for line in text.splitlines():
        pieces += textwrap.wrap(line, _LETTERS_A_PARAGRAPH)
    return pieces or [""]


def _figure_of(game: Game, turn_text: str, overlays: Collection[str]) -> Figure:
    """The position after a turn. That turn's stones are ringed, and only they have numbers."""
    scene = diagram_of(game, overlays, in_grey=True, first_turn=len(game.turns))
    size = scene.numeral_size
    ring = Style(stroke="ink", width=_RING_WIDTH * size)
    for cell in ruleset_of(game).notation.cells_of(game.turns[-1]):
        if cell in scene.spots:
            scene.shapes.append(Disc(scene.spots[cell], _RING_RADIUS * size, ring))
    return Figure(scene, caption=f"After {turn_text}")


def _notes(
    record: Record, illustrated: Collection[Turn], overlays: Collection[str]
) -> Iterator[list[Run] | Figure]:
    """The moves and notes, as paragraphs, of which some may be empty.

    The main line's paragraph ends after a comment. Each of its variations has a paragraph too.
    Each `illustrated` turn has a figure, which follows its comment.
    """
    runs: list[Run] = []
    depth = 0  # How many variations are open.
    letters = 0
    previous_kind = ""
    turn_text = ""
    for kind, text, turn, game in in_reading_order(record):
        letters += len(text) + 1
        if letters > MOST_LETTERS:
            raise LinkboardError(f"a printed record has at most {MOST_LETTERS:,} characters")
        breaks_main_line = depth == 0 and (previous_kind in ("comment", ")") or kind == "(")
        is_full = kind == "turn" and len(runs) >= _RUNS_A_PARAGRAPH
        if breaks_main_line or is_full:
            yield runs
            runs = []
        if runs and previous_kind != "(" and kind != ")":
            runs.append(Run(_NO_BREAK_SPACE + " "))
        if kind == "(":
            depth += 1
        elif kind == ")":
            depth -= 1
        previous_kind = kind
        first_piece, *later_pieces = _pieces_of(text)
        if kind == "turn":
            turn_text = text
            runs += _turn_runs(text, is_variation=depth > 0)
        else:
            runs.append(Run(first_piece))
        for piece in later_pieces:
            yield runs
            runs = [Run(piece)]
        last_of_its_turn = "comment" if turn.comment else "turn"
        if turn in illustrated and kind == last_of_its_turn:
            yield runs
            runs = []
            yield _figure_of(game, turn_text, overlays)
    yield runs


def _heading_lines(record: Record, game: Game) -> list[str]:
    ruleset = ruleset_of(game)
    return [
        short_tag(record, "Title"),
        _players(record, game),
        " · ".join(map(_inline, occasion_of(record))),
        credit_for(ruleset),
        " · ".join(describe_options(ruleset)),
    ]


def sheet_for(record: Record, overlays: Collection[str]) -> Sheet:
    """The page for a record. It has a figure for each marked turn of the main line."""
    game = record.game
    ruleset = ruleset_of(game)
    scene = diagram_of(game, overlays, in_grey=True)
    marked = [turn for turn in record.main_line() if turn.mark]
    notes = [note for note in _notes(record, marked[:MOST_FIGURES], overlays) if note]
    status = last_word_on(record, game)
    if game.steps:
        below = [f"A stone's number is the turn that put it there. {_shades(game)} {scene.note}"]
        if len(marked) > MOST_FIGURES:
            below.append(
                f"Only the first {MOST_FIGURES} of the {len(marked):,} marked moves have a diagram."
            )
        notes.append([Run(status, "bold")])
    else:
        position = f"{_shades(game)} {status}" if setup_of(game) else ""
        # A designer's note is about one position, and would be wrong after the first turn.
        note = "" if view_of(game).note and not setup_of(game) else scene.note
        rules = f"{ruleset.wording.brief_rules} {note} {_pie_rule(game)}"
        below = [position, rules]
    return Sheet(ruleset.info.title, _heading_lines(record, game), scene, below, notes)
