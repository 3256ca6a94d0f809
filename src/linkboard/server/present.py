"""Turning a game into what the API answers."""

from linkboard.draw import svg
from linkboard.game.game import Game, colors_of_turns, ruleset_of, scene_of, status_of, turn_is_open
from linkboard.records.lbr_writer import turn_text
from linkboard.server.schemas import Button, EngineSeat, GameState, Page, Spot, TurnText
from linkboard.server.store import StoredGame


def state_of(stored: StoredGame, game: Game) -> GameState:
    """The public facts."""
    engine = None
    if stored.engine_player is not None and stored.engine_level:
        engine = EngineSeat(player=stored.engine_player, level=stored.engine_level)
    return GameState(
        id=stored.id,
        game=stored.spec,
        steps=stored.steps,
        revision=stored.revision,
        to_move=game.to_move,
        player_to_move=game.player_to_move,
        outcome=game.outcome,
        engine=engine,
    )


def _turns(game: Game) -> list[TurnText]:
    turns = game.turns
    return [
        TurnText(
            text=turn_text(steps, steps is turns[-1] and turn_is_open(game)),
            color=None if steps[0] in ("swap", "take") else color,
        )
        for steps, color in zip(turns, colors_of_turns(game), strict=True)
    ]


def page_of(stored: StoredGame, game: Game) -> Page:
    """The facts with the picture, which is all that the browser knows of the rules."""
    scene, info, legal = scene_of(game), ruleset_of(game).info, set(game.legal_moves())
    spots = [
        Spot(
            step=target.step,
            x=round(x * svg.SCALE),
            y=round(y * svg.SCALE),
            legal=target.step in legal,
        )
        for target in scene.targets
        for x, y in [target.center]
    ]
    return Page(
        **dict(state_of(stored, game)),
        name=info.name,
        title=info.title,
        status=status_of(game),
        note=scene.note,
        player_colors=None if game.phase == "contract" else list(game.player_colors),
        turns=_turns(game),
        svg=svg.render(scene, f"The {info.title} board"),
        preview=svg.elements(scene.preview),
        spots=spots,
        reach=scene.reach * svg.SCALE,
        buttons=[Button(step=action.step, label=action.label) for action in scene.actions],
    )
