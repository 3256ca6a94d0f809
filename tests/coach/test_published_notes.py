"""The coach's notes on fritzd–pim, beside what Paul van Wamelen's notes name."""

import pytest

import linkboard as lb
from linkboard.game.navigation import game_after
from tests.support import ANNOTATED, ANNOTATED_TEXT, ROOT, played

# Each threat and defence that he names: its move, and the coach's words for it.
NAMED = [
    (2, "spoils Green's four-move connection from left to right"),
    (2, "starts a four-move connection from bottom to top"),
    (3, "to finish Blue's four-move connection from bottom to top"),
    (3, "starts a four-move connection from left to right"),
    (4, "spoils Green's four-move connection from left to right"),
    (4, "sets up a threat from bottom to top"),
    (5, "blocks Blue's threat from bottom to top"),
    (6, "blocks s17's view of the right, and blocks v22's view of the bottom"),
    (7, "secures v22 to the right and the top"),
    (7, "peeps at the left and the bottom"),
    (8, "sets up a threat from bottom to top"),
    (9, "blocks u12's view of the top"),
    (10, "sets up a threat from bottom to top with y23"),
    (11, "blocks Blue's threat from bottom to top"),
    (12, "sets up a threat from left to right"),
    (12, "sets up a threat from bottom to top with q20"),
    (13, "blocks Blue's threat from bottom to top"),
    (13, "keeps q19 in reserve"),
    (13, "sets up a threat from left to right"),
    (14, "threatens to join left and right with e16"),
    (14, "would keep its threat against any cut of the link to p16"),
    (15, "stops Blue's threat to join left and right"),
    (15, "prepares to cut j15 from p16 with m15"),
    (16, "secures j15 to the left"),
    (17, "cuts the link from j15 to p16"),
    (18, "unstoppable threat to join left and right with n18, and keeps n18 in reserve"),
]


@pytest.mark.slow
def test_the_coach_finds_all_that_the_notes_name_and_the_win_that_they_miss():
    review = lb.review("mirador", moves=ANNOTATED_TEXT)
    notes = [standing["note"].replace(". It also", ", and") for standing in review["standings"]]
    assert all(notes[1:])
    assert [(move, words) for move, words in NAMED if words not in notes[move]] == []
    (missed,) = [mistake for mistake in review["mistakes"] if mistake["turn"] == 15]
    assert "Instead, e18 wins by force" in missed["why"]
    assert f"all {len(NAMED)} " in (ROOT / "docs" / "coach.md").read_text()


@pytest.mark.slow
def test_our_own_notes_mark_the_lost_wins_rightly():
    record = lb.read_record(ROOT / "src/linkboard/catalog/mirador/example.lbr")
    line = list(record.main_line())
    marked = [number for number, turn in enumerate(line, 1) if turn.mark == "?"]
    assert marked == [14, 15]
    for number in marked:
        before = played("mirador", ANNOTATED[: number - 1])
        (better,) = [turn for turn in line[number - 2].children if turn.mark == "!"]
        assert lb.solve(game_after(before, better.steps)).winner == before.to_move
    while better:
        before.play_turn(better.steps)
        (better,) = better.children or [None]
    assert (before.phase, lb.solve(before).winner) == ("challenge", "green")
