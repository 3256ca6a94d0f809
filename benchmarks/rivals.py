"""Baselines to name in `linkboard match`, such as benchmarks/rivals.py:Greedy."""

import random

import numpy as np

import linkboard as lb
from linkboard.catalog.mirador.distance import gap_of
from linkboard.catalog.mirador.state import MiradorPosition, MiradorState, build
from linkboard.game.game import ruleset_of, states_of
from linkboard.native.jit import entry
from linkboard.native.rule_hooks import restore, save
from linkboard.native.structs import Array, Records, allocate
from linkboard.solver.stored import exact_proof

RIVAL_SECONDS = 0.1


@entry
def _gaps_after(
    states: Records[MiradorState], saved: Records[MiradorPosition], places: Array, out: Array
) -> None:
    """The mover's distance and the opponent's after each placement, and last before any."""
    state = states[0]
    color = states[0].color
    save(state, saved[0])
    for index in range(len(out)):
        if index < len(places):
            build(state, places[index], color)
        out[index, 0] = gap_of(state, color)
        out[index, 1] = gap_of(state, 1 - color)
        restore(state, saved[0])


class Greedy(lb.Bot):
    """Shortens its own best Mirador connection or blocks the opponent's, whichever is nearer.

    It measures as the engine does, breaks ties by the other distance, and has the referee.
    """

    def choose(self, game: lb.Game) -> str:
        if exact := exact_proof(game):
            return exact.best
        ruleset = ruleset_of(game)
        cells = [step for step in game.legal_moves() if ruleset.notation.cell_of(step) == step]
        if not cells:
            return "pass"
        random.shuffle(cells)
        gaps = np.zeros((len(cells) + 1, 2), np.int64)
        places = np.array([ruleset.notation.code_of(cell) for cell in cells])
        _gaps_after(states_of(game), allocate(MiradorPosition), places, gaps)
        own, theirs = gaps[:-1].T
        is_ahead = gaps[-1, 0] <= gaps[-1, 1]
        return cells[np.lexsort((-theirs, own) if is_ahead else (own, -theirs))[0]]


class Threads(lb.Bot):
    """Our own search on some threads, as in benchmarks/rivals.py:Threads,threads=2,seconds=0.1."""

    def __init__(self, threads: int, seconds: float) -> None:
        self.threads = threads
        self.seconds = seconds

    def choose(self, game: lb.Game) -> str:
        seed = random.getrandbits(30)
        return lb.analyze(game, self.seconds, self.threads, seed, book=False).best


class OpenSpiel(lb.Bot):
    """OpenSpiel's C++ MCTS on Hex without the pie rule, with its solver on."""

    def choose(self, game: lb.Game) -> str:
        import pyspiel

        rules = pyspiel.load_game("hex", {"board_size": int(len(game.board.cells) ** 0.5)})
        state = rules.new_initial_state()
        for step in game.steps:
            state.apply_action(game.board.cells.index(step))
        seed = random.getrandbits(30)
        playouts = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(
            rules, playouts, 2.0, 10**9, 1000, True, seed, False, max_wall_clock_time=RIVAL_SECONDS
        )
        return game.board.cells[bot.step(state)]
