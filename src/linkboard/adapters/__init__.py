"""Other programs and frameworks: GTP, outside bots, PettingZoo, OpenSpiel and batched games."""
