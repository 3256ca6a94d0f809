"""Networks: their features, their weights, and in `training` how they are learnt."""
