"""The HTTP API. Only `games` is for other programs; the rest serves the app, and changes with it."""
