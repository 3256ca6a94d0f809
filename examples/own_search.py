"""Train an evaluator for Hex, put it in a tree search, and play that against the engine."""

import numpy as np

import linkboard as lb

SPEC, GAMES, ROUNDS, HIDDEN, RATE = "hex:size=5,swap=off", 256, 120, 64, 0.1
START = lb.Game(SPEC)
rng = np.random.default_rng(0)


class Evaluator:
    """A network that guesses the result for the player to move, from −1 to 1."""

    def __init__(self) -> None:
        self.first = rng.normal(0, 0.2, (self.inputs(START.observation()[None]).shape[1], HIDDEN))
        self.second = rng.normal(0, 0.1, HIDDEN)

    @staticmethod
    def inputs(observations: np.ndarray) -> np.ndarray:
        """The mover's stones and the other's, in one of two halves by the mover's colour."""
        stones = observations[:, :2].reshape(len(observations), -1)
        is_black = observations[:, 3, 0, :1]
        return np.hstack([stones * is_black, stones * (1 - is_black), is_black, 1 - is_black])

    def __call__(self, observations: np.ndarray) -> np.ndarray:
        return np.tanh(np.maximum(self.inputs(observations) @ self.first, 0) @ self.second)

    def fit(self, observations: np.ndarray, results: np.ndarray) -> None:
        inputs = self.inputs(observations)
        hidden = np.maximum(inputs @ self.first, 0)
        slope = (results - np.tanh(hidden @ self.second)) * RATE / len(results)
        self.first += inputs.T @ (np.outer(slope, self.second) * (hidden > 0))
        self.second += hidden.T @ slope


def train() -> Evaluator:
    """Learn from random games. Each position also teaches the same board, turned."""
    evaluator, env = Evaluator(), lb.BatchEnv(SPEC, GAMES)
    for _ in range(ROUNDS):
        batch, seen = env.reset(), []
        playing, results = np.ones(GAMES, bool), np.zeros((GAMES, 2))
        while playing.any():
            seen.append((np.flatnonzero(playing), batch))
            batch = env.step((batch.masks * rng.uniform(1, 2, batch.masks.shape)).argmax(axis=1))
            results += batch.rewards * playing[:, None]
            playing &= ~batch.done
        for rows, before in rng.permutation(np.array(seen, object)):
            turned = START.symmetries[rng.integers(len(START.symmetries))].apply(
                before.observations
            )
            evaluator.fit(turned[rows], results[rows, before.players[rows]])
    return evaluator


class Search(lb.Bot):
    """A tree search in which the evaluator judges all of a new position's moves in one batch."""

    def __init__(self, evaluator: Evaluator, simulations: int) -> None:
        self.evaluator, self.simulations = evaluator, simulations
        self.env = lb.BatchEnv(SPEC, len(START.actions))
        self.tree: dict[int, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}

    def expand(self, game: lb.Game) -> float:
        """Give each legal action one visit, and return the best value for the mover."""
        legal, mover = np.flatnonzero(game.action_mask()), game.player_to_move
        self.env.load(game)
        after = self.env.step(np.resize(legal, self.env.count))
        # One player may move twice in a row, so ask who moves next, and never just change the sign.
        values = self.evaluator(after.observations) * np.where(after.players == mover, 1, -1)
        values = np.where(after.done, after.rewards[:, mover], values)[: len(legal)]
        self.tree[game.key] = legal, values, np.ones(len(legal))
        return values.max()

    def simulate(self, game: lb.Game, player: int) -> float:
        """Go down the tree to one new position, and return its value for `player`."""
        if game.outcome:
            return 1 if game.outcome.player == player else -1
        mover = game.player_to_move
        if game.key in self.tree:
            legal, totals, visits = self.tree[game.key]
            best = np.argmax(totals / visits + 0.3 * np.sqrt(np.log(visits.sum()) / visits))
            game.play(game.actions[legal[best]])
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
        legal, totals, visits = self.tree[game.key]
        return game.actions[legal[np.argmax(visits + totals / visits)]]


if __name__ == "__main__":
    trained = Search(train(), simulations=20)
    untrained = Search(Evaluator(), simulations=20)
    for name, opponent in (("an untrained evaluator", untrained), ("level 1", "level=1")):
        score = lb.match(SPEC, [trained, opponent], games=40)["players"][0]["score"]
        print("Against {}: {value:.0%} ({low:.0%} to {high:.0%})".format(name, **score))
