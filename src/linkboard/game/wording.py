"""Sentences about how a game stands."""

from linkboard.core.view import Outcome

_WINS = {
    "connection": "by connection",
    "refuted": "by refuting the declaration",
    "loop": "with a loop",
    "west": "with the more westerly loop",
    "line": "with five in a line",
    "enclosure": "by enclosure",
    "groups": "with the larger group",
}


def describe_outcome(outcome: Outcome) -> str:
    """Such as `Blue wins by connection.`"""
    if outcome.winner is None:
        return "Stopped at the limit, with no winner." if outcome.reason == "limit" else "Drawn."
    return f"{outcome.winner.title()} wins {_WINS.get(outcome.reason, f'by {outcome.reason}')}."


def describe_turn(color: str, player: int, phase: str) -> str:
    """Such as `Blue to move.` In a contract nobody has a colour yet."""
    if phase == "contract":
        return f"Player {player + 1} to move."
    return f"{color.title()} to {'challenge' if phase == 'challenge' else 'move'}."
