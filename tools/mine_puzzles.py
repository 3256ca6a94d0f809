"""Mine each game's `puzzles.json` from engine games: `python tools/mine_puzzles.py [GAME...]`.

A puzzle is a proven win with at most two winning first steps (four, if there are hundreds to
choose from), or all on one number. Where there are hundreds, the app's judge must be able to say
who wins after a step in any corner, since a puzzle that hardly needs a move teaches nothing.

Its length is the winner's turns against the stubbornest defence, until the win is plain. Its grade
is its length, plus one for each of the levels 3 and 4 that misses it.
"""

import itertools
import json
import random
import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

import linkboard as lb
from linkboard import catalog
from linkboard.coach.puzzles import PuzzleJudge, depth_of_win, is_settled, resistance, winning_step
from linkboard.engine.players import bot_for, random_choice
from linkboard.game.game import ruleset_of, turn_is_open
from linkboard.game.navigation import game_after, rewound
from linkboard.lab.arena import play_out
from linkboard.runs.workers import on_all_cores
from linkboard.search.budget import BudgetTracker, budget_of
from linkboard.solver.prover import Prover

# For each game: the spec, how many steps before the end to look, and the nodes for one puzzle.
SOURCES = {
    "mirador": ("mirador:swap=off", (4, 6), 15_000),
    "torus": ("torus", range(7, 15), 6_000),
    "span": ("span", range(12, 24), 400_000),
    "andantino": ("andantino", (5, 7, 9), 200_000),
    "strands": ("strands:size=5", range(11, 22), 12_000),
    "tangle": ("tangle:seed={seed},swap=off", range(16, 30), 12_000),
    "hex": ("hex:size=5,swap=off", range(5, 12), 6_000),
}
COUNT = 32
SHORT_ONES = 4
SECONDS = 12
DEEPEST = 8
FEWEST_CHOICES = 4
TRIES = 4
# Among hundreds of steps a failed proof is slow, so the engine must first see the win.
WIDE = 100
DEEPEST_IF_WIDE = 4
BRIEF_NODES = 1000


def length_of(prover: Prover, game: lb.Game, tracker: BudgetTracker) -> int:
    """The winner's turns until the win is plain, or 0 if the budget runs out."""
    game, winner, start = game.copy(), game.player_to_move or 0, len(game.turns)
    while not is_settled(game, winner):
        depth = depth_of_win(prover, game, winner, tracker, DEEPEST)
        if depth is None:
            return 0
        if game.player_to_move != winner:
            game.play(resistance(prover, game, depth, tracker))
        elif step := winning_step(prover, game, depth, tracker):
            game.play(step)
        else:
            return 0
    return (len(game.turns) - start + 1) // 2


def winning_steps(prover: Prover, game: lb.Game, depth: int, tracker: BudgetTracker) -> list[str]:
    """The steps that win as soon, if they are few. No declaration does."""
    found = []
    shares = lb.analyze(game, nodes=BRIEF_NODES).shares
    most = 4 if len(game.legal_moves()) > WIDE else 2
    likeliest_first = sorted(game.legal_moves(), key=lambda step: -shares.get(step, 0))
    for step in (step for step in likeliest_first if "declare" not in step):
        after = game.copy()
        after.play(step)
        if depth_of_win(prover, after, game.player_to_move or 0, tracker, depth - 1) is not None:
            found.append(step)
        numbers = {game.board.numbers.get(step) for step in found}
        if len(found) > most and (len(numbers) > 1 or None in numbers):
            return []
    return found


def corners_are_decided(prover: Prover, game: lb.Game, turns: int) -> bool:
    """Whether the judge proves a result after each of the cells with the fewest neighbours."""
    judge = PuzzleJudge(prover, game.player_to_move or 0, 2 * turns, threading.Event())
    neighbours = game.board.neighbours
    fewest = min(map(len, neighbours.values()))
    corners = (step for step in game.legal_moves() if len(neighbours.get(step, ())) == fewest)
    verdicts = (judge.judge(game_after(game, [step]), reveal=False).verdict for step in corners)
    return not any(verdict in ("stopped", "undecided") for verdict in verdicts)


def puzzle_at(game: lb.Game, nodes: int) -> dict[str, object] | None:
    prover = Prover(ruleset_of(game), 16 << 20)
    tracker = BudgetTracker(budget_of(SECONDS, nodes))
    is_wide = len(game.legal_moves()) > WIDE
    if is_wide and lb.analyze(game, nodes=BRIEF_NODES).value < 1:
        return None
    deepest = DEEPEST_IF_WIDE if is_wide else DEEPEST
    depth = depth_of_win(prover, game, game.player_to_move or 0, tracker, deepest)
    if not depth or len(game.legal_moves()) < FEWEST_CHOICES:
        return None
    winning = winning_steps(prover, game, depth, tracker)
    if not winning or 2 * len(winning) > len(game.legal_moves()):
        return None
    length = length_of(prover, game, tracker)
    if length < 2 or tracker.is_spent:
        return None
    if is_wide and not corners_are_decided(prover, game, length):
        return None
    missed = sum(bot_for(f"level={level}", 0).choose(game) not in winning for level in (3, 4))
    steps = " ".join(game.steps)
    return {
        "game": game.spec,
        "steps": steps,
        "winning": winning,
        "turns": length,
        "grade": length + missed,
    }


def candidates(game: lb.Game, distances: Iterable[int]) -> Iterator[lb.Game]:
    """Positions from the end back. A game that fills its board is seldom close by then, so there
    the turn before is changed for a few others."""
    for distance in distances:
        position = rewound(game, max(0, len(game.steps) - distance))
        if turn_is_open(position):
            continue
        if ruleset_of(game).traits.deepens:
            yield position
            continue
        for step in random.Random(distance).sample(
            position.legal_moves(), min(TRIES, len(position.legal_moves()))
        ):
            after = position.copy()
            bot = bot_for("nodes=50", 0)
            after.play(step)
            while turn_is_open(after):
                after.play(bot.choose(after))
            if after.outcome is None:
                yield after


def mine(job: tuple[str, int]) -> dict[str, object] | None:
    """Going back from one game's end, the first puzzle that is long enough, or the longest."""
    name, seed = job
    spec, distances, nodes = SOURCES[name]
    start = lb.Game(spec.format(seed=seed))
    game = start.copy()
    found = None
    while not game.outcome and len(game.turns) < ruleset_of(game).tuning.opening_turns:
        game.play(random_choice(game, seed))
    play_out(game, [bot_for("nodes=150", 2 * seed + seat) for seat in (0, 1)], "ab")
    for position in candidates(game, distances):
        found = puzzle_at(position, nodes) or found
        if found and found["turns"] >= 3 + (seed % 3 == 0):
            break
    return found


def mine_game(name: str) -> None:
    puzzles = {}
    short = 0
    for puzzle in filter(None, on_all_cores(mine, zip(itertools.repeat(name), itertools.count()))):
        if puzzle["turns"] < 3:
            short += 1
        if puzzle["turns"] >= 3 or short <= SHORT_ONES:
            puzzles[puzzle["steps"]] = puzzle
        print(len(puzzles), end="\r", file=sys.stderr)
        if len(puzzles) == COUNT:
            break
    lines = (json.dumps(puzzle) for puzzle in sorted(puzzles.values(), key=lambda p: p["grade"]))
    path = Path(catalog.__file__).parent / name / "puzzles.json"
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
    print(name, "lengths:", sorted(puzzle["turns"] for puzzle in puzzles.values()), flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or SOURCES:
        mine_game(name)
