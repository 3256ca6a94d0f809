"""What teaches a player: reviews of their games, lessons and puzzles."""
