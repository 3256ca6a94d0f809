"""What the engine's searches and the solver's have in common: budgets, and the order of steps."""
