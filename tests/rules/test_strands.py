"""Strands on boards with holes, and with any outline."""

import pytest

import linkboard as lb
from linkboard.game.game import ruleset_of
from linkboard.records.files import parse_records
from tests.support import HOLED, here, played, random_game


def test_cells_keep_their_names_and_a_hole_parts_its_neighbours():
    whole = lb.Game("strands:size=4").board
    holed = lb.Game(f"strands:layout={HOLED}").board
    assert set(whole.cells) - set(holed.cells) == {"g1", "g2", "e3", "d5", "b1", "a3", "a4"}
    for cell in holed.cells:
        assert set(holed.neighbours[cell]) == set(whole.neighbours[cell]) & set(holed.cells)
        assert holed.numbers[cell] == whole.numbers[cell]
    with pytest.raises(lb.IllegalMove, match="'e3' is not a cell"):
        played(f"strands:layout={HOLED}", "e3")


def test_equal_lists_of_groups_draw():
    game = played("strands:layout=11/.../11,opening=free", "c1 a1 c2 a2")
    assert game.outcome == lb.Outcome(winner=None, player=None, reason="draw")


def value_of(game, known):
    """Player 0's score, by trying every legal step."""
    if game.outcome:
        return {0: 1.0, 1: 0.0, None: 0.5}[game.outcome.player]
    if game.key not in known:
        values = []
        for step in game.legal_moves():
            game.play(step)
            values.append(value_of(game, known))
            game.undo()
        known[game.key] = max(values) if game.player_to_move == 0 else min(values)
    return known[game.key]


@pytest.mark.slow
def test_the_solver_and_the_engine_tell_a_draw_from_a_loss():
    values = set()
    for spec in ("strands:layout=22/2.2/22", "strands:layout=.1./2.22/1.3.1/2..2/...,swap=on"):
        known = {}
        for seed in range(12):
            game = random_game(spec, seed, length=seed % 4)
            value = value_of(game, known)
            if game.player_to_move == 1:
                value = 1 - value
            assert lb.solve(game, memory_mb=4).status == {0: "loss", 0.5: "draw", 1: "win"}[value]
            found = lb.analyze(game, nodes=20_000, memory_mb=16)
            assert (found.value, found.proven) == (value, True)
            values.add(value)
    assert values == {0, 0.5, 1}


def test_a_draw_has_a_proof_that_is_checked(tmp_path):
    solved = here("solve", "strands:layout=22/2.2/22", "--out", tmp_path, "--workers", 1, "--json")
    assert '"status": "draw"' in solved.stdout
    assert here("verify", tmp_path, "--workers", 1).returncode == 0


@pytest.mark.parametrize("layout", [HOLED, "2./.../..", "22/2.2/22"])
def test_tuning_keeps_the_outline(layout):
    first = lb.Game(f"strands:layout={layout}")
    for seed in range(10):
        assert lb.Game(ruleset_of(first).painter.redesigned(seed)).board.cells == first.board.cells


@pytest.mark.parametrize("after", ["", ".", ", by me"])
@pytest.mark.parametrize("layout", ["22/212/22", "22/212/2.", ".2/212/..", "../212/.."])
def test_a_title_keeps_the_dots_that_end_a_layout(layout, after):
    (record,) = parse_records(f"Strands, layout={layout}{after}\n1. b1")
    assert record.game.spec.startswith(f"strands:layout={layout},")


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("../.../..", "at least one cell"),
        ("22/22/22", "Write . where there is no cell"),
        ("22/202/22", "not '0'"),
        ("1./.../..", "no 2 to open on"),
    ],
)
def test_a_bad_layout_is_refused(layout, cause):
    with pytest.raises(lb.BadSpec, match=cause):
        lb.Game(f"strands:layout={layout}")
