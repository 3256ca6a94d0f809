"""`linkboard claims`."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson, Seed
from linkboard.cli.long_runs import Folder, Scheduler, Workers, run_options, watching
from linkboard.cli.progress import progress_bar
from linkboard.core.errors import LinkboardError
from linkboard.core.files import write_atomically
from linkboard.core.limits import whole_number
from linkboard.core.spec import unknown

if TYPE_CHECKING:
    from linkboard.lab.claims.verdict import Finding
    from linkboard.runs.options import RunOptions

_USUAL_PLAYER = "level=4"
_FEWEST_GAMES = 8


def _chosen(names: list[str], every: list[str]) -> list[str]:
    """The claims that the names pick. `torus` picks every claim whose name starts `torus-`."""
    chosen: list[str] = []
    for name in names or every:
        matching = [known for known in every if f"{known}-".startswith(f"{name.lower()}-")]
        if not matching:
            raise LinkboardError(unknown("a claim", name, every))
        chosen += [known for known in matching if known not in chosen]
    return chosen


def _finding_on_balance(
    name: str, player: str, games: int, seed: int, options: "RunOptions"
) -> "Finding":
    """Each question of balance is a run of its own, so that its games do not depend on the rest."""
    from linkboard.lab.claims.balance import QUESTIONS
    from linkboard.lab.claims.sampler import Sampler
    from linkboard.lab.entrants import players_files
    from linkboard.lab.game_runs import open_run

    question = QUESTIONS[name]
    if options.folder:
        options = replace(options, folder=options.folder / name)
    settings: dict[str, object] = {"kind": "claim", "name": name, "games": games, "seed": seed}
    # The first release's folders name no player, and must still resume.
    if player != _USUAL_PLAYER:
        settings["player"] = player
    settings |= players_files([player])
    total = round(question.samples * games)
    with watching(total, options) as listener, open_run(options, settings, listener) as run:
        return question.answer(Sampler(run, player, games, seed))


def _findings(
    names: list[str], player: str, games: int, seed: int, options: "RunOptions"
) -> Iterator[tuple[str, "Finding"]]:
    from linkboard.lab.claims import CHECKS
    from linkboard.lab.claims.balance import QUESTIONS

    chosen = _chosen(names, [*CHECKS, *QUESTIONS])
    for done, name in enumerate(chosen):
        if name in CHECKS:
            with progress_bar("Checking", len(chosen)) as show:
                show(done, name)
                found = CHECKS[name]()
        else:
            found = _finding_on_balance(name, player, games, seed, options)
        yield name, found


def claims(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Claims, or games. All, if none."),
    ] = None,
    player: Annotated[str, typer.Option(help="Who plays the games on balance.")] = _USUAL_PLAYER,
    games: Annotated[int, typer.Option(help="Games for each figure on balance.")] = 40,
    diagrams: Annotated[Path | None, typer.Option(help="A folder for SVG diagrams.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Folder = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Check afresh what the games' published texts assert."""
    from linkboard.engine.players import bot_for
    from linkboard.lab.game_runs import MAX_GAMES

    bot_for(player, seed)  # A wrong name is refused before any long check.
    games = whole_number("--games", games, _FEWEST_GAMES, MAX_GAMES)
    options = run_options(workers, scheduler, out, games)
    reports = []
    for name, found in _findings(names or [], player, games, seed, options):
        if diagrams and found.position:
            diagrams.mkdir(parents=True, exist_ok=True)
            write_atomically(diagrams / f"{name}.svg", f"{found.position._repr_svg_()}\n".encode())
        report = {"name": name, **vars(found)}
        del report["position"]
        reports.append(report)
        if not as_json:
            print(f"{name}: {found.verdict.upper()}\n{found.claim}")
            print(*(f"  {line}" for line in found.evidence), "", sep="\n", flush=True)
    if as_json:
        print(json.dumps(reports))
