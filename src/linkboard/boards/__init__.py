"""The kinds of board: their cells' names, neighbours, sides, symmetries and pictures."""
