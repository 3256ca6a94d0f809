"""One record as the viewer's template needs it: its positions, its notes and its heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from linkboard.catalog.descriptions import credit_for, describe_options
from linkboard.core.errors import BadRecord, quoted
from linkboard.core.scene import Scene
from linkboard.draw import svg
from linkboard.game.game import Game, describe_outcome, ruleset_of, status_of
from linkboard.game.navigation import game_after
from linkboard.records.captions import last_word_on, names_given, occasion_of, short_tag
from linkboard.records.lbr import in_reading_order
from linkboard.records.record import OMITTED, Record, Turn
from linkboard.records.scenes import checked_overlays, scene_for_screen
from linkboard.records.scores import Score
from linkboard.records.web.film import Film, Piece

_SAMPLE_PIXELS = 24


class Position(TypedDict):
    """What `viewer.js` is told of a position. The first is the start, which has no parent."""

    parent: int | None
    pieces: list[Piece]
    status: str
    swapped: bool


class Note(NamedTuple):
    """A turn, a comment or a bracket. `position` is the number of the one that its turn reaches."""

    kind: str
    text: str
    position: int


@dataclass
class Paragraph:
    """Turns of the main line as far as a comment, or one variation with all that it holds."""

    is_variation: bool
    notes: list[Note] = field(default_factory=list)


class Point(NamedTuple):
    """A score on the graph. `x` and `y` are percentages, from its top left corner."""

    x: float
    y: float
    position: int
    score: Score
    is_mistake: bool


def _is_swapped(game: Game) -> bool:
    return game.player_colors != game.colors


def _diagram_turn(record: Record) -> int | None:
    """The number in the tag `Diagram`, if the record has that tag."""
    text = short_tag(record, "Diagram").strip()
    if not text:
        return None
    if not text.isdecimal():
        raise BadRecord(f"the tag Diagram is a number of turns, not {quoted(text)}")
    return int(text)


class Viewer:
    """Making one plays and draws every turn of the record."""

    def __init__(
        self,
        record: Record,
        *,
        numbers: bool = False,
        overlays: Sequence[str] = (),
        scores: Sequence[Score] = (),
    ) -> None:
        self._record = record
        self._final = record.game
        self._line = [record.root, *record.main_line()]
        self._numbers = numbers
        own_overlays = short_tag(record, "Overlays").split()
        self._overlays = checked_overlays(self._final, [*overlays, *own_overlays])
        self._scores = {score.turns: score for score in scores}
        diagram_turn = _diagram_turn(record)
        # A record may have been cut short of its diagram.
        opening_line = self._line[: 1 + (diagram_turn or 0)]
        self._still = self._final
        if diagram_turn is not None:
            steps = (step for turn in opening_line for step in turn.steps)
            self._still = game_after(record.start, steps)

        ruleset = ruleset_of(self._final)
        self.game_title = ruleset.info.title
        self.colors = self._final.colors
        self.names = names_given(record)
        self.final_colors = [color.title() for color in self._final.player_colors]
        self.occasion = occasion_of(record)
        self.options = describe_options(ruleset)
        self.credit = credit_for(ruleset)
        self.omitted = record.tags.get(OMITTED, "")
        is_over = record.ending or self._final.outcome
        self.result = last_word_on(record, self._final) if is_over else ""
        self.is_swapped = _is_swapped(self._still)

        self.film = Film()
        self.positions: list[Position] = []
        self.paragraphs: list[Paragraph] = []
        self._position_of: dict[Turn, int] = {}
        self._parent_of: dict[Turn, int] = {}
        self._read_through()
        self.opening = self._position_of[opening_line[-1]]
        """The position to show first."""

    @property
    def title(self) -> str:
        """The record's own title, or else its players, or else its game."""
        players = " – ".join(self.names) if all(self.names) else ""
        return short_tag(self._record, "Title") or players or self.game_title

    @property
    def introduction(self) -> list[str]:
        """The paragraphs of the comment that comes before the first turn."""
        paragraphs = re.split(r"\n\s*\n", self._record.root.comment.strip())
        return [paragraph for paragraph in paragraphs if paragraph]

    @property
    def board(self) -> str:
        """The SVG that a reader with no scripts sees: the diagram, or the whole game, numbered."""
        scene = scene_for_screen(self._still, self._overlays, numbers=True)
        self.film.fit(scene)
        return svg.render(scene, f"The board of {self.game_title}")

    @property
    def key(self) -> dict[str, str]:
        """A small SVG for each mark on the board, by its meaning."""
        samples = {}
        for meaning, symbol in self.film.key.items():
            scene = Scene(list(symbol.sample), bounds=(-0.6, -0.6, 1.2, 1.2))
            samples[meaning] = svg.render(scene, "A sample", _SAMPLE_PIXELS)
        return samples

    @property
    def graph(self) -> list[Point]:
        """The main line's scores, in order."""
        last_turn = max(1, len(self._line) - 1)
        return [
            Point(
                x=round(100 * number / last_turn, 2),
                y=round(100 * (1 - score.value), 2),
                position=self._position_of[turn],
                score=score,
                is_mistake=turn.mark.startswith("?"),
            )
            for number, turn in enumerate(self._line)
            if (score := self._scores.get(number))
        ]

    def _read_through(self) -> None:
        self._add_position(self._record.root, self._record.start)
        depth = 0  # How many variations are open.
        for kind, text, turn, game in in_reading_order(self._record):
            if kind == "turn":
                self._add_position(turn, game)
            if kind == ")":
                depth -= 1
            if depth == 0 and kind == "(":
                self.paragraphs.append(Paragraph(is_variation=True))
            elif depth > 0:
                # An opening bracket comes before its turn has a position.
                self.paragraphs[-1].notes.append(Note(kind, text, self._position_of.get(turn, 0)))
            elif kind != ")" and turn is not self._record.root:
                self._add_to_main_line(Note(kind, text, self._position_of[turn]))
            if kind == "(":
                depth += 1

    def _add_to_main_line(self, note: Note) -> None:
        last = self.paragraphs[-1] if self.paragraphs else None
        if last is None or last.is_variation or last.notes[-1].kind == "comment":
            self.paragraphs.append(Paragraph(is_variation=False))
        self.paragraphs[-1].notes.append(note)

    def _add_position(self, turn: Turn, game: Game) -> None:
        """`game` stands just after the turn."""
        number = len(self.positions)
        self._position_of[turn] = number
        self._parent_of |= dict.fromkeys(turn.children, number)
        parent = self._parent_of.get(turn)
        scene = scene_for_screen(game, self._overlays, numbers=self._numbers)
        position = Position(
            parent=parent,
            pieces=self.film.add(scene, parent),
            status=f"{self._status_after(turn, game)} {scene.note}".strip(),
            swapped=_is_swapped(game),
        )
        self.positions.append(position)

    def _status_after(self, turn: Turn, game: Game) -> str:
        """The status has little room, so a result is given without its explanation."""
        ending = self._record.ending if turn is self._line[-1] else None
        if outcome := ending or game.outcome:
            return describe_outcome(outcome, ruleset_of(game))
        return status_of(game)
