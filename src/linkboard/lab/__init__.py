"""Matches between players, their statistics, and the check of published claims."""
