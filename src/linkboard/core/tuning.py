"""How the engines search one game: the facts that they rely on, and the constants that suit it."""

import math
from dataclasses import dataclass
from typing import NamedTuple


class LevelSettings(NamedTuple):
    """How the engine plays at one level."""

    nodes: int
    """The size of its search."""
    slip_chance: float = 0.0
    """The chance that it slips, and plays a step that its search did not choose."""
    choices: int = 1
    """A slip picks at random among this many of the steps with the highest priors."""


@dataclass(frozen=True)
class Traits:
    """Facts about the rules. Proofs rely on them, so the defaults assume nothing."""

    can_draw: bool = True
    """If not, a proof that one player cannot win proves that the other does."""
    deepens: bool = False
    """Prove within a growing number of steps, since a game can end long before its board fills."""
    foresees_wins: bool = False
    """Its `verdict` sees every win that the mover has in one step."""
    monotone: bool = False
    """The colours take turns to fill any one empty cell, and a stone never hurts its colour: a
    win, or a draw, that some stones have earned stands whoever fills the other cells."""
    symmetric: bool = False
    """The game plays alike under each of the ruleset's `symmetries`."""


@dataclass(frozen=True)
class Tuning:
    """These change speed and strength, never a proof. The defaults suit a game with no advice."""

    exploration: float = 1.5
    """How much a step's prior counts against its results."""
    rave_visits: float = 0.0
    """The most visits that a step's all-moves-as-first record can be worth; 0 ignores it."""
    expand_after: int = 2
    """How often a position is evaluated before its steps join the tree."""
    network_exploration: float = 0.5
    """The same as `exploration`, for a search with a network."""
    first_play_penalty: float = 0.15
    """How much worse than its position that search takes an untried step to be, at most."""
    alpha_beta: bool = False
    """Search by alpha-beta in place of the tree. That needs an `evaluate` with no chance in it."""
    reduction: float = 0.5
    """How much shorter alpha-beta first searches the steps that it tries late; 0 is full width."""
    confidence: float = 1.0
    """A search's log-odds times this are those with which such positions are won."""
    optimism: float = 0.0
    """The log-odds that then come off the mover's score, since the best step is often overrated."""
    node_scale: float = 1.0
    """Scales the levels' nodes, so that a level takes about as long in every game."""
    own_levels: tuple[LevelSettings | tuple[int, float, int], ...] = ()
    """The game's own settings for the first levels, if the usual ones do not suit it."""
    plays_for_margin: bool = False
    """Its `careless_playout` rewards the margin, so that a lost game is played to lose by less."""

    ordering_playouts: float = 0.0
    """Playouts for each step on offer, with which a proof decides what to try first."""
    network_steps: int = 0
    """In a monotone game, a proof asks the network what to try first among this many steps."""
    ending_share: float = 0.4
    """How much of the engine's budget goes to proof in an ending."""
    ending_depth: int = 400
    """How many steps ahead the engine tries to prove, in a game that `deepens`."""
    proof_node_factor: float = 1.0
    """How many nodes of proof take as long as one of the engine's."""

    plain_exploration: float = 0.5
    """The constant of plain UCT."""
    opening_turns: int = 2
    """The random turns that make one game of a match differ from the next."""

    def calibrated(self, score: float) -> float:
        """The mover's expected score where a search gives this one, with no proof."""
        sure, unsure = (min(max(side, 0.0), 1.0) ** self.confidence for side in (score, 1 - score))
        return float(sure / (sure + unsure * math.exp(self.optimism)))
