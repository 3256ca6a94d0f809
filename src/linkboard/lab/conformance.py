"""The conformance suite: what every game must do, tried on seeded random games."""

import contextlib
import itertools
import math
import pickle
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar
from xml.etree import ElementTree

from linkboard import catalog
from linkboard.catalog.designed_ruleset import DesignedRuleset
from linkboard.catalog.symmetry import asymmetry_of
from linkboard.core.errors import BadSpec, IllegalMove, LinkboardError
from linkboard.core.spec import Option
from linkboard.game.game import Game, game_with, ruleset_of, scene_of, start_of, view_of
from linkboard.game.navigation import rewound
from linkboard.game.playouts import playouts
from linkboard.lab.lookalikes import lookalikes_in
from linkboard.records.files import parse_records
from linkboard.records.lbr import write_lbr
from linkboard.records.record import record_of

T = TypeVar("T")

MOST_SETTINGS = 8
"""How many specs of one game are checked."""
_TRIES_AT_SETTINGS = 20 * MOST_SETTINGS
_STEPS = 600
"""Random games are played under each spec until they have this many steps between them."""
_GAMES_SAMPLED = 3
"""The slower checks take a few positions from just this many of those games."""
_SETUP_STEPS = 30
_REFUSALS = 12
_PLAYOUT_STEPS = 200_000
_MOST_PLAYOUTS = 5000
_PLAYOUTS_A_BATCH = 50
_SECONDS_A_CHECK = 2
"""Some rules are slow, above all uncompiled. A check's long loops stop after this much work."""
_WORD_CHANCE = 0.1
_ENDINGS = "Then give the class a rules.Repetition(3), a rules.Limit(steps), or both"


@dataclass
class Breach(Exception):
    """What went wrong, and the steps from the start of `spec` that show it."""

    problem: str
    spec: str
    steps: Sequence[str] = field(default_factory=list)


def _require(holds: object, game: Game, problem: str) -> None:
    if not holds:
        raise Breach(problem, game.spec, game.steps)


def _for_a_while(items: Iterable[T]) -> Iterator[T]:
    deadline = time.process_time() + _SECONDS_A_CHECK
    for item in items:
        yield item
        if time.process_time() > deadline:
            return


def _play(game: Game, step: str) -> None:
    try:
        game.play(step)
    except LinkboardError as error:
        raise Breach(str(error), game.spec, [*game.steps, step]) from error


def _play_at_random(game: Game, chance: random.Random) -> None:
    """Play one step. Words such as `swap` are favoured, or they would be lost among the cells."""
    legal = game.legal_moves()
    all_words = ruleset_of(game).notation.words
    words = [step for step in legal if step in all_words]
    if words and chance.random() < _WORD_CHANCE:
        _play(game, chance.choice(words))
    else:
        _play(game, chance.choice(legal))


def _random_games(spec: str, chance: random.Random) -> list[Game]:
    start = Game(spec)
    games: list[Game] = []
    while sum(len(game.steps) for game in games) < _STEPS:
        game = start.copy()
        while game.outcome is None:
            _play_at_random(game, chance)
        games.append(game)
    return games


def _positions(game: Game) -> Iterator[Game]:
    """Every position of a game in turn. It is one `Game`, which moves on each time."""
    replayed = start_of(game)
    yield replayed
    for step in game.steps:
        replayed.play(step)
        yield replayed


def _some_positions(games: Sequence[Game]) -> Iterator[Game]:
    """The first few positions, the middle one and the last, of the first few games."""
    for game in games[:_GAMES_SAMPLED]:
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
    """Require a position's facts to be the expected ones. `problem` has a `{}` for the fact."""
    for name, fact in _facts(game).items():
        _require(fact == expected[name], game, problem.format(name))


def _play_beside(game: Game, twin: Game, steps: Sequence[str]) -> None:
    """Play the steps in a game and in its twin, which has the same rules uncompiled."""
    problem = (
        "compiled and uncompiled, the rules differ in {}. Do they rely on the order of a set, "
        "or change a set or list that has two names?"
    )
    _require_same(twin, _facts(game), problem)
    for step in _for_a_while(steps):
        _play(game, step)
        _play(twin, step)
        _require_same(twin, _facts(game), problem)


def _check_twin(games: Sequence[Game]) -> None:
    if twin := ruleset_of(games[0]).twin():
        for game in _for_a_while(games):
            _play_beside(start_of(game), game_with(twin), game.steps)


def _check_ending(games: Sequence[Game]) -> None:
    start = start_of(games[0])
    limit = ruleset_of(games[0]).step_limit
    # The games so far show about how long one is, and so how many playouts make up the steps.
    count = min(_MOST_PLAYOUTS, math.ceil(_PLAYOUT_STEPS * len(games) / _STEPS))
    playouts(start, 1)  # Compiling is no part of the check's time.
    results: Counter[str | None] = Counter()
    for seed in _for_a_while(range(math.ceil(count / _PLAYOUTS_A_BATCH))):
        results.update(playouts(start, _PLAYOUTS_A_BATCH, seed))
    endless = results["limit"]
    problem = f"{endless} of {results.total()} random games were still going after {limit} steps"
    _require(not endless, start, f"{problem}. Can a position come round again? {_ENDINGS}")


def _check_undo(games: Sequence[Game]) -> None:
    for game in games:
        history = [_facts(position) for position in _positions(game)]
        undone = game.copy()
        for earlier in reversed(history[:-1]):
            undone.undo()
            _require_same(undone, earlier, "undo does not bring back {}")


def _check_copies(games: Sequence[Game]) -> None:
    for game in _some_positions(games):
        before = _facts(game)
        for other in (game.copy(), pickle.loads(pickle.dumps(game))):
            _require_same(other, before, "a copy differs in {}")
            if other.outcome is None:
                _play(other, other.legal_moves()[0])
            else:
                other.undo()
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
        after = f" after: {' '.join(found.turned)}" if found.steps else ""
        problem = (
            f"turn or mirror the board, {moved[0]} and {moved[-1]}, and the {found.what} differs"
            f"{after}\nIf the rules are meant to favour a direction, give the board owned=True, "
            "or the class symmetric = False"
        )
        raise Breach(problem, ruleset.spec, found.steps)


def _play_from_setup(source: Game, chance: random.Random) -> None:
    """Set up the stones of a position as a new game, and play on from there."""
    stones = source.stones
    twin = ruleset_of(source).twin()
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
    for source in _for_a_while(game for game in _some_positions(games) if game.outcome is None):
        try:
            _play_from_setup(source, chance)
        except Breach as breach:
            then = f", and then: {' '.join(breach.steps)}" if breach.steps else ""
            problem = (
                f"{breach.problem}\nThat is from a setup of the stones that the steps below leave"
                f"{then}\nA setup skips begin, and remembers nothing"
            )
            raise Breach(problem, source.spec, source.steps) from breach


def _check_records(games: Sequence[Game]) -> None:
    for game in _some_positions(games):
        (record,) = parse_records(write_lbr(record_of(game)))
        _require(record.game.steps == game.steps, game, "its record reads back as other steps")


def _check_pictures(games: Sequence[Game]) -> None:
    for game in _some_positions(games):
        scene = scene_of(game)
        ElementTree.fromstring(game._repr_svg_())  # The picture must be well-formed XML.
        # A step is offered by a click on the board, by a button, or by one and then the other.
        clicks = {"", *(target.step for target in scene.targets)}
        buttons = {"", *(action.step for action in scene.actions)}
        offered = {click + button for click in clicks for button in buttons}
        notation = ruleset_of(game).notation
        for step in sorted(set(game.legal_moves()) - offered):
            # A move takes a click at each end.
            ends = {notation.start_of(step), notation.cell_of(step)}
            _require(ends <= offered, game, f"the picture does not offer {step}")


def _check_refusals(games: Sequence[Game]) -> None:
    """A designer's `why_illegal` is run by nothing else until a player makes a mistake."""
    chance = random.Random(0)
    for game in _some_positions(games):
        cells = game.board.cells
        moves = (f"{start}-{chance.choice(cells)}" for start in game.stones)
        steps = {*cells, *ruleset_of(game).notation.words, *moves} - set(game.legal_moves())
        for step in chance.sample(sorted(steps), min(_REFUSALS, len(steps))):
            try:
                game.play(step)
            except IllegalMove:
                continue
            except LinkboardError as error:
                raise Breach(str(error), game.spec, [*game.steps, step]) from error
            raise Breach(f"{step} is played, though it is not legal", game.spec, game.steps)


def _check_looks(games: Sequence[Game]) -> None:
    if found := lookalikes_in(games):
        other = f"those of: {' '.join(found.other.steps)}"
        if not found.other.steps:
            other = "a setup of the same stones"
        when = f"after: {' '.join(found.then)}" if found.then else "at once"
        problem = (
            f"the steps below leave the same picture as {other}\nBut the two play differently, "
            f"{when}\nShow what the rules remember, with marks(self) or note(self)"
        )
        raise Breach(problem, found.one.spec, found.one.steps)


def _check_rules_are_used(games: Sequence[Game]) -> None:
    ruleset = ruleset_of(games[0])
    assert isinstance(ruleset, DesignedRuleset)
    ruleset.definition.lint_strictly()


RUNS = "The rules run"
TWIN = "Compiled and uncompiled rules agree"
LOOKS = "Positions that play differently look different"
USED = "No rule is left out"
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
    "Illegal steps are refused with a reason": _check_refusals,
    LOOKS: _check_looks,
    USED: _check_rules_are_used,
}


def _values_to_try(option: Option) -> list[str | None]:
    """First None, which leaves the option to its default, and then its choices and extremes."""
    others = list(option.choices)
    if option.bounds:
        least, most = option.bounds
        # One more than the least is there because odd and even boards go wrong in different ways.
        others += [str(number) for number in (least, most, least + 1) if number <= most]
    return [None, *(value for value in dict.fromkeys(others) if value != option.default)]


def _differ(one: dict[str, str], other: dict[str, str], *, ignore_swap: bool) -> bool:
    if ignore_swap:
        return {**one, "swap": ""} != {**other, "swap": ""}
    return one != other


def settings_of(spec: str) -> list[str]:
    """The specs to check: the given one, and others that vary the options which it leaves open."""
    listing, given = catalog.read_spec(spec)
    kind = listing.ruleset_type
    chance = random.Random(0)
    open_options = (option for option in listing.info.options if option.name not in given)
    values_by_name = {option.name: _values_to_try(option) for option in open_options}
    # The pie rule is the same in every game, so it gets its own spec only if nothing else varies.
    ignore_swap = len(values_by_name) > 1
    found = [kind.complete(given)]
    for attempt in range(1, _TRIES_AT_SETTINGS + 1):
        options = {}
        for name, values in values_by_name.items():
            # The first attempts go through each option's values in order, so that none is missed.
            value = values[attempt] if attempt < len(values) else chance.choice(values)
            if value:
                options[name] = value
        with contextlib.suppress(BadSpec):  # Some options rule each other out.
            complete = kind.complete(options | given)
            if all(_differ(complete, other, ignore_swap=ignore_swap) for other in found):
                found.append(complete)
    return [kind.spec_with(options) for options in found[:MOST_SETTINGS]]


def check_game(
    specs: Sequence[str], tell: Callable[[int, str], None] = lambda _done, _spec: None
) -> dict[str, Breach | None]:
    """Run every check under each spec. Return the first breach of each check, or None if it passed.

    If the rules cannot even play random games, that is the only breach returned. Before each spec,
    `tell` is given how many are done and which is next.
    """
    breaches: dict[str, Breach | None] = {}

    @contextlib.contextmanager
    def noting_any_breach(name: str, spec: str) -> Iterator[None]:
        try:
            yield
            breaches.setdefault(name, None)
        except Breach as breach:
            breaches[name] = breach
        except LinkboardError as error:
            breaches[name] = Breach(str(error), spec)

    for done, spec in enumerate(specs):
        tell(done, spec)
        with noting_any_breach(RUNS, spec):
            games = _random_games(spec, random.Random(done))
        if breaches[RUNS]:
            return {RUNS: breaches[RUNS]}
        for name, check in CHECKS.items():
            if breaches.get(name):
                continue
            is_designed = isinstance(ruleset_of(games[0]), DesignedRuleset)
            if name in (TWIN, LOOKS, USED) and not is_designed:
                continue
            with noting_any_breach(name, spec):
                check(games)
    return breaches
