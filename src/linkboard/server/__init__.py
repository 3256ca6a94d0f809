"""The web app: its API, its store and its static files."""
