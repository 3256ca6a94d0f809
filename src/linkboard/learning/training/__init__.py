"""Learning a game by self-play. Only `model` and what imports it need PyTorch."""
