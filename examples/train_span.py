"""Train a small network to play Span by self-play, and grade it against the solver."""

import random

import numpy as np

import linkboard as lb

SPEC, GAMES, ROUNDS, HIDDEN, RATE = "span", 256, 600, 128, 0.3
rng = np.random.default_rng(0)
env = lb.BatchEnv(SPEC, GAMES)


def inputs(batch: lb.Batch) -> np.ndarray:
    """White's balls less Black's, which points are filled, and which colour the mover is."""
    planes = batch.observations.reshape(len(batch.masks), 7, -1).astype(np.float32)
    sign = 2 * planes[:, 3, :1] - 1
    return np.hstack([sign * (planes[:, 0] - planes[:, 1]), planes[:, 0] + planes[:, 1], sign])


first = rng.normal(0, 0.2, (inputs(env.reset()).shape[1], HIDDEN)).astype(np.float32)
second = np.zeros((HIDDEN, len(env.steps)), np.float32)


def policy(batch: lb.Batch) -> tuple[np.ndarray, np.ndarray]:
    """The hidden layer, and the chance of each action."""
    hidden = np.maximum(inputs(batch) @ first, 0)
    scores = np.where(batch.masks, hidden @ second, -np.inf)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return hidden, odds / odds.sum(axis=1, keepdims=True)


def train_one_round() -> None:
    """Play every game to its end, and make the winners' actions likelier: REINFORCE."""
    batch, moves = env.reset(), []
    for _ in range(rng.integers(12, 22)):  # Random openings, or it would learn just one game.
        batch = env.step((batch.masks * rng.uniform(1, 2, batch.masks.shape)).argmax(axis=1))
    while not batch.done.all():  # Every game of Span has the same length.
        hidden, chances = policy(batch)
        actions = (chances / rng.exponential(size=chances.shape)).argmax(axis=1)
        moves.append((batch, hidden, np.eye(len(env.steps), dtype=np.float32)[actions] - chances))
        batch = env.step(actions)
    advantage = (batch.rewards - batch.rewards.mean(axis=0)) * (RATE / GAMES)
    for before, hidden, slope in moves:
        slope *= advantage[np.arange(GAMES), before.players, None]
        first[:] += inputs(before).T @ (slope @ second.T * (hidden > 0))
        second[:] += hidden.T @ slope


def exam(seed: int) -> tuple[lb.Batch, list[str]]:
    """A random position and its winning steps."""
    game, chance = lb.Game(SPEC), random.Random(seed)
    for _ in range(chance.randint(13, 24)):
        game.play(chance.choice(game.legal_moves()))
    mover, winning = game.to_move, []
    for step in game.legal_moves():
        game.play(step)
        winning += [step] * (lb.solve(game, memory_mb=4).winner == mover)
        game.undo()
    return lb.BatchEnv(SPEC, 1).load(game), winning


def grade(exams: list[tuple[lb.Batch, list[str]]]) -> float:
    """The chance that the network keeps the win."""
    kept = (
        policy(batch)[1][0, list(map(env.steps.index, winning))].sum() for batch, winning in exams
    )
    return sum(kept) / len(exams)


# Only a position with both winning and losing steps tests anything.
exams = [
    (batch, winning)
    for batch, winning in map(exam, range(250))
    if 0 < len(winning) < batch.masks.sum()
]
print(f"Untrained, it keeps the win in {grade(exams):.0%} of {len(exams)} solved positions.")
for _ in range(ROUNDS):
    train_one_round()
print(f"After {ROUNDS * GAMES:,} games of self-play, it does in {grade(exams):.0%}.")
