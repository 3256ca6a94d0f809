"""`linkboard train`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson, Seed
from linkboard.cli.long_runs import (
    MOST_MINUTES,
    Scheduler,
    Workers,
    check_pairs,
    default_folder,
    run_options,
)
from linkboard.cli.plugins import spec_from
from linkboard.cli.progress import progress_bar
from linkboard.core.extras import require
from linkboard.core.limits import duration, whole_number

if TYPE_CHECKING:
    from linkboard.learning.training.folder import Progress, Trial
    from linkboard.learning.training.run import Training

_MOST_GAMES = 100_000
_FEWEST_SIMULATIONS = 16
_MOST_SIMULATIONS = 2000


def _plan(game: str, simulations: int, seed: int) -> "Training":
    """Check the game and compile its engine. The options that its spec leaves out stay open."""
    from linkboard import catalog
    from linkboard.engine.compiling import compile_engine
    from linkboard.game.game import Game
    from linkboard.learning.training.run import Training

    listing, options = catalog.read_spec(spec_from(game))
    spec = listing.ruleset_type.spec_with(options).rstrip(":")
    compile_engine(Game(spec))
    return Training(spec, simulations, seed)


def _describe(trial: "Trial") -> str:
    """The line that is printed after a match."""
    from linkboard.lab.statistics import Estimate

    start = f"After {trial.minutes:.1f} minutes and {trial.samples:,} positions, the new weights"
    if not trial.is_scored:
        games = f"{trial.cut_short} of the {trial.games} games"
        return f"{start} have no score: {games} were cut short at the limit, and are unfinished."
    score = Estimate(trial.score.value, trial.score.low, trial.score.high)
    verdict = "kept" if trial.kept else "not kept"
    line = f"{start} scored {score.percent()} in {trial.games} games, and were {verdict}."
    if trial.cut_short:
        line += f" {trial.cut_short} were cut short at the limit, and their pairs are not scored."
    return line


def _report(spec: str, out: Path, progress: "Progress", *, as_json: bool) -> None:
    """Print how the whole run went, and what to do next."""
    from linkboard.learning.training.folder import PLOT

    has_improved = any(trial.kept for trial in progress.matches)
    if as_json:
        summary = {"format": 1, "game": spec, "folder": str(out), "improved": has_improved}
        print(json.dumps(summary | progress.as_json()))
    elif has_improved:
        print(f"\nThe best weights are about {progress.elo_gained:.0f} Elo up: see {out / PLOT}.")
        print(f"To play with them, add weights={out} to a player, as in seconds=0.1,weights={out}.")
    elif not any(trial.is_scored for trial in progress.matches):
        print("\nMore training will not help while games do not end. Try linkboard check.")
    else:
        print(f"\nNo new weights have won yet, so weights={out} plays as the engine did before.")
        print("The same command with more --minutes goes on.")


def train(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A game such as hex or file.py.")],
    minutes: Annotated[float, typer.Option(help="How long to train, earlier runs included.")] = 10,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the weights. The same command resumes there.")
    ] = None,
    games: Annotated[int, typer.Option(help="Games in each match; an even number.")] = 60,
    simulations: Annotated[int, typer.Option(help="Nodes for each step of self-play.")] = 32,
    workers: Workers = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Teach the engine a game by self-play, and keep the weights that win their match."""
    seconds = 60 * duration("--minutes", minutes, MOST_MINUTES)
    check_pairs(games, _MOST_GAMES)
    whole_number("--simulations", simulations, _FEWEST_SIMULATIONS, _MOST_SIMULATIONS)
    options = run_options(workers, scheduler, out, _MOST_GAMES)
    require("torch", "train")
    from linkboard.learning.training.folder import TrainingFolder
    from linkboard.learning.training.run import Trainer
    from linkboard.runs.workers import worker_pool

    training = _plan(game, simulations, seed)
    out = out or default_folder(training.game, training.settings())
    # With --json, standard output is kept for the JSON alone.
    news = sys.stderr if as_json else sys.stdout
    try:
        with (
            TrainingFolder(out, training.settings()) as folder,
            worker_pool(options.workers, options.scheduler) as pool,
            progress_bar("Training", seconds) as show,
        ):
            trainer = Trainer(training, folder, pool, show)
            for progress in trainer.run(seconds, games):
                print(_describe(progress.matches[-1]), file=news, flush=True)
    except KeyboardInterrupt:
        print("Stopped early. The same command goes on.", file=sys.stderr)
        raise
    _report(training.game, out, trainer.progress, as_json=as_json)
