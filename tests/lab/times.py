"""A run's results without its times, which alone differ from one run to the next."""

import json


def without_times(summary):
    """A match's summary. Of each player's times, the number of timed turns stays."""
    players = [{**player, "seconds": player["seconds"]["turns"]} for player in summary["players"]]
    return {**summary, "players": players}


def journal_without_times(path):
    """A journal's games. Of each seat's times, their number stays."""
    games = map(json.loads, path.read_text().splitlines())
    return [{**game, "turn_seconds": list(map(len, game["turn_seconds"]))} for game in games]
