"""A study of a game's balance: the games to play, what they show, and the report."""
