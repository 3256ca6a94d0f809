"""A position as the app shows it. This is all that the browser knows of the rules."""

import functools
from collections.abc import Collection
from typing import TypeAlias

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

Spot: TypeAlias = tuple[str, int, int, bool]
"""A step, its place in the picture, and whether it is legal."""


class Position(BaseModel):
    """A picture, and the facts that go with it.

    A button's step that starts with `+` is added to the next click's. A turn is its text, its
    colour, which a swap has not, and its number of steps. A line of the `key` is a picture and
    its meaning. `exchange` is what the last step did, if it decided the colours. `verdicts` is
    what to say of the mover's loss and win, in a phase that has its own words for them.
    """

    game: str
    name: str
    title: str
    steps: list[str]
    status: str
    note: str
    prompt: str
    goals: tuple[str, str]
    options: list[str]
    phase: str
    exchange: str
    verdicts: tuple[str, str] | None
    colors: tuple[str, str]
    player_to_move: int | None
    player_colors: tuple[str, str] | None
    outcome: Outcome | None
    turns: list[tuple[str, str | None, int]]
    turn_is_open: bool
    svg: str
    preview: str
    spots: list[Spot]
    stones: list[Spot]
    stone_colors: dict[str, str]
    reach: float
    periods: list[tuple[int, int]]
    buttons: list[Action]
    overlays: dict[str, str]
    key: list[tuple[str, str]]


_options_of = functools.lru_cache(maxsize=64)(describe_options)


def _scaled(at: XY) -> tuple[int, int]:
    return round(at[0] * svg.SCALE), round(at[1] * svg.SCALE)


def shown_turn(
    game: Game, steps: list[str], color: str | None, is_open: bool
) -> tuple[str, str | None]:
    """A turn as the list of moves shows it."""
    return turn_text(steps, is_open), None if ruleset_of(game).chooses_colors(steps[0]) else color


def _turns_of(game: Game) -> list[tuple[str, str | None, int]]:
    turns = game.turns
    return [
        (*shown_turn(game, steps, color, steps is turns[-1] and turn_is_open(game)), len(steps))
        for steps, color in zip(turns, colors_of_turns(game), strict=True)
    ]


def _exchange_in(game: Game) -> str:
    """Such as `swapped`, or `took White`."""
    steps, mover = game.steps, game.player_to_move
    if not steps or mover is None or not ruleset_of(game).chooses_colors(steps[-1]):
        return ""
    return "swapped" if steps[-1] == "swap" else f"took {game.player_colors[1 - mover].title()}"


def _verdicts_in(phase: Phase) -> tuple[str, str] | None:
    return (phase.if_lost.caption, phase.if_won.caption) if phase.if_lost and phase.if_won else None


def position_of(game: Game, overlays: Collection[str]) -> Position:
    """The position, drawn with those of the overlays that its game has."""
    scene = scene_of(game, ruleset_of(game).picture.overlays.keys() & overlays)
    return position_in(scene, game, set(game.legal_moves()))


def position_in(scene: Scene, game: Game, legal: Collection[str]) -> Position:
    """The position with this picture, in which the `legal` spots can be picked."""
    ruleset, phase = ruleset_of(game), phase_of(game)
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
        spots=[(at.step, *_scaled(at.center), at.step in legal) for at in scene.targets],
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
