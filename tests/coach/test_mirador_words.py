"""Each kind of thing that is said of a mirador is true, by the plain referee and a SAT solver."""

import itertools
import random

import pytest

from linkboard.catalog.commentary import Change
from linkboard.catalog.mirador.security import Security
from linkboard.game.game import ruleset_of, states_of
from tests.coach.plainly import Claims, following, listed, loose_game, turns_of
from tests.plain import referee_for
from tests.plain.challenge import can_break
from tests.plain.mirador import AXES, SIDES, clash
from tests.support import ANNOTATED, played

LADDER = "c8 k8 h9 q9 n10 w10 t11"
claim = Claims()


def secure(referee, color, one, other):
    return not can_break(referee, referee.other(color), [(one, other)])


def built(referee, color, cells):
    """The position with more miradors of a colour, or None if one of them has no room."""
    later = following(referee, [])
    for cell in cells:
        if cell not in later.placements(color):
            return None
        later.stones[cell] = color
    return later


def joins(referee, color, cells, axis):
    later = built(referee, color, cells)
    return later is not None and secure(later, color, *axis)


def sees(referee, cell, end):
    links = referee.links(referee.stones[cell])
    return [squares for one, other, squares in links if (one, other) == (cell, end)]


def sides_in(words):
    return [side.removeprefix("the ") for side in listed(words)]


def plan_in(referee, color, axis):
    """The package's own plan. `test_a_plan_is_the_shortest` shows that it misses none."""
    setup = {each: sorted(referee.own(each)) for each in referee.colors}
    game = played(f"mirador:size={referee.size}", setup=setup)
    return Security(states_of(game), game.colors.index(color)).shortest_plan(*axis)


def ways_to_a_four(referee, color, axis):
    """The sets of four on the lines e, j, q and v that a colour has begun, and can make sound."""
    ways = 0
    for line, offsets in itertools.product(range(25), itertools.product((0, 1), repeat=4)):
        places = [(along, line + up) for along, up in zip((4, 9, 16, 21), offsets, strict=True)]
        cells = [referee.names[place if axis == AXES[0] else place[::-1]] for place in places]
        lacking = [cell for cell in cells if referee.stones.get(cell) != color]
        is_a_four = offsets[0] != offsets[1] and offsets[2] != offsets[3]
        ways += is_a_four and lacking != cells and joins(referee, color, lacking, axis)
    return ways


@claim(r"blocks (\w+)'s threat from (\w+) to (\w+)")
def blocks_a_threat(turn, color, *axis):
    plan = plan_in(turn.before, turn.other, axis)
    was_real = len(plan) == 2 and joins(turn.before, turn.other, plan, axis)
    is_gone = plan_in(turn.after, turn.other, axis) is None
    fails_now = not joins(turn.after, turn.other, plan, axis)
    return color.lower() == turn.other and was_real and is_gone and fails_now


@claim(r"sets up a threat from (\w+) to (\w+) with (\w+) and (\w+)")
def sets_up_a_threat(turn, near, far, *cells):
    axis = near, far
    is_new = not joins(turn.before, turn.color, cells, axis)
    return is_new and joins(turn.after, turn.color, cells, axis)


@claim(r"spoils (\w+)'s four-move connection from (\w+) to (\w+)")
def spoils_a_four(turn, color, *axis):
    before, after = (ways_to_a_four(at, color.lower(), axis) for at in (turn.before, turn.after))
    return before > after == 0


@claim(r"spoils (\d+) of the (\d+) ways to finish (\w+)'s four-move connection from (\w+) to (\w+)")
def spoils_some_ways(turn, spoilt, ways, color, *axis):
    before, after = (ways_to_a_four(at, color.lower(), axis) for at in (turn.before, turn.after))
    return (before - after, before) == (int(spoilt), int(ways))


@claim(r"starts a four-move connection from (\w+) to (\w+)(?: and another from (\w+) to (\w+))?")
def starts_a_four(turn, *sides):
    axes = [axis for axis in (sides[:2], sides[2:]) if axis[0]]
    return all(
        ways_to_a_four(turn.after, turn.color, axis)
        > ways_to_a_four(turn.before, turn.color, axis)
        == 0
        for axis in axes
    )


def wins_in_one(referee, color, axis):
    plan = plan_in(referee, color, axis)
    return plan is not None and len(plan) == 1 and joins(referee, color, plan, axis)


@claim(r"would keep its threat against any cut of the link to (\w+)")
def outlasts_cuts(turn, friend):
    cuts = (built(turn.after, turn.other, [cut]) for cut in turn.after.placements(turn.other))
    parted = [later for later in cuts if not sees(later, turn.placed[0], friend)]
    return parted and any(all(wins_in_one(at, turn.color, axis) for at in parted) for axis in AXES)


@claim(r"prepares to cut (\w+) from (\w+) with (\w+)")
def prepares_a_cut(turn, cell, friend, cut):
    too_soon, now = (built(at, turn.color, [cut]) for at in (turn.before, turn.after))
    return not sees(now, cell, friend) and any(
        wins_in_one(too_soon, turn.other, axis) and plan_in(now, turn.other, axis) is None
        for axis in AXES
    )


@claim(r"keeps (\w+) in reserve as a link to (\w+)")
def keeps_a_reserve(turn, reserve, friend):
    after = turn.after
    spot = after.places[reserve]
    enemy_places = (after.places[cell] for cell in after.placements(turn.other))
    can_be_spoilt = any(clash(spot, place, friendly=False) for place in enemy_places)
    ends = turn.placed[0], friend
    is_needed = not secure(after, turn.color, *ends)
    return not can_be_spoilt and is_needed and joins(after, turn.color, [reserve], ends)


@claim(r"secures (\w+) to (.+)")
def secures_a_friend(turn, friend, sides):
    return all(
        secure(turn.after, turn.color, friend, side)
        and not secure(turn.before, turn.color, friend, side)
        for side in sides_in(sides)
    )


@claim(r"links (\w+) securely to (\w+)")
def links_two_friends(turn, *friends):
    was_secure = secure(turn.before, turn.color, *friends)
    return secure(turn.after, turn.color, *friends) and not was_secure


@claim(r"stands secure to (.+)")
def stands_secure(turn, sides):
    return all(secure(turn.after, turn.color, turn.placed[0], side) for side in sides_in(sides))


def secure_friends(referee, cell):
    color = referee.stones[cell]
    seen = (other for other in referee.own(color) if sees(referee, cell, other))
    return [other for other in seen if secure(referee, color, cell, other)]


@claim(r"leapfrogs (\w+)")
def leapfrogs(turn, enemy):
    after, (cell,) = turn.after, turn.placed
    is_between = (
        min(ends) < after.places[enemy][along] < max(ends)
        for friend in secure_friends(after, cell)
        for along in (0, 1)
        for ends in [(after.places[cell][along], after.places[friend][along])]
        if max(ends) - min(ends) > 5
    )
    return after.stones[enemy] == turn.other and any(is_between)


@claim(r"peeps at (.+)")
def peeps(turn, sides):
    (cell,) = turn.placed
    friends = secure_friends(turn.after, cell)
    return all(
        sees(turn.after, cell, side) and any(not sees(turn.before, one, side) for one in friends)
        for side in sides_in(sides)
    )


@claim(r"climbs a ladder toward the (\w+)")
def climbs_a_ladder(turn, side):
    *_, rung, block, cell = turn.after.stones
    unblocked = following(turn.before, [])
    del unblocked.stones[block]
    was_blocked = sees(unblocked, rung, side) and not sees(turn.before, rung, side)
    return was_blocked and sees(turn.after, cell, side) and rung in secure_friends(turn.after, cell)


@claim(r"cuts the link from (\w+) to (\w+)")
@claim(r"blocks (\w+)'s view of the (\w+)")
def cuts(turn, cell, end):
    is_theirs = turn.before.stones[cell] == turn.other
    return is_theirs and sees(turn.before, cell, end) and not sees(turn.after, cell, end)


@pytest.mark.slow
def test_every_remark_is_true():
    games = [played("mirador", ANNOTATED), played("mirador", LADDER)]
    games += [loose_game("mirador", seed, length=9) for seed in range(6)]
    games += [loose_game("mirador:size=16", seed, length=16) for seed in range(24)]
    for turn in (turn for game in games for turn in turns_of(game)):
        change = Change(turn.color, turn.other, turn.before.stones, turn.after.stones)
        for remark in ruleset_of(turn.game).commentary.remarks(change):
            claim.check(remark, turn)
            assert turn.placed[0] not in remark.replace("'s", "").split()
    assert claim.unmet == []


def random_position(size, seed, count):
    rng, game = random.Random(seed), played(f"mirador:size={size},swap=off")
    for _ in range(count):
        game.play(rng.choice([step for step in game.legal_moves() if "declare" not in step]))
    return game


@pytest.mark.slow
def test_the_referee_says_which_two_ends_are_secure():
    answers = set()
    for seed in range(12):
        game = random_position(14, seed, count=14)
        referee = following(referee_for(game.spec), game.steps)
        security = Security(states_of(game), 0)
        own = sorted(referee.own("green"))
        pairs = [*AXES, *itertools.product(own[:3], [*SIDES.values(), *own[3:5]])]
        for pair in pairs:
            answers.add(answer := security.is_secure(*pair))
            assert answer == secure(referee, "green", *pair), (seed, pair)
    assert answers == {True, False}


@pytest.mark.slow
def test_a_plan_is_the_shortest():
    lengths = set()
    for seed in range(16):
        game = random_position(20 if seed == 0 else 13, seed, count=2 + seed // 2)
        referee = following(referee_for(game.spec), game.steps)
        ruleset = ruleset_of(game)

        def works(cells, axis, referee=referee, ruleset=ruleset):
            stones = referee.stones | dict.fromkeys(cells, "green")
            return Security(ruleset.set_up(stones, "green"), 0).is_secure(*axis)

        singles = sorted(referee.placements("green"))
        pairs = [
            pair
            for pair in itertools.combinations(singles, 2)
            if not clash(*(referee.places[cell] for cell in pair), friendly=True)
        ]
        axis = AXES[seed % 2]
        tried = itertools.chain([()], zip(singles), pairs)
        shortest = next((len(cells) for cells in tried if works(cells, axis)), None)
        plan = plan_in(referee, "green", axis)
        assert (None if plan is None else len(plan)) == shortest, seed
        assert plan is None or joins(referee, "green", plan, axis)
        lengths.add(shortest)
    assert lengths >= {1, 2, None}
