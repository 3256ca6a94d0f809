"""What Strands' lesson asks of a step, and why one falls short."""

from linkboard.catalog.exercises import Attempt
from linkboard.catalog.strands.ruleset import NumberedBoard


def numbered(attempt: Attempt[NumberedBoard], number: str) -> str | None:
    """It covers a cell with this number."""
    if attempt.step == "end":
        return "That would end your turn early."
    if attempt.step == "swap":
        return "That would swap the colours, and cover nothing."
    found = attempt.ruleset.board.numbers[attempt.step]
    return None if found == int(number) else f"That cell is numbered {found}, not {number}."


JUDGE_WORDS = (numbered,)
