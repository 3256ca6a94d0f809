"""Tangle's lesson sets the goals of Strands."""

from linkboard.catalog.strands.goals import GOALS_THAT_JUDGE_WORDS, numbered

__all__ = ["GOALS_THAT_JUDGE_WORDS", "numbered"]
