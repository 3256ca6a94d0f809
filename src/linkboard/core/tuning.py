"""How the engines search one game: the facts that they rely on, and the constants that suit it."""

import math
from dataclasses import dataclass
from typing import NamedTuple


class LevelSettings(NamedTuple):
    """How the engine plays at one level."""

    nodes: int
    """The size of its search."""
    slip_chance: float = 0.0
    """The chance that it slips, and plays a plausible step in place of its search's choice."""
    choices: int = 1
    """A slip picks at random among this many of the steps that a brief search ranks highest."""


@dataclass(frozen=True)
class Traits:
    """Facts about the rules. Proofs rely on them, so the defaults assume nothing."""

    can_draw: bool = True
    """If the game cannot be drawn, a proof that one player cannot win shows that the other does."""
    deepens: bool = False
    """The game can end long before its board fills, so proofs use iterative deepening."""
    foresees_wins: bool = False
    """The game's `verdict` hook sees every win that the mover has in one step."""
    monotone: bool = False
    """The colours take turns to fill any one empty cell, and a stone never hurts its colour.

    So a win, or a draw, that some stones have earned stands whoever fills the other cells.
    """
    symmetric: bool = False
    """The game plays alike under each of the ruleset's symmetries."""


@dataclass(frozen=True)
class Tuning:
    """The engines' constants for one game. The defaults suit a game that gives them no advice.

    They change speed and strength, but never what a proof concludes.
    """

    # The searches that play.
    exploration: float = 1.5
    """In a tree search by playouts, how much a step's prior counts against its results."""
    rave_visits: float = 0.0
    """The most visits that a step's all-moves-as-first record can be worth. 0 turns RAVE off."""
    expand_after: int = 2
    """How often a position is evaluated before its steps join the tree."""
    network_exploration: float = 0.5
    """The same as `exploration`, for a tree search with a network."""
    first_play_penalty: float = 0.15
    """With a network, the most by which an untried step is taken to be worse than its position."""
    sharpness: float = 0.8
    """A factor for a network's logits, which short searches taught to be too sure for long ones."""
    leans_on_best: bool = True
    """Whether a position's value leans on its most visited steps. The plain mean is steadier."""
    alpha_beta: bool = False
    """Whether to use alpha-beta and not a tree search. It needs an `evaluate` with no chance."""
    reduction: float = 0.5
    """The strength of alpha-beta's late move reductions. With 0, every step gets the full depth."""

    # Turning a search's score into an expected score. See `calibrated`.
    confidence: float = 1.0
    """The factor by which the search's log-odds are multiplied."""
    optimism: float = 0.0
    """The log-odds that then come off the mover's score, since the best step is often overrated."""

    # The levels, and their play.
    node_scale: float = 1.0
    """A factor for the levels' nodes, so that a level takes about as long in every game."""
    own_levels: tuple[LevelSettings, ...] = ()
    """The game's own settings for the first levels, if the usual ones do not suit it."""
    plays_for_margin: bool = False
    """Whether `careless_playout` rewards the margin, so that a lost game is lost by less."""

    # Proofs.
    ordering_playouts: float = 0.0
    """How many playouts a proof spends on each step, to decide which to try first."""
    network_steps: int = 0
    """In a monotone game, a proof asks the network to order a list of this many steps or more."""
    ending_share: float = 0.4
    """The share of the engine's budget that goes to proof in an ending."""
    ending_depth: int = 400
    """How many steps ahead the engine tries to prove, in a game that `deepens`."""
    proof_node_factor: float = 1.0
    """How many nodes of a proof take as long as one node of the engine's search."""

    # Measuring.
    plain_exploration: float = 0.5
    """The exploration constant of plain UCT."""
    opening_turns: int = 2
    """How many random turns make one game of a match differ from the next."""

    def calibrated(self, score: float) -> float:
        """The mover's expected score in a position to which a search, with no proof, gives this."""
        odds_for = _clamped(score) ** self.confidence
        odds_against = _clamped(1 - score) ** self.confidence
        return float(odds_for / (odds_for + odds_against * math.exp(self.optimism)))


def _clamped(score: float) -> float:
    return min(max(score, 0.0), 1.0)
