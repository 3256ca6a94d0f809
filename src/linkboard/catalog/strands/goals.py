"""The goal of Strands' lesson. It says why a step falls short, or gives None if it does not."""

from linkboard.catalog.exercises import Attempt
from linkboard.catalog.strands.ruleset import NumberedBoard


def numbered(attempt: Attempt[NumberedBoard], number: str) -> str | None:
    """The step must cover a cell with this number."""
    if attempt.step == "end":
        return "That would end your turn early."
    if attempt.step == "swap":
        return "That would swap the colours, and cover nothing."
    found = attempt.ruleset.board.numbers[attempt.step]
    if found == int(number):
        return None
    return f"That cell is numbered {found}, not {number}."


GOALS_THAT_JUDGE_WORDS = (numbered,)
