"""A game in progress: the one object through which everything else plays."""
