"""The features that a game gives a network."""

from typing import TypeAlias

FeatureLayout: TypeAlias = int
