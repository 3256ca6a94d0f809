"""Train a small network to play Span by self-play, and grade it against the solver."""

import random
from typing import NamedTuple

import numpy as np

import linkboard as lb

SPEC = "span"
GAMES_A_ROUND = 256
ROUNDS = 600
HIDDEN_UNITS = 128
LEARNING_RATE = 0.3

rng = np.random.default_rng(0)
env = lb.BatchEnv(SPEC, GAMES_A_ROUND)


def inputs(batch: lb.Batch) -> np.ndarray:
    """White's balls less Black's, which points are filled, and which colour the mover is."""
    games, plane_count = batch.observations.shape[:2]
    planes = batch.observations.reshape(games, plane_count, -1).astype(np.float32)
    own = planes[:, 0]
    enemy = planes[:, 1]
    color_sign = 2 * planes[:, 3, :1] - 1
    return np.hstack([color_sign * (own - enemy), own + enemy, color_sign])


input_count = inputs(env.reset()).shape[1]
first_layer = rng.normal(0, 0.2, (input_count, HIDDEN_UNITS)).astype(np.float32)
second_layer = np.zeros((HIDDEN_UNITS, len(env.steps)), np.float32)


def policy(batch: lb.Batch) -> tuple[np.ndarray, np.ndarray]:
    """The hidden layer, and the chance of each action."""
    hidden = np.maximum(inputs(batch) @ first_layer, 0)
    logits = np.where(batch.masks, hidden @ second_layer, -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return hidden, odds / odds.sum(axis=1, keepdims=True)


def train_one_round() -> None:
    """Play every game to its end, and make the winners' actions likelier: REINFORCE."""
    batch = env.reset()
    for _ in range(rng.integers(12, 22)):  # Random openings, or it would learn just one game.
        random_actions = (batch.masks * rng.uniform(1, 2, batch.masks.shape)).argmax(axis=1)
        batch = env.step(random_actions)

    moves = []
    while not batch.done.all():  # Every game of Span has the same length.
        hidden, chances = policy(batch)
        # This draws each game's action with its chance.
        actions = (chances / rng.exponential(size=chances.shape)).argmax(axis=1)
        # The gradient of the drawn action's log-chance, with respect to the logits.
        gradient = np.eye(len(env.steps), dtype=np.float32)[actions] - chances
        moves.append((batch, hidden, gradient))
        batch = env.step(actions)

    advantage = (batch.rewards - batch.rewards.mean(axis=0)) * (LEARNING_RATE / GAMES_A_ROUND)
    for before, hidden, gradient in moves:
        gradient *= advantage[np.arange(GAMES_A_ROUND), before.players, None]
        hidden_gradient = np.where(hidden > 0, gradient @ second_layer.T, 0)
        first_layer[:] += inputs(before).T @ hidden_gradient
        second_layer[:] += hidden.T @ gradient


class Exam(NamedTuple):
    """A position, and the actions that the solver says win there."""

    batch: lb.Batch
    winning: list[int]


def random_exam(seed: int) -> Exam:
    game = lb.Game(SPEC)
    chance = random.Random(seed)
    for _ in range(chance.randint(13, 24)):
        game.play(chance.choice(game.legal_moves()))
    mover = game.to_move
    winning = []
    for step in game.legal_moves():
        game.play(step)
        if lb.solve(game, memory_mb=4).winner == mover:
            winning.append(env.steps.index(step))
        game.undo()
    return Exam(lb.BatchEnv(SPEC, 1).load(game), winning)


def grade(exams: list[Exam]) -> float:
    """The chance that the network keeps the win."""
    total = 0.0
    for exam in exams:
        _, chances = policy(exam.batch)
        total += chances[0, exam.winning].sum()
    return total / len(exams)


# Only a position with both winning and losing steps tests anything.
exams = [random_exam(seed) for seed in range(250)]
exams = [exam for exam in exams if 0 < len(exam.winning) < exam.batch.masks.sum()]
print(f"Untrained, it keeps the win in {grade(exams):.0%} of {len(exams)} solved positions.")
for _ in range(ROUNDS):
    train_one_round()
print(f"After {ROUNDS * GAMES_A_ROUND:,} games of self-play, it does in {grade(exams):.0%}.")
