"""The engine's score against another install of Linkboard, such as an earlier release.

    python benchmarks/strength.py FOLDER OTHER_LINKBOARD SECONDS GAMES [SPEC...]

Each side has SECONDS for a step, on one thread. `{}` in a spec is a number that changes every 20
games. Games open with random turns, as in a match. But `{pair}` is a new board for each two games,
so those start from the empty board, and the pie rule is played too. The games are kept in FOLDER,
so the same command goes on, and more GAMES extend it. Our side uses no book. The spec `outlines` is
Strands on each of the `OUTLINES` in turn.
"""

import shlex
import sys
from functools import partial
from pathlib import Path

import linkboard as lb
from linkboard.game.game import ruleset_of
from linkboard.lab.arena import Fixture
from linkboard.lab.game_runs import open_run
from linkboard.lab.match import Match
from linkboard.lab.standings import Standing
from linkboard.runs.options import RunOptions
from linkboard.search.budget import all_cores

SPECS = ("mirador", "strands", "tangle:seed={}", "tangle:seed={pair}", "outlines", "torus", "hex")
GAMES_A_BOARD = 20
# These were drawn for this benchmark, and not by the code that paints boards for training.
OUTLINES = [
    f"strands:layout={layout}"
    for layout in (
        # A ring, a triangle, an hourglass, a horseshoe, and a hexagon with scattered holes.
        ".55556/5333335/53222235/532222235/5322..2235/6322...2236/5322..2235/532222235/53222235"
        "/5333335/655556",
        "..55../..333../..2222../..22222../..222222../..2221222../.32222223./532222235/53222235"
        "/......./......",
        "655556/5333335/.322223./..22222../...2222.../....212..../...2222.../..22222../.322223."
        "/5333335/655556",
        "65..56/533.335/532..235/5322.2235/5322..2235/6322...2236/5322222235/532222235/53222235"
        "/5333335/655556",
        "655556/53.3335/53222.35/5.2222235/53222.2235/632.2122.36/5322222235/53.222.35/5322.235"
        "/5333335/655556",
    )
]
# The other install may have to compile the game first.
ANSWER_SECONDS = 300


def board_for(spec: str, number: int) -> str:
    if spec == "outlines":
        return OUTLINES[number // GAMES_A_BOARD % len(OUTLINES)]
    return spec.format(number // GAMES_A_BOARD + 1, pair=number // 2 + 1)


def fixture(spec: str, other: str, player: str, number: int) -> Fixture:
    board = board_for(spec, number)
    start = lb.Game(board)
    rival = shlex.join([other, "gtp", board, "--player", player])
    turns = 0 if "{pair}" in spec else ruleset_of(start).tuning.opening_turns
    players = f"{player},book=off", f"gtp:{rival}"
    return Match(start, players, 0, turns, ANSWER_SECONDS).fixture(number)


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
