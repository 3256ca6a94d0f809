"""Slow, plain referees: a second copy of the rules that shares no code with the package."""

import importlib


def referee_for(spec):
    """The referee for a complete spec. Each game has a module here with a class `Referee`."""
    name, _, text = spec.partition(":")
    options = dict(part.split("=") for part in text.split(","))
    return importlib.import_module(f"tests.plain.{name}").Referee(options)
