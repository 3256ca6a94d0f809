"""Tangle's lesson sets the goals of Strands."""

from linkboard.catalog.strands.goals import JUDGE_WORDS, numbered

__all__ = ["JUDGE_WORDS", "numbered"]
