"""The conformance suite: what every game must do, tried on seeded random games."""

import contextlib
import itertools
import math
import pickle
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from xml.etree import ElementTree

from linkboard import catalog
from linkboard.catalog.symmetry import asymmetry_of
from linkboard.core.errors import BadSpec, LinkboardError
from linkboard.core.spec import Option
from linkboard.game.game import Game, game_with, ruleset_of, scene_of, start_of, view_of
from linkboard.game.navigation import rewound
from linkboard.game.playouts import playouts
from linkboard.records.files import parse_records
from linkboard.records.lbr import write_lbr
from linkboard.records.record import record_of

MOST_SETTINGS = 8
_STEPS, _SETUP_STEPS, _PLAYOUT_STEPS, _MOST_PLAYOUTS = 600, 30, 200_000, 5000
_WORD_CHANCE = 0.1


@dataclass
class Breach(Exception):
    """What went wrong, and the steps from the start of `spec` that show it."""

    problem: str
    spec: str
    steps: Sequence[str] = field(default_factory=list)


def _require(holds: object, game: Game, problem: str) -> None:
    if not holds:
        raise Breach(problem, game.spec, game.steps)


def _play(game: Game, step: str) -> None:
    try:
        game.play(step)
    except LinkboardError as error:
        raise Breach(str(error), game.spec, [*game.steps, step]) from error


def _play_at_random(game: Game, chance: random.Random) -> None:
    """One step. Words are favoured, or they would be lost among the cells."""
    legal = game.legal_moves()
    words = [step for step in legal if step in ruleset_of(game).notation.words]
    _play(game, chance.choice(words if words and chance.random() < _WORD_CHANCE else legal))


def _random_games(spec: str, chance: random.Random) -> list[Game]:
    start, games = Game(spec), list[Game]()
    while sum(len(game.steps) for game in games) < _STEPS:
        games.append(game := start.copy())
        while game.outcome is None:
            _play_at_random(game, chance)
    return games


def _positions(game: Game) -> Iterator[Game]:
    """One game that moves on from the start to the end."""
    replayed = start_of(game)
    yield replayed
    for step in game.steps:
        replayed.play(step)
        yield replayed


def _some_positions(games: Sequence[Game]) -> Iterator[Game]:
    for game in games[:3]:
        length = len(game.steps)
        yield from (rewound(game, at) for at in sorted({0, 1, 2, length // 2, length}))


def _facts(game: Game) -> dict[str, object]:
    """All that can be seen of a position, under the names that a message uses."""
    return {
        "the stones": game.stones,
        "the result": game.outcome,
        "the mover": (game.to_move, game.player_to_move, game.phase),
        "the legal steps": set(game.legal_moves()),
        "the winning cells": view_of(game).winning if game.outcome else None,
        "what the game remembers": game.key,
    }


def _require_same(game: Game, expected: dict[str, object], problem: str) -> None:
    differing = [name for name, fact in _facts(game).items() if fact != expected[name]]
    _require(not differing, game, problem.format(*differing[:1] or [""]))


def _play_beside(game: Game, twin: Game, steps: Sequence[str]) -> None:
    problem = (
        "compiled and uncompiled, the rules differ in {}. Do they rely on the order of a set, "
        "or change a set or list that has two names?"
    )
    _require_same(twin, _facts(game), problem)
    for step in steps:
        _play(game, step)
        _play(twin, step)
        _require_same(twin, _facts(game), problem)


def _check_twin(games: Sequence[Game]) -> None:
    if twin := ruleset_of(games[0]).twin():
        for game in games:
            _play_beside(start_of(game), game_with(twin), game.steps)


def _check_ending(games: Sequence[Game]) -> None:
    start, limit = start_of(games[0]), ruleset_of(games[0]).step_limit
    count = min(_MOST_PLAYOUTS, math.ceil(_PLAYOUT_STEPS * len(games) / _STEPS))
    endless = playouts(start, count).get("limit")
    problem = f"{endless} of {count} random games were still going after {limit} steps"
    _require(not endless, start, f"{problem}. Can a position come round again?")


def _check_undo(games: Sequence[Game]) -> None:
    for game in games:
        history, undone = [_facts(position) for position in _positions(game)], game.copy()
        for earlier in reversed(history[:-1]):
            undone.undo()
            _require_same(undone, earlier, "undo does not bring back {}")


def _check_copies(games: Sequence[Game]) -> None:
    for game in _some_positions(games):
        before = _facts(game)
        for other in (game.copy(), pickle.loads(pickle.dumps(game))):
            _require_same(other, before, "a copy differs in {}")
            _play(other, other.legal_moves()[0]) if other.outcome is None else other.undo()
            _require_same(game, before, "playing on a copy changes {} of the original")


def _check_keys(games: Sequence[Game]) -> None:
    seen: dict[int, dict[str, object]] = {}
    for position in itertools.chain.from_iterable(map(_positions, games)):
        if position.outcome is None:
            first = seen.setdefault(position.key, _facts(position))
            _require_same(position, first, "two positions with one key differ in {}")


def _check_symmetries(games: Sequence[Game]) -> None:
    ruleset = ruleset_of(games[0])
    if found := asymmetry_of(ruleset, ruleset.symmetry.symmetries):
        moved = [f"{cell} to {to}" for cell, to in found.image.items() if cell != to]
        problem = (
            f"turn or mirror the board, {moved[0]} and {moved[-1]}, and the {found.what} differs"
            f"{' after: ' * bool(found.steps)}{' '.join(found.turned)}\nIf the rules are meant to "
            "favour a direction, give the board owned=True, or the class symmetric = False"
        )
        raise Breach(problem, ruleset.spec, found.steps)


def _play_from_setup(source: Game, chance: random.Random) -> None:
    stones, twin = source.stones, ruleset_of(source).twin()
    setup = {color: [at for at in stones if stones[at] == color] for color in source.colors}
    game = Game(source.spec, setup=setup, to_move=source.to_move)
    _require(game.stones == stones, game, "other stones stand on the board")
    later = game.copy()
    while later.outcome is None and len(later.steps) < _SETUP_STEPS:
        _play_at_random(later, chance)
    if twin:
        _play_beside(game, game_with(twin, setup, source.to_move), later.steps)


def _check_setups(games: Sequence[Game]) -> None:
    chance = random.Random(0)
    for source in (game for game in _some_positions(games) if game.outcome is None):
        try:
            _play_from_setup(source, chance)
        except Breach as breach:
            problem = (
                f"{breach.problem}\nThat is from a setup of the stones that the steps below leave"
                f"{', and then: ' * bool(breach.steps)}{' '.join(breach.steps)}\nA setup skips "
                "begin, and remembers nothing"
            )
            raise Breach(problem, source.spec, source.steps) from breach


def _check_records(games: Sequence[Game]) -> None:
    for game in _some_positions(games):
        (record,) = parse_records(write_lbr(record_of(game)))
        _require(record.game.steps == game.steps, game, "its record reads back as other steps")


def _check_pictures(games: Sequence[Game]) -> None:
    for game in _some_positions(games):
        scene = scene_of(game)
        ElementTree.fromstring(game._repr_svg_())
        clicks = {"", *(target.step for target in scene.targets)}
        buttons = {"", *(action.step for action in scene.actions)}
        missing = set(game.legal_moves()) - {one + other for one in clicks for other in buttons}
        _require(not missing, game, f"the picture does not offer {min(missing, default='')}")


RUNS = "The rules run"
TWIN = "Compiled and uncompiled rules agree"
CHECKS: dict[str, Callable[[Sequence[Game]], None]] = {
    TWIN: _check_twin,
    "Games end": _check_ending,
    "Undo brings back each position": _check_undo,
    "Copies are equal and independent": _check_copies,
    "Keys tell positions apart": _check_keys,
    "Turned and mirrored games go alike": _check_symmetries,
    "Setups play on": _check_setups,
    "Records read back": _check_records,
    "Pictures offer every step": _check_pictures,
}


def _values_to_try(option: Option) -> list[str | None]:
    """None leaves the option to its default."""
    least, most = option.bounds or (0, -1)
    # Odd and even boards go wrong in different ways.
    numbers = (number for number in (least, most, least + 1) if least <= number <= most)
    others = [*option.choices, *map(str, numbers)]
    return [None, *(value for value in dict.fromkeys(others) if value != option.default)]


def _differ(one: dict[str, str], other: dict[str, str], beyond_swap: bool) -> bool:
    """The pie rule is the same in every game, so it is seldom worth a setting of its own."""
    return {**one, "swap": ""} != {**other, "swap": ""} if beyond_swap else one != other


def settings_of(spec: str) -> list[str]:
    """The spec, and others that cross the choices and extremes of the options it leaves open."""
    listing, given = catalog.read_spec(spec)
    kind, chance = listing.ruleset_type, random.Random(0)
    axes = {own.name: _values_to_try(own) for own in listing.info.options if own.name not in given}
    tried = [kind.complete(given)]
    for turn in range(20 * MOST_SETTINGS):
        # The first rounds go through each option's values in order, so that none is missed.
        picks = {
            name: values[turn + 1] if turn + 1 < len(values) else chance.choice(values)
            for name, values in axes.items()
        }
        options = {name: value for name, value in picks.items() if value} | given
        with contextlib.suppress(BadSpec):  # Some options rule each other out.
            complete = kind.complete(options)
            if all(_differ(complete, other, len(axes) > 1) for other in tried):
                tried.append(complete)
    return list(map(kind.spec_with, tried[:MOST_SETTINGS]))


def check_game(
    specs: Sequence[str], tell: Callable[[int, str], None] = lambda _done, _spec: None
) -> dict[str, Breach | None]:
    """Each check that was run, with its first breach. If the rules do not run, that is the last."""
    found: dict[str, Breach | None] = {}

    @contextlib.contextmanager
    def noting(name: str, spec: str) -> Iterator[None]:
        try:
            yield
            found.setdefault(name, None)
        except Breach as breach:
            found[name] = breach
        except LinkboardError as error:
            found[name] = Breach(str(error), spec)

    for done, spec in enumerate(specs):
        tell(done, spec)
        with noting(RUNS, spec):
            games = _random_games(spec, random.Random(done))
        if found[RUNS]:
            return {RUNS: found[RUNS]}
        for name, check in CHECKS.items():
            if not found.get(name) and (name != TWIN or ruleset_of(games[0]).twin()):
                with noting(name, spec):
                    check(games)
    return found
