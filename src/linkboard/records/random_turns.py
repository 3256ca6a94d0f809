"""The mark on those turns of a match's game that chance played, and not a player."""

import itertools
import re

from linkboard.records.record import Record

_TAG = "RandomTurns"
_COMMENT = "Random opening."
_FIRST_AND_LAST = re.compile(r"(?P<first>[1-9][0-9]{0,8})-(?P<last>[1-9][0-9]{0,8})")


def mark_random_turns(record: Record, first: int, last: int) -> None:
    """Note in a tag, and in a comment on each, that these turns were random. They count from 1."""
    record.tags[_TAG] = f"{first}-{last}"
    for turn in itertools.islice(record.main_line(), first - 1, last):
        turn.comment = _COMMENT


def random_turns(record: Record) -> range:
    """The numbers of the random turns, from 1. There are none if the tag is absent or malformed."""
    found = _FIRST_AND_LAST.fullmatch(record.tags.get(_TAG, ""))
    if found is None:
        return range(0)
    # The record may have been cut short since it was marked.
    turn_count = sum(1 for _ in record.main_line())
    last = min(int(found["last"]), turn_count)
    return range(int(found["first"]), last + 1)
