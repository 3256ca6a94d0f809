"""Train an evaluator for Hex, put it in a tree search, and play that against the engine."""

from typing import NamedTuple

import numpy as np

import linkboard as lb

SPEC = "hex:size=5,swap=off"
GAMES_A_ROUND = 256
ROUNDS = 120
HIDDEN_UNITS = 64
LEARNING_RATE = 0.1
EXPLORATION = 0.3
# This plane of an observation is all 1 if the observer is Black. Planes 0 and 1 hold the stones.
COLOR_PLANE = 3

START = lb.Game(SPEC)
rng = np.random.default_rng(0)


class Evaluator:
    """A network that guesses the result for the player to move, from −1 to 1."""

    def __init__(self) -> None:
        input_count = self.inputs(np.array([START.observation()])).size
        self.first = rng.normal(0, 0.2, (input_count, HIDDEN_UNITS))
        self.second = rng.normal(0, 0.1, HIDDEN_UNITS)

    @staticmethod
    def inputs(observations: np.ndarray) -> np.ndarray:
        """A row for each position, with the stones in the half that is for the mover's colour."""
        stones = observations[:, :2].reshape(len(observations), -1)
        is_black = observations[:, COLOR_PLANE, 0, :1]
        is_white = 1 - is_black
        return np.hstack([stones * is_black, stones * is_white, is_black, is_white])

    def __call__(self, observations: np.ndarray) -> np.ndarray:
        hidden = np.maximum(self.inputs(observations) @ self.first, 0)
        return np.tanh(hidden @ self.second)

    def fit(self, observations: np.ndarray, results: np.ndarray) -> None:
        """Take one step of gradient descent towards these results."""
        inputs = self.inputs(observations)
        hidden = np.maximum(inputs @ self.first, 0)
        slope = (results - np.tanh(hidden @ self.second)) * LEARNING_RATE / len(results)
        self.first += inputs.T @ (np.outer(slope, self.second) * (hidden > 0))
        self.second += hidden.T @ slope


def random_actions(masks: np.ndarray) -> np.ndarray:
    """A legal action for each game. Each gets a random score above 0, and the highest is chosen."""
    return (masks * rng.uniform(1, 2, masks.shape)).argmax(axis=1)


def train() -> Evaluator:
    """Learn from random games. Each batch is turned by one of the board's symmetries."""
    evaluator = Evaluator()
    env = lb.BatchEnv(SPEC, GAMES_A_ROUND)
    for _ in range(ROUNDS):
        # A slot starts a new game when its first one ends, but only the first one is used.
        is_playing = np.ones(GAMES_A_ROUND, bool)
        results = np.zeros((GAMES_A_ROUND, 2))
        history = []
        batch = env.reset()
        while is_playing.any():
            history.append((np.flatnonzero(is_playing), batch))
            batch = env.step(random_actions(batch.masks))
            results[is_playing] += batch.rewards[is_playing]
            is_playing &= ~batch.done
        for index in rng.permutation(len(history)):
            rows, batch = history[index]
            symmetry = START.symmetries[rng.integers(len(START.symmetries))]
            turned = symmetry.apply(batch.observations)
            evaluator.fit(turned[rows], results[rows, batch.players[rows]])
    return evaluator


class Edges(NamedTuple):
    """The legal actions of a position, each with the sum of its values and its number of visits."""

    actions: np.ndarray
    totals: np.ndarray
    visits: np.ndarray


class Search(lb.Bot):
    """A tree search in which the evaluator judges all of a new position's moves in one batch."""

    def __init__(self, evaluator: Evaluator, simulations: int) -> None:
        self.evaluator = evaluator
        self.simulations = simulations
        self.env = lb.BatchEnv(SPEC, len(START.actions))
        self.tree: dict[int, Edges] = {}

    def expand(self, game: lb.Game) -> float:
        """Give each legal action one visit, and return the best value for the mover."""
        legal = np.flatnonzero(game.action_mask())
        mover = game.player_to_move
        self.env.load(game)
        # Every slot needs an action, so the spare slots repeat some.
        after = self.env.step(np.resize(legal, self.env.count))
        # One player may move twice in a row, so ask who moves next, and never just change the sign.
        values = self.evaluator(after.observations) * np.where(after.players == mover, 1, -1)
        values = np.where(after.done, after.rewards[:, mover], values)[: len(legal)]
        self.tree[game.key] = Edges(legal, totals=values, visits=np.ones(len(legal)))
        return values.max()

    def simulate(self, game: lb.Game, player: int) -> float:
        """Go down the tree to one new position, and return its value for `player`."""
        if game.outcome:
            return 1 if game.outcome.player == player else -1
        mover = game.player_to_move
        if game.key in self.tree:
            actions, totals, visits = self.tree[game.key]
            bonus = EXPLORATION * np.sqrt(np.log(visits.sum()) / visits)
            best = np.argmax(totals / visits + bonus)
            game.play(game.actions[actions[best]])
            value = self.simulate(game, mover)
            game.undo()
            totals[best] += value
            visits[best] += 1
        else:
            value = self.expand(game)
        return value if mover == player else -value

    def choose(self, game: lb.Game) -> str:
        self.tree.clear()
        for _ in range(self.simulations):
            self.simulate(game, game.player_to_move)
            if self.time_left() == 0:
                break
        actions, totals, visits = self.tree[game.key]
        # Choose the action with the most visits. Its mean value decides a close call.
        best = np.argmax(visits + totals / visits)
        return game.actions[actions[best]]


if __name__ == "__main__":
    trained = Search(train(), simulations=20)
    untrained = Search(Evaluator(), simulations=20)
    for name, opponent in (("an untrained evaluator", untrained), ("level 1", "level=1")):
        report = lb.match(SPEC, [trained, opponent], games=40)
        score = report["players"][0]["score"]
        print("Against {}: {value:.0%} ({low:.0%} to {high:.0%})".format(name, **score))
