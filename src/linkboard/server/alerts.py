"""What a player who is away should be told of a table: their turn, an offer, or their clock."""

from typing import NamedTuple

from linkboard.server.table import Table
from linkboard.server.wording import ASKS, describe_time_left, title_of

# A clock is about to fall when this share of its starting time is left, but 12 hours at most.
_LOW_SHARE = 1 / 5
_MOST_LOW_SECONDS = 12 * 3600


class Alert(NamedTuple):
    """`key` names the occasion, so that none is told twice. It arose at the time `since`."""

    key: str
    since: float
    title: str


def low_time_of(table: Table) -> float | None:
    """When the mover's clock comes to be low, if it is running."""
    if table.clock is None or table.deadline is None:
        return None
    return table.deadline - min(_LOW_SHARE * table.clock.initial, _MOST_LOW_SECONDS)


def alerts_for(table: Table, player: int, now: float) -> list[Alert]:
    """All that now waits for a player, the most pressing first."""
    if table.opponent != "friend" or table.is_waiting:
        return []
    opponent = table.shown_names[1 - player]
    is_own_turn = table.mover == player
    position = f"{table.rewound} {len(table.steps)}"
    low_time = low_time_of(table)
    alerts = []
    if is_own_turn and low_time and low_time <= now:
        title = f"Your time against {opponent} is running out"
        alerts.append(Alert(f"clock {position}", low_time, title))
    if offer := table.offer_to(player):
        title = f"{opponent} {ASKS[offer.kind]}"
        alerts.append(Alert(f"offer {offer.revision}", table.updated, title))
    if is_own_turn:
        alerts.append(Alert(f"turn {position}", table.updated, f"Your turn against {opponent}"))
    return alerts


def message_of(alert: Alert, table: Table, player: int, now: float) -> dict[str, str]:
    """The notification, as `static/service-worker.js` shows it."""
    facts = [title_of(table.spec)]
    if table.mover == player and table.deadline:
        facts.append(describe_time_left(table.deadline - now))
    return {"title": alert.title, "body": " · ".join(facts), "game": table.id}
