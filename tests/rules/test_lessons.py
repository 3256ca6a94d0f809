"""Every lesson can be finished and every puzzle won, and Mirador's pages teach what is true."""

import itertools

import pytest

import linkboard as lb
from linkboard import catalog
from linkboard.catalog.exercises import lessons_of, puzzles_of
from linkboard.catalog.span.picture import safe_path
from linkboard.coach.lessons import Progress
from linkboard.game.game import ruleset_of, view_of
from linkboard.records.files import parse_records
from tests.plain.base import flood
from tests.plain.mirador import AXES
from tests.rules.pages import lesson_on
from tests.support import ANNOTATED, every_game, played


def answers(progress):
    """Every step that a page accepts next."""
    return [step for step in progress.game.legal_moves() if progress.objection(step) is None]


def endings(lesson, steps=()):
    """The game at the end of each way through a page: every first answer, and three after that."""
    progress = Progress.after(lesson, steps)
    if progress.is_done:
        yield progress.game
        return
    if lesson.needs_engine:
        # Trying every step against the referee would take minutes.
        tried = [progress.example()]
    elif steps:
        tried = answers(progress)[:3]
    else:
        tried = answers(progress)
    for step in tried:
        replies = Progress.after(lesson, steps).play(step)
        yield from endings(lesson, [*steps, step, *replies])


def page(name, title):
    """The games in which the page with this title can end."""
    return list(endings(lesson_on(name, title)))


@every_game
def test_a_lesson_can_be_finished_from_every_answer_and_wins_where_it_says_so(name):
    assert len(lessons_of(name)) >= 3
    for lesson in lessons_of(name):
        start = Progress.after(lesson, [])
        assert set(lesson.overlays) <= ruleset_of(start.game).picture.overlays.keys()
        assert start.objection(start.example()) is None
        assert start.example() in lesson.answer
        games = list(endings(lesson))
        assert games, lesson.title
        for game in games:
            assert (game.outcome is not None) == lesson.then.startswith("You win"), lesson.title
            assert game.outcome is None or game.outcome.player == start.learner


def test_no_page_of_spans_lesson_is_already_won():
    for lesson in lessons_of("span"):
        game = Progress.after(lesson, []).game
        pyramid = ruleset_of(game).geometry
        view = view_of(game)
        assert not any(safe_path(pyramid, view, color) for color in (0, 1)), lesson.title
    (game,) = page("span", "Cold points")
    assert lb.solve(game).winner == "black"


@pytest.mark.slow
@every_game
def test_there_are_30_graded_puzzles_and_most_are_long(name):
    puzzles = puzzles_of(name)
    assert len({tuple(puzzle.steps) for puzzle in puzzles}) >= 30
    long_ones = [puzzle for puzzle in puzzles if puzzle.turns >= 3]
    assert len(long_ones) > len(puzzles) / 2
    grades = [puzzle.grade for puzzle in puzzles]
    assert grades == sorted(grades)
    assert len(set(grades)) > 1
    for puzzle in puzzles:
        start = played(puzzle.game, puzzle.steps)
        assert 1 <= len(puzzle.winning) <= len(start.legal_moves()) / 2
        for step in puzzle.winning:
            after = played(puzzle.game, [*puzzle.steps, step])
            assert lb.solve(after, seconds=120).player == start.player_to_move


def cutters(game, one, other):
    """For each link between two ends, the places at which it could be cut."""
    links = lb.survey(game)[game.stones[one]].links
    return [link.cutters for link in links if set(link.ends) == {one, other}]


def joins(game, first, second):
    """Whether Green's chain joins two sides."""
    near = {}
    for link in lb.survey(game)["green"].links:
        for one, other in (link.ends, link.ends[::-1]):
            near.setdefault(one, set()).update({other} & {second, *game.stones})
    return second in flood([first], lambda at: near.get(at, ()))


def test_the_first_page_takes_every_place_that_greens_mirador_sees():
    start = Progress.after(lesson_on("mirador", "Lines of sight"), [])
    in_line = {
        step
        for step in start.game.legal_moves()
        if "declare" not in step and (step[0] in "bcd" or step[1:] in ("7", "8", "9"))
    }
    assert in_line > {"k8", "h8", "c13"}
    assert set(answers(start)) == in_line


@pytest.mark.slow
def test_the_referee_bears_out_miradors_lesson():
    for game in page("mirador", "Lines of sight"):
        assert cutters(game, "c8", game.steps[0])
    for game in page("mirador", "A secure link"):
        assert () in cutters(game, "c8", game.steps[0])
    for game in page("mirador", "Block"):
        assert cutters(game, "c8", "n8") == []
    for game in page("mirador", "Peep"):
        assert cutters(game, "e8", game.steps[0]) == [()]
        assert cutters(game, game.steps[0], "right")
    for game in page("mirador", "Leapfrog"):
        assert () in cutters(game, "h9", game.steps[0])
    (game,) = page("mirador", "Reserve")
    game.undo()
    setup = {color: view_of(game).cells_of(color) for color in game.colors}
    blue_to_move = lb.Game(game.spec, setup=setup, to_move="blue")
    assert not set(blue_to_move.legal_moves()) & {"h8", *game.board.neighbours["h8"]}
    for title, rungs in (("The slow ladder", "c4 e6 g8 i10"), ("The fast ladder", "c8 h9 n10 t11")):
        (game,) = page("mirador", title)
        assert all(() in cutters(game, *pair) for pair in itertools.pairwise(rungs.split()))
        assert cutters(game, rungs.split()[-1], "right")


def test_the_declarations_in_miradors_lesson_are_sound():
    for title in ("Declare", "The two-way threat", "The four-move connection"):
        (game,) = page("mirador", title)
        while not game.steps[-1].endswith("declare"):
            game.undo()
        assert lb.solve(game).winner == "green"
        if title == "The two-way threat":
            for cuts, axis in (("f6 h2 h11 h17", AXES[0]), ("e8 i11 o11", AXES[1])):
                after = game.copy()
                after.play_turn(cuts)
                assert (joins(game, *axis), joins(after, *axis)) == (True, False)


def test_the_built_in_game_is_the_published_one():
    (record,) = parse_records(catalog.file_of("mirador", "example.lbr"))
    assert (record.game.steps, record.result.winner) == (ANNOTATED, "blue")
    assert all(turn.comment for turn in record.main_line())
