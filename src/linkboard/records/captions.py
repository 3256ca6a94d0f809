"""The words round a record's board, which its printed page and its web page share."""

from linkboard.game.game import Game, describe_outcome, ruleset_of, status_of
from linkboard.records.record import Record

_LONGEST_TAG = 200
_TAGS_OF_THE_OCCASION = ("Event", "Round", "Site", "Date")


def short_tag(record: Record, name: str) -> str:
    """A tag's value, cut to fit a heading. It is empty if the record has no such tag."""
    text = str(record.tags.get(name) or "")
    if len(text) > _LONGEST_TAG:
        return text[:_LONGEST_TAG] + "…"
    return text


def names_given(record: Record) -> list[str]:
    """The names of players 0 and 1. Either may be empty."""
    return [short_tag(record, "Player1"), short_tag(record, "Player2")]


def occasion_of(record: Record) -> list[str]:
    """Where and when the game was played, as far as the record says."""
    tags = (short_tag(record, name) for name in _TAGS_OF_THE_OCCASION)
    return [tag for tag in tags if tag]


def last_word_on(record: Record, final: Game) -> str:
    """How the game ended, or else who is to move. `final` is its main line, played out."""
    if record.ending:
        return describe_outcome(record.ending, ruleset_of(final))
    return status_of(final)
