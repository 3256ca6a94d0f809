"""What the app says of options, clocks, results and bad requests, in a player's words."""

from collections.abc import Mapping, Sequence
from typing import Any

from linkboard import catalog
from linkboard.catalog.descriptions import describe_options
from linkboard.core.errors import NotLoaded
from linkboard.core.spec import split_spec
from linkboard.core.view import Outcome
from linkboard.game.game import Game, describe_outcome, names_in, phase_of, ruleset_of, status_of
from linkboard.server.table import CALLED_OFF, DAY, Clock, OfferKind

ASKS: dict[OfferKind, str] = {
    "draw": "offers a draw",
    "takeback": "asks to take back a move",
    "rematch": "wants a rematch",
    "show": "asks to show this game on the start page",
}
NO_RESULT = "The game was called off, with no result."
_LOSSES = {"resignation": "resigned", "time": "ran out of time", "forfeit": "forfeited"}
_LONGEST_FIELD_NAME = 40
_FAULTS = {
    "string_too_long": "the {name} can be at most {max_length:,} characters long",
    "too_long": "there can be at most {max_length:,} {name}",
    "less_than_equal": "the {name} can be at most {le:,g}",
    "greater_than_equal": "the {name} must be at least {ge:,g}",
}


def title_of(spec: str) -> str:
    """A game's title, or its name if it is a designer's that is not loaded."""
    name, _options = split_spec(spec)
    return catalog.info_of(name).title if name in catalog.names() else name


def describe_subject(spec: str) -> str:
    """A game and its options, with any layout, since a designer compares those."""
    ruleset = catalog.ruleset_for(spec)
    parts = [ruleset.info.title, *describe_options(ruleset), ruleset.settings.get("layout")]
    return " · ".join(part for part in parts if part)


def why_unavailable(spec: str) -> str:
    """Why something that is stored cannot be opened now; nothing, if its game is loaded."""
    name, _options = split_spec(spec)
    start = "start the server with --plugin and"
    if name in catalog.NAMES or catalog.is_loaded(spec):
        return ""
    if name in catalog.names():
        return f"the rules of {name} have changed since. To open this, {start} the earlier file"
    return f"the game {name} is not loaded. To open this, {start} its file"


def require_loaded(spec: str) -> None:
    """Refuse to open what is stored, unless its game is loaded."""
    if reason := why_unavailable(spec):
        raise NotLoaded(reason)


def describe_clock(clock: Clock | None) -> str:
    """Such as `5 min + 5 s`."""
    if clock is None:
        return "No clock"
    if clock.is_per_move:
        unit = "day" if clock.initial == DAY else "days"
        return f"{clock.initial / DAY:g} {unit} a move"
    initial = f"{clock.initial:g} s" if clock.initial % 60 else f"{clock.initial / 60:g} min"
    return f"{initial} + {clock.increment:g} s"


def describe_time_left(seconds: float) -> str:
    """Such as `2 d 5 h left`. It is rounded down, so that it never promises too much."""
    hours, minutes = divmod(int(max(0, seconds)) // 60, 60)
    days, hours = divmod(hours, 24)
    if days:
        return f"{days} d {hours} h left"
    if hours:
        return f"{hours} h {minutes} min left"
    return f"{minutes} min left" if minutes else "Under a minute left"


def describe_result(outcome: Outcome, game: Game, names: Sequence[str]) -> str:
    """Such as `Ann (White) resigned. Black wins.`"""
    if outcome == game.outcome:
        return status_of(game)
    if outcome.reason == CALLED_OFF:
        return NO_RESULT
    if outcome.reason not in _LOSSES or outcome.player is None:
        return describe_outcome(outcome, ruleset_of(game))
    loser = 1 - outcome.player
    loss = _LOSSES[outcome.reason]
    called = names_in(game, names)
    if phase_of(game).is_bidding:
        return f"{called[loser]} {loss}. {called[outcome.player]} wins."
    colors = [color.title() for color in game.player_colors]
    color = f" ({colors[loser]})" if names[loser] else ""
    return f"{called[loser]}{color} {loss}. {colors[outcome.player]} wins."


def describe_fault(fault: Mapping[str, Any]) -> str:
    """One of Pydantic's errors. A player can mend only a broken limit; the rest are the page's."""
    names = [part for part in fault["loc"] if isinstance(part, str)]
    if fault["type"] not in _FAULTS or not names:
        return "the page sent something that the server cannot use. Reload it, and try again"
    field = names[-1][:_LONGEST_FIELD_NAME].replace("_", " ")
    return _FAULTS[fault["type"]].format(name=field, **fault["ctx"])
