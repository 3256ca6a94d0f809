"""The results of a study's games."""

from dataclasses import dataclass, field
from typing import NamedTuple

from linkboard.game.game import Game
from linkboard.lab.statistics import Estimate, Scores
from linkboard.lab.tally import Tally
from linkboard.records.record import Record


@dataclass(frozen=True)
class SelfPlay:
    """One player's games against itself. `pie` is the value of the `swap` option in them."""

    player: str
    pie: str
    tally: Tally


@dataclass
class FirstMove:
    """What is known of one first move. Each score is that of whoever makes the move."""

    step: str
    cells: set[str]
    """The move's cell, and those that are alike by symmetry. For `b1-b3`, they are such moves."""
    score: Estimate
    is_whole_turn: bool = True
    """If not, the players chose the rest of the turn, and the score is of all that they chose."""
    again: Estimate | None = None
    """The score in fresh games, if the move seemed to be among the fairest."""
    proven: float | None = None
    """The score under perfect play, if that is known."""

    @property
    def reported_score(self) -> Estimate:
        """The fresh score if there is one, since the move was picked for how its first fell."""
        return self.again or self.score

    def summary(self) -> dict[str, object]:
        """The move's part of the study's summary."""
        return {
            "step": self.step,
            "cells": sorted(self.cells),
            "whole_turn": self.is_whole_turn,
            "score": self.score,
            "again": self.again,
            "proven": self.proven,
        }


class Offer(NamedTuple):
    """A first move that is fair enough to offer under the pie rule, and its fresh score."""

    move: FirstMove
    score: Estimate


@dataclass(frozen=True)
class Rung:
    """One match of the ladder, in which the engine with twice `nodes` meets it with `nodes`."""

    nodes: int
    pairs: Scores
    """The stronger side's score in each pair of games."""
    distinct: int
    """How many of the games differ."""


@dataclass
class Evidence:
    """All that a study has found out about one position."""

    start: Game
    proven: float | None
    """Player 0's score under perfect play, if that is known."""
    self_play: list[SelfPlay] = field(default_factory=list)
    first_moves: list[FirstMove] = field(default_factory=list)
    rungs: list[Rung] = field(default_factory=list)
    hasty_words: list[str] = field(default_factory=list)
    """Any words that leave the engine unable to judge these rules. See `blind_spots.py`."""

    @property
    def as_given(self) -> list[SelfPlay]:
        """The self-play under the spec's own pie rule, with the weakest player first."""
        return [play for play in self.self_play if play.tally.start is self.start]

    @property
    def headline(self) -> SelfPlay:
        """The self-play that the verdict rests on: the strongest player's, in the game as given."""
        return self.as_given[-1]

    @property
    def typical(self) -> Record:
        """A typical game of the headline self-play."""
        record = self.headline.tally.typical.record(self.start, number=0)
        del record.tags["Round"]
        record.tags["Event"] = "A typical game"
        return record

    @property
    def pools_first_turns(self) -> bool:
        """Whether any first move stands for all the turns that begin with it."""
        return not all(move.is_whole_turn for move in self.first_moves)

    @property
    def offers(self) -> list[Offer]:
        """The moves that were measured again, fairest first."""
        offers = [Offer(move, move.again) for move in self.first_moves if move.again]
        return sorted(offers, key=lambda offer: abs(offer.score.value - 0.5))

    def summary(self) -> dict[str, object]:
        """The position's part of the study's summary."""
        return {
            "game": self.start.spec,
            "moves": self.start.steps,
            "proven": self.proven,
            "typical_game": self.headline.tally.typical.steps,
            "self_play": [
                {"player": play.player, "swap": play.pie, **play.tally.figures()}
                for play in self.self_play
            ],
            "first_moves": [move.summary() for move in self.first_moves],
            "doublings": [
                {"nodes": [rung.nodes, 2 * rung.nodes], "score": rung.pairs.estimate()}
                for rung in self.rungs
            ],
        }
