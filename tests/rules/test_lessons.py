import itertools

import pytest

import linkboard as lb
from linkboard import catalog
from linkboard.catalog.exercises import lessons_of, puzzles_of
from linkboard.game.game import ruleset_of
from linkboard.records.files import parse_records
from tests.plain.base import flood
from tests.plain.mirador import AXES
from tests.support import ANNOTATED, every_game, played


def endings(lesson):
    """The game at the end of each way through a page."""
    for choices in itertools.product(*(entry.split("|") for entry in lesson.play)):
        stones = [step for step in choices if step not in ("*", "end")]
        if len(set(stones)) == len(stones):
            game = played(lesson.game, lesson.steps, setup=lesson.setup, to_move=lesson.to_move)
            for step in choices:
                game.play(game.legal_moves()[0] if step == "*" else step)
            yield game


def page(name, title):
    (lesson,) = (lesson for lesson in lessons_of(name) if lesson.title == title)
    return list(endings(lesson))


@every_game
def test_every_way_through_a_lesson_is_legal_and_wins_where_it_says_so(name):
    assert len(lessons_of(name)) >= 3
    for lesson in lessons_of(name):
        start = played(lesson.game, lesson.steps, setup=lesson.setup, to_move=lesson.to_move)
        assert set(lesson.overlays) <= ruleset_of(start).overlays.keys()
        for game in endings(lesson):
            assert (game.outcome is not None) == lesson.then.startswith("You win"), lesson.title
            assert game.outcome is None or game.outcome.player == start.player_to_move


@every_game
def test_there_are_30_graded_puzzles_and_most_are_long(name):
    puzzles = puzzles_of(name)
    assert len({tuple(puzzle.steps) for puzzle in puzzles}) >= 30
    assert sum(puzzle.turns >= 3 for puzzle in puzzles) > len(puzzles) / 2
    assert (
        [p.grade for p in puzzles]
        == sorted(p.grade for p in puzzles)
        != [puzzles[0].grade] * len(puzzles)
    )
    for puzzle in puzzles:
        start = played(puzzle.game, puzzle.steps)
        assert 1 <= len(puzzle.winning) <= len(start.legal_moves()) / 2
        for step in puzzle.winning:
            assert (
                lb.solve(played(puzzle.game, [*puzzle.steps, step]), 120).player
                == start.player_to_move
            )


def cutters(game, one, other):
    """Those of each link between two ends."""
    links = lb.survey(game)[game.stones[one]].links
    return [link.cutters for link in links if set(link.ends) == {one, other}]


def joins(game, first, second):
    """Whether Green's chain joins two sides."""
    near = {}
    for link in lb.survey(game)["green"].links:
        for one, other in (link.ends, link.ends[::-1]):
            near.setdefault(one, set()).update({other} & {second, *game.stones})
    return second in flood([first], lambda at: near.get(at, ()))


@pytest.mark.xdist_group("mirador")
def test_the_referee_bears_out_miradors_lesson():
    for game in page("mirador", "Lines of sight"):
        assert any(cutters(game, "c8", game.steps[0]))
    for game in page("mirador", "A secure link"):
        assert () in cutters(game, "c8", game.steps[0])
    for game in page("mirador", "Block"):
        assert cutters(game, "c8", "n8") == []
    (game,) = page("mirador", "Peep")
    assert (cutters(game, "e8", "h9"), cutters(game, "e8", "right")) == ([()], [])
    assert cutters(game, "h9", "right")
    (game,) = page("mirador", "Leapfrog")
    assert () in cutters(game, "h9", "n9")
    (game,) = page("mirador", "Reserve")
    game.undo()
    blues = lb.Game(
        game.spec,
        setup={c: [s for s in game.stones if game.stones[s] == c] for c in game.colors},
        to_move="blue",
    )
    assert not set(blues.legal_moves()) & {"h8", *game.board.neighbours["h8"]}
    for title, rungs in (("The slow ladder", "c4 e6 g8 i10"), ("The fast ladder", "c8 h9 n10 t11")):
        (game,) = page("mirador", title)
        assert all(() in cutters(game, *pair) for pair in itertools.pairwise(rungs.split()))
        assert cutters(game, rungs.split()[-1], "right")
    for title in ("Declare", "The two-way threat", "The four-move connection"):
        (game,) = page("mirador", title)
        while game.steps[-1][-7:] != "declare":
            game.undo()
        assert lb.solve(game).winner == "green"
        if title == "The two-way threat":
            for cuts, axis in (("f6 h2 h11 h17", AXES[0]), ("e8 i11 o11", AXES[1])):
                after = game.copy()
                after.play_turn(cuts)
                assert (joins(game, *axis), joins(after, *axis)) == (True, False)


@pytest.mark.xdist_group("mirador")
def test_the_built_in_game_is_the_published_one():
    (record,) = parse_records(catalog.file_of("mirador", "example.lbr"))
    assert (record.game.steps, record.result.winner) == (ANNOTATED, "blue")
    assert all(turn.comment for turn in record.main_line())
