"""The HTTP API. Only `games` is for other programs; the rest changes with the app."""
