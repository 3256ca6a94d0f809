"""The playing engine and the solver: budgets, levels and findings around the compiled searches."""
