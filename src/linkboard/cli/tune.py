"""`linkboard tune`."""

from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson, Index, Seed, position_from
from linkboard.cli.long_runs import (
    Folder,
    Scheduler,
    Workers,
    default_folder,
    run_options,
    watching,
)
from linkboard.core.errors import LinkboardError
from linkboard.core.limits import whole_number

if TYPE_CHECKING:
    from linkboard.lab.tally import Tally
    from linkboard.lab.tuner import Choice

_MAX_ROUNDS = 100
_MAX_BOARDS = 100
_BOARDS_SHOWN = 5


def _figures(tally: "Tally") -> str:
    uses = ", ".join(f"{number}: {use.percent()}" for number, use in tally.early_numbers.items())
    return (
        f"  The first player scores {tally.score.percent()} in {tally.games:,} games, "
        f"{tally.distinct:,} distinct.\n  Picked in the first half: {uses}"
    )


def _print(choice: "Choice", player: str) -> None:
    from linkboard.lab.study.strength import caution_about
    from linkboard.lab.tally import is_fair

    print(f"The best of {len(choice.ranking)} boards. The search flatters these figures.")
    for place, tally in enumerate(choice.ranking[:_BOARDS_SHOWN], 1):
        print(f"{place}. {tally.start.spec}\n{_figures(tally)}")
    print(f"\nThe board that was given:\n{_figures(choice.given)}")
    print(f"\nThe pick, on fresh games:\n{_figures(choice.fresh)}\n")
    if is_fair(choice.fresh.score):
        print("It is fair: the interval is within 45–55%.")
    else:
        print("Not confirmed as fair: it is not within 45–55%.")
    _, caution = caution_about(player, choice.fresh.start)
    print(caution)
    if choice.idle_numbers:
        idle = ", ".join(map(str, choice.idle_numbers))
        print(f"Not confirmed as worth playing: {idle}.")
    else:
        print("Every number is picked in the first half of most games.")
    print(f"\nIts spec, for `linkboard play` or the app's lab:\n{choice.fresh.start.spec}")


def tune(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Such as strands:size=5, or tangle.")],
    index: Index = None,
    player: Annotated[str, typer.Option(help="Who plays the games.")] = "nodes=200",
    rounds: Annotated[int, typer.Option(help="Each starts from the best boards so far.")] = 5,
    boards: Annotated[int, typer.Option(help="New boards in each round.")] = 8,
    games: Annotated[int, typer.Option(help="Games on each new board.")] = 30,
    confirm: Annotated[int, typer.Option(help="Fresh games on the pick.")] = 2000,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Folder = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Search for a fair board on which every number is worth playing."""
    from linkboard.lab.arena import DEFAULT_ANSWER_SECONDS
    from linkboard.lab.entrants import check_entrants
    from linkboard.lab.exports import summary_text, write_summary
    from linkboard.lab.game_runs import MAX_GAMES, open_run
    from linkboard.lab.study.design import is_fresh
    from linkboard.lab.tuner import Search, choose_board

    rounds = whole_number("--rounds", rounds, 0, _MAX_ROUNDS)
    boards = whole_number("--boards", boards, 1, _MAX_BOARDS)
    games = whole_number("--games", games, 1, MAX_GAMES)
    confirm = whole_number("--confirm", confirm, 1, MAX_GAMES)
    start = position_from(game, moves="", seed=seed, index=index)
    search = Search(start, player, seed, rounds, boards, games, confirm)
    if not is_fresh(search.start):
        raise LinkboardError("tune starts from an empty board, so give it a spec")
    folder = out or default_folder(search.start.spec, search.settings())
    options = run_options(workers, scheduler, folder, search.total())
    check_entrants([player], search.start, DEFAULT_ANSWER_SECONDS)
    with (
        watching(search.total(), options) as listener,
        open_run(options, search.settings(), listener) as run,
    ):
        choice = choose_board(search, run)
        write_summary(folder, choice.summary())
    if as_json:
        print(summary_text(choice.summary()))
    else:
        _print(choice, player)
