"""The goal of Strands' lesson. It says why a step falls short, or gives None if it does not."""

from linkboard.catalog.exercises import Attempt
from linkboard.catalog.strands.ruleset import NumberedBoard


def numbered(attempt: Attempt[NumberedBoard], label: str) -> str | None:
    """The step must cover a cell with this number, and with its letter if it has one."""
    if attempt.step == "end":
        return "That would end your turn early."
    if attempt.step == "swap":
        return "That would swap the colours, and cover nothing."
    found = attempt.ruleset.kinds[attempt.step]
    if found.label == label:
        return None
    return f"That cell is {found.described}, not {label}."


GOALS_THAT_JUDGE_WORDS = (numbered,)
