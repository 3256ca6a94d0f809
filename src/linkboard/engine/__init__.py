"""Searches that play any game through the contract. Nothing here names a game."""
