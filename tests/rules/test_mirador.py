"""Mirador: the published annotated game, the four-move connection, and playouts."""

import math
from collections import Counter

import pytest

import linkboard as lb
from linkboard.engine.players import bot_for
from tests.support import ANNOTATED, played


def holds(game, declaration):
    """Whether a declaration is sound, which is so if the challenger is proven lost."""
    game = game.copy()
    game.play(declaration)
    found = lb.analyze(game, nodes=1000)
    assert found.proven
    return found.value == 0


def test_placements_in_the_annotated_game():
    game = lb.Game("mirador")
    counts = []
    for step in ANNOTATED:
        counts.append(sum(move.endswith("+declare") for move in game.legal_moves()))
        game.play(step)
    expected = "676 651 630 605 592 567 554 543 520 512 500 499 477 464 434 421 399 398"
    assert counts == list(map(int, expected.split()))


def test_the_annotated_finish():
    assert not holds(played("mirador", ANNOTATED[:-1]), "k19+declare")
    game = played("mirador", ANNOTATED)
    replies = [step for step in game.legal_moves() if "declare" not in step]
    assert len(replies) == 375
    assert "n18" not in replies
    for reply in replies:
        game.play(reply)
        assert holds(game, "n18+declare")
        game.undo()


@pytest.mark.parametrize("reply", ["m15", "m16"])
def test_e16_wins_after_move_14(reply):
    assert holds(played("mirador", [*ANNOTATED[:14], reply]), "e16+declare")


@pytest.mark.parametrize(
    ("columns", "offsets", "sound"),
    [
        ("ejqv", (0, 1, 1, 0), True),
        ("ejqv", (0, 1, 0, 1), True),
        ("ejqv", (1, 0, 0, 1), True),
        ("ejqv", (1, 0, 1, 0), True),
        ("ejqv", (0, 0, 0, 0), False),
        ("fjqv", (0, 1, 1, 0), False),
    ],
)
def test_the_four_move_connection(columns, offsets, sound):
    cells = [f"{column}{12 + offset}" for column, offset in zip(columns, offsets, strict=True)]
    assert holds(lb.Game("mirador", setup={"green": cells}), "declare") == sound


@pytest.mark.slow
def test_playouts_match_players_who_declare_as_soon_as_it_is_sound():
    games = 1500
    winners = Counter()
    for seed in range(games):
        game = played("mirador:size=11", "a1")
        bot = bot_for("random", seed)
        while game.phase == "play":
            game.play(bot.choose(game))
        if game.outcome:
            winners[None] += 1
        else:
            declarer = "blue" if game.to_move == "green" else "green"
            winners[declarer] += 1
    for result, count in lb.playouts(played("mirador:size=11", "a1"), 50_000).items():
        chance = count / 50_000
        standard_deviation = math.sqrt(games * chance * (1 - chance))
        assert abs(winners[result] - games * chance) <= 4 * standard_deviation
