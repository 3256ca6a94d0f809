"""A review as `linkboard review` prints it."""

import textwrap

from linkboard.coach.annotation import advice_on, names_of_players
from linkboard.coach.findings import Mistake, decisive_turn
from linkboard.coach.review import Reviewed
from linkboard.core.text import visible
from linkboard.engine.findings import describe_value
from linkboard.game.game import Game
from linkboard.game.navigation import rewound, turns_in
from linkboard.records.lbr import turn_text
from linkboard.records.random_turns import random_turns
from linkboard.records.record import Record

_BAR_WIDTH = 24
_LINE_WIDTH = 92
_INDENT = "    "


def _before(game: Game, turn: int) -> Game:
    return rewound(game, sum(map(len, game.turns[: turn - 1])))


def _print_indented(text: str) -> None:
    if text:
        print(textwrap.indent(textwrap.fill(text, _LINE_WIDTH, break_on_hyphens=False), _INDENT))


def _print_line(label: str, game: Game, first_turn: int, steps: list[str]) -> None:
    turns = turns_in(_before(game, first_turn), steps)
    if turns:
        _print_indented(f"{label}: {' '.join(turn_text(turn, is_open=False) for turn in turns)}")


def _mover_of(record: Record, game: Game, mistake: Mistake) -> str:
    """A player with no name is called by their last colour, which a swap may have changed."""
    name = names_of_players(record)[mistake.player]
    color = _before(game, mistake.turn).player_colors[mistake.player]
    has_changed = color != game.player_colors[mistake.player]
    return f"{name} (before the colours were settled)" if has_changed else name


def print_scores(record: Record, found: Reviewed) -> None:
    """A bar for each turn."""
    first_name, _ = names_of_players(record)
    turns = ["start", *(turn_text(turn, is_open=False) for turn in found.game.turns)]
    print(f"{visible(first_name)}'s score after each turn. ", end="")
    print("A word in place of a percentage is proven.")
    if any(standing.unsettled for standing in found.standings):
        print("A score with ~ is unsettled: it was still moving as the search went on.")
    print()
    for standing in found.standings:
        bar = ("#" * round(_BAR_WIDTH * standing.value)).ljust(_BAR_WIDTH, ".")
        mark = " ?" if any(mistake.turn == standing.turns for mistake in found.mistakes) else ""
        score = "~" * standing.unsettled + describe_value(standing.value, standing.proven)
        print(f"{standing.turns:>4}  {bar}  {score:>4}  {turns[standing.turns]}{mark}")
    print()


def print_mistakes(record: Record, found: Reviewed, mistakes: list[Mistake]) -> None:
    """Some of a review's mistakes, each with why it is one."""
    game = found.game
    for mistake in mistakes:
        score = describe_value(mistake.value, found.standings[mistake.turn].proven)
        mover = visible(_mover_of(record, game, mistake))
        played = f"Turn {mistake.turn}, {mover}: {turn_text(mistake.played, is_open=False)}"
        print(f"{played} ({score}). {advice_on(mistake, found.standings)}")
        _print_indented(mistake.why)
        _print_line("Punishment", game, mistake.turn + 1, mistake.punishment)
        _print_line("Better line", game, mistake.turn, mistake.better_line)
    if not mistakes:
        print("No turn stands out as a mistake.")
    if len(mistakes) > 1:
        print(f"Turn {decisive_turn(mistakes)} cost the most.")


def print_loss(record: Record, found: Reviewed, number: int, loser: int) -> None:
    """One of a player's lost games: what chance left them, and their own mistakes."""
    color = found.game.player_colors[loser].title()
    winner = visible(names_of_players(record)[1 - loser])
    print(f"Game {number}, lost as {color} to {winner}")
    if opening := random_turns(record):
        standing = found.standings[opening[-1]]
        value = 1 - standing.value if loser else standing.value
        score = describe_value(value, standing.proven)
        verdict = f"a proven {score}" if standing.proven else f"{score}, by the engine's estimate"
        print(f"The random opening left {color} with {verdict}.")
    own = [mistake for mistake in found.mistakes if mistake.player == loser]
    print_mistakes(record, found, own)
    print()
