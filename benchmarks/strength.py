"""The engine's score against another install of Linkboard, such as an earlier release.

    python benchmarks/strength.py FOLDER OTHER_LINKBOARD SECONDS GAMES [SPEC...]

Each side has SECONDS for a step, on one thread. `{}` in a spec is a number that changes every 20
games. Games open with random turns, as in a match. But `{pair}` is a new board for each two games,
so those start from the empty board, and the pie rule is played too. The games are kept in FOLDER,
so the same command goes on, and more GAMES extend it.
"""

import shlex
import sys
from functools import partial
from pathlib import Path

import linkboard as lb
from linkboard.game.game import ruleset_of
from linkboard.lab.arena import Fixture
from linkboard.lab.game_runs import open_run
from linkboard.lab.match import Match, Standing
from linkboard.runs.options import RunOptions
from linkboard.search.budget import all_cores

SPECS = ("mirador", "strands", "tangle:seed={}", "tangle:seed={pair}", "torus", "hex")
GAMES_A_BOARD = 20
# The other install may have to compile the game first.
ANSWER_SECONDS = 300


def fixture(spec: str, other: str, player: str, number: int) -> Fixture:
    board = spec.format(number // GAMES_A_BOARD + 1, pair=number // 2 + 1)
    start = lb.Game(board)
    rival = shlex.join([other, "gtp", board, "--player", player])
    turns = 0 if "{pair}" in spec else ruleset_of(start).tuning.opening_turns
    return Match(start, (player, f"gtp:{rival}"), 0, turns, ANSWER_SECONDS).fixture(number)


def standing(folder: Path, spec: str, other: str, player: str, count: int) -> Standing:
    found = Standing()
    options = RunOptions(all_cores(), None, folder / f"{spec} {player}")
    with open_run(options, {"spec": spec, "player": player}, lambda *_: None) as run:
        games = run.play("", partial(fixture, spec, other, player), count)
        for pair in zip(games, games, strict=True):
            if faults := [played.fault for played in pair if played.fault]:
                sys.exit(f"{spec}: a game was forfeited, since {faults[0]}")
            found.add(pair, (0, 1))
    return found


def main(folder: str, other: str, seconds: str, count: str, *specs: str) -> None:
    for spec in specs or SPECS:
        found = standing(Path(folder), spec, other, f"seconds={seconds}", int(count))
        print(f"{spec}: {found.trials.estimate().percent()} in {count} games", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
