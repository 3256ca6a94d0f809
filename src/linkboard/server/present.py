"""A position as the app shows it. This is all that the browser knows of the rules."""

import functools
from collections.abc import Collection
from typing import NamedTuple, TypeAlias

from pydantic import BaseModel

from linkboard.catalog.descriptions import describe_options
from linkboard.catalog.ruleset import Phase
from linkboard.core.scene import XY, Action, Label, Scene
from linkboard.core.view import Outcome
from linkboard.draw import svg
from linkboard.game.game import (
    Game,
    colors_of_turns,
    phase_of,
    ruleset_of,
    scene_of,
    status_of,
    turn_is_open,
)
from linkboard.records.lbr import turn_text

# These are sent as arrays, since a board can have hundreds of spots and a game hundreds of turns.
Spot: TypeAlias = tuple[str, int, int, bool]
"""A step, its x and y in the picture, and whether it is legal."""
ListedTurn: TypeAlias = tuple[str, str | None, int]
"""A turn's text, its colour, and its number of steps."""


class Position(BaseModel):
    """A picture of a position, and the facts that go with it."""

    game: str
    """The spec, which is the game's name with all of its options."""
    name: str
    title: str
    steps: list[str]
    status: str
    note: str
    """What anyone should know that the picture cannot show."""
    prompt: str
    """What the player to move should do."""
    goals: tuple[str, str]
    """What each of `colors` must do to win."""
    options: list[str]
    phase: str
    exchange: str
    """What the last step did, such as `swapped`, if it decided who plays which colour."""
    verdicts: tuple[str, str] | None
    """The words for the mover's loss and win, in a phase that has its own."""
    colors: tuple[str, str]
    player_to_move: int | None
    player_colors: tuple[str, str] | None
    """Each player's colour, or None while they are bidding for colours."""
    outcome: Outcome | None
    turns: list[ListedTurn]
    turn_is_open: bool
    svg: str
    preview: str
    """The SVG elements of the stone that follows the pointer, drawn about the origin."""
    spots: list[Spot]
    """The places that can be clicked."""
    moves: dict[str, list[str]]
    """In a game with moves, the cells to which each of the mover's stones can move."""
    stones: list[Spot]
    stone_colors: dict[str, str]
    reach: float
    """A click goes to the nearest spot within this distance."""
    periods: list[tuple[int, int]]
    """The vectors along which the picture repeats, if it is tiled."""
    buttons: list[Action]
    overlays: dict[str, str]
    """The label of each overlay that the game offers, by its name."""
    key: list[tuple[str, str]]
    """The legend: the SVG elements of each kind of mark, and its meaning."""


class TurnLabel(NamedTuple):
    """A turn as the list of moves shows it. A turn such as a swap has no colour."""

    text: str
    color: str | None


_options_of = functools.lru_cache(maxsize=64)(describe_options)


def _scaled(at: XY) -> tuple[int, int]:
    x, y = at
    return round(x * svg.SCALE), round(y * svg.SCALE)


def label_of_turn(game: Game, steps: list[str], color: str | None, *, is_open: bool) -> TurnLabel:
    """The label of a turn that `color` made with these steps."""
    chooses_colors = ruleset_of(game).chooses_colors(steps[0])
    return TurnLabel(turn_text(steps, is_open), None if chooses_colors else color)


def _turns_of(game: Game) -> list[ListedTurn]:
    turns = game.turns
    listed = []
    for steps, color in zip(turns, colors_of_turns(game), strict=True):
        is_open = steps is turns[-1] and turn_is_open(game)
        label = label_of_turn(game, steps, color, is_open=is_open)
        listed.append((label.text, label.color, len(steps)))
    return listed


def _exchange_in(game: Game) -> str:
    """How the last step decided the colours, such as `swapped` or `took White`, if it did."""
    steps = game.steps
    mover = game.player_to_move
    if not steps or mover is None or not ruleset_of(game).chooses_colors(steps[-1]):
        return ""
    if steps[-1] == "swap":
        return "swapped"
    return f"took {game.player_colors[1 - mover].title()}"


def _verdicts_in(phase: Phase) -> tuple[str, str] | None:
    if phase.if_lost and phase.if_won:
        return phase.if_lost.caption, phase.if_won.caption
    return None


def _moves_in(game: Game, legal: Collection[str]) -> dict[str, list[str]]:
    """A stone with no move is listed too, so that a player can try one and be told why not."""
    notation = ruleset_of(game).notation
    if not (notation.has_moves and legal):
        return {}
    own = (cell for cell, color in game.stones.items() if color == game.to_move)
    moves: dict[str, list[str]] = {cell: [] for cell in own}
    for move in sorted(filter(notation.start_of, legal)):
        start, end = move.split("-")
        moves[start].append(end)
    return moves


def position_of(game: Game, overlays: Collection[str]) -> Position:
    """The game's position. Any of the overlays that the game does not offer is ignored."""
    scene = scene_of(game, ruleset_of(game).picture.overlays.keys() & overlays)
    return position_in(scene, game, set(game.legal_moves()))


def position_in(scene: Scene, game: Game, legal: Collection[str]) -> Position:
    """The position with this picture, in which the `legal` spots can be picked."""
    ruleset = ruleset_of(game)
    phase = phase_of(game)
    # A position is large and is made on every step, so it is not validated.
    return Position.model_construct(
        game=game.spec,
        name=ruleset.info.name,
        title=ruleset.info.title,
        steps=game.steps,
        status=status_of(game),
        note=scene.note,
        prompt=scene.prompt,
        goals=ruleset.wording.goals,
        options=_options_of(ruleset),
        phase=phase.name,
        exchange=_exchange_in(game),
        verdicts=_verdicts_in(phase),
        colors=game.colors,
        player_to_move=game.player_to_move,
        player_colors=None if phase.is_bidding else game.player_colors,
        outcome=game.outcome,
        turns=_turns_of(game),
        turn_is_open=turn_is_open(game),
        svg=svg.render(scene, f"The {ruleset.info.title} board"),
        preview=svg.elements(scene.preview),
        spots=[(spot.step, *_scaled(spot.center), spot.step in legal) for spot in scene.targets],
        moves=_moves_in(game, legal),
        stones=[(cell, *_scaled(at), True) for cell, at in scene.spots.items()],
        stone_colors=game.stones,
        reach=scene.reach * svg.SCALE,
        periods=list(map(_scaled, scene.periods)),
        buttons=scene.actions,
        overlays=dict(ruleset.picture.overlays),
        key=[(svg.elements(symbol.sample), symbol.meaning) for symbol in scene.key],
    )


def thumbnail_of(game: Game) -> str:
    """A small picture, with no lettering."""
    scene = scene_of(game)
    scene.shapes = [shape for shape in scene.shapes if not isinstance(shape, Label)]
    return svg.render(scene, f"The {ruleset_of(game).info.title} board")
