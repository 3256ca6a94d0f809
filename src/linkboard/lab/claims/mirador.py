"""Paul van Wamelen's notes on Mirador, in Abstract Games magazine."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from linkboard.boards.geometry import COLUMNS
from linkboard.catalog.mirador.census import Miradors, images, sound_sets
from linkboard.catalog.mirador.names import DECLARING
from linkboard.catalog.mirador.public import survey
from linkboard.catalog.mirador.survey import SIDE_NAMES, name_of
from linkboard.core.graphs import shortest_path
from linkboard.engine.engine import Engine
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.game.navigation import game_after
from linkboard.lab.claims.verdict import REFUTED, UNSETTLED, Finding, played, verdict_on
from linkboard.search.budget import budget_of
from linkboard.solver.result import Proof
from linkboard.solver.stored import exact_proof

_MOVES = "e4 t5 v22 s22 s17 v17 x20 u12 u25 z16 z22 p16 o21 j15 f16 c16 m15 k19"
ANNOTATED = _MOVES.split()
_NODES_A_STEP = 20_000


def _top_row(miradors: Miradors) -> int:
    return max(y for _, y in miradors)


def _lowered(miradors: Miradors) -> Miradors:
    """The same shape, moved down to the bottom row."""
    bottom_row = min(y for _, y in miradors)
    return tuple((x, y - bottom_row) for x, y in miradors)


def _sound_shapes(size: int) -> tuple[int, list[Miradors]]:
    """How many sets of four are sound, and their shapes, each lying across the bottom."""
    found = sound_sets(states_of(Game(f"mirador:size={size}")), 4)
    shapes = set()
    for miradors in found:
        lowered = [_lowered(image) for image in images(miradors, size)]
        shapes.add(min(lowered, key=lambda image: (_top_row(image), image)))
    return len(found), sorted(shapes)


def _spacings(shapes: list[Miradors]) -> dict[str, list[str]]:
    """For each set of columns that the shapes use, the offsets of their rows."""
    rows = defaultdict(list)
    for shape in shapes:
        columns = " ".join(COLUMNS[x] for x, _ in shape)
        rows[columns].append("".join(str(y) for _, y in shape))
    return rows


def four_move_connection() -> Finding:
    """An exhaustive search; `census` says how."""
    evidence = []
    shapes = {}
    for size in (26, 27, 28):
        count, shapes[size] = _sound_shapes(size)
        evidence.append(
            f"Size {size}: {count:,} sound sets of four, in {len(shapes[size])} shapes"
            " up to symmetry."
        )
        for columns, rows in _spacings(shapes[size]).items():
            evidence.append(f"  Columns {columns}, with row offsets {' or '.join(rows)}")
    example = [name_of((x, y + 12)) for shape in shapes[27][:1] for x, y in shape]
    spacings = {size: len(_spacings(found)) for size, found in shapes.items()}
    return Finding(
        "Four miradors make a sound connection at just one spacing on size 27, at more on 26, "
        "and at none on 28.",
        verdict_on(spacings[27] == 1, spacings[26] > 1, spacings[28] == 0),
        evidence,
        Game("mirador", setup={"green": example}, to_move="blue"),
    )


def _after(moves: int, *more: str) -> Game:
    return played("mirador", [*ANNOTATED[:moves], *more])


def _path(game: Game, cell: str, side: str) -> list[tuple[str, ...]] | None:
    """The cutters of each link on a path from a mirador to a side, if there is a path."""
    near: defaultdict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    links = survey(game)[game.stones[cell]].links
    for link in sorted(links, key=lambda link: -len(link.cutters)):
        for one, other in (link.ends, link.ends[::-1]):
            if one not in SIDE_NAMES:
                near[one][other] = link.cutters
    path = shortest_path([cell], [side], near.__getitem__)
    return [near[one][other] for one, other in itertools.pairwise(path)] or None


def _can_be_cut(game: Game, cell: str, side: str) -> bool:
    """Whether some run of enemy placements parts a mirador from a side."""
    path = _path(game, cell, side)
    if path is None:
        return True
    (enemy,) = set(game.colors) - {game.stones[cell]}
    for cutter in itertools.chain(*path):
        stones = game.stones | {cutter: enemy}
        setup = {own: [at for at in stones if stones[at] == own] for own in game.colors}
        if _can_be_cut(Game(game.spec, setup=setup), cell, side):
            return True
    return False


def _holds(game: Game, place: str) -> bool:
    """Whether the mover can place there and declare soundly."""
    if place not in game.legal_moves():
        return False
    game = game.copy()
    game.play(place + DECLARING)
    declarer = 1 - (game.player_to_move or 0)
    return exact_proof(game) == Proof(declarer, ["end"])


def _sees(game: Game, cell: str, side: str) -> list[tuple[str, ...]]:
    """The cutters of each line from a mirador straight to a side."""
    links = survey(game)[game.stones[cell]].links
    return [link.cutters for link in links if set(link.ends) == {cell, side}]


def _remarks() -> Iterator[tuple[str, bool]]:
    def secure(moves: int, cell: str, side: str) -> bool:
        return not _can_be_cut(_after(moves), cell, side)

    yield "7. x20 and v22 are secure to the top", secure(7, "x20", "top")
    yield "7. and to the right", secure(7, "x20", "right")
    yield "8. u12 is not yet secure to the bottom", not secure(8, "u12", "bottom")
    blocked = _sees(_after(8), "u12", "top") and not _sees(_after(9), "u12", "top")
    yield "9. u25 blocks u12's view of the top", bool(blocked)
    yield "12. p16 is secure to the right", secure(12, "p16", "right")
    yield "13. q19 is Green's reserve", "q19" in survey(_after(13))["green"].reserves
    yield "13. o21 is connected to the right", _path(_after(13), "o21", "right") is not None
    for reply in ("m15", "m16"):
        yield f"14. e16 wins against {reply}", _holds(_after(14, reply), "e16")
    yield (
        "14. after m16, j15's view of the right is safe",
        () in _sees(_after(14, "m16"), "j15", "right"),
    )
    yield "17. m15 parts j15 from the right", _path(_after(17), "j15", "right") is None
    yield "18. n18 is Blue's reserve", "n18" in survey(_after(18))["blue"].reserves
    end = _after(18)
    replies = [step for step in end.legal_moves() if ruleset_of(end).notation.cell_of(step) == step]
    wins = all(_holds(_after(18, reply), "n18") for reply in replies)
    yield f"18. n18 wins after each of Green's {len(replies)} placements", wins


def annotated_game() -> Finding:
    """The remarks that are exact enough for the referee to judge."""
    remarks = dict(_remarks())
    legal = "legal" if "o16" in _after(15).legal_moves() else "illegal"
    return Finding(
        "The tactical remarks on the game between fritzd and pim are right.",
        verdict_on(*remarks.values()),
        [
            *(f"Move {remark}: {'true' if held else 'false'}." for remark, held in remarks.items()),
            f"Move 16 is printed as o16, which is {legal}. We read it as c16.",
        ],
        _after(18, "a1", "n18+declare", "end"),
    )


def _is_lost(game: Game, engine: Engine) -> bool:
    """Whether every placement loses. The engine only suggests steps; the referee judges them."""
    if exact_proof(game):
        return False
    for reply in (step for step in game.legal_moves() if not step.endswith("declare")):
        game.play(reply)
        if exact_proof(game) is None:
            found = engine.think(game, budget_of(None, _NODES_A_STEP))
            is_won = found.proven and found.value == 1
            if not (is_won and _is_lost(game_after(game, [found.best]), engine)):
                return False
        game.undo()
    return True


def turn_14() -> Finding:
    """The notes have Blue finishing the game off from move 14, with no chance for Green."""
    engine = Engine(ruleset_of(_after(0)), brief=True)
    blue_wins = _is_lost(_after(13, "e16"), engine)
    green_wins = _is_lost(_after(14, "e18"), engine)

    def evidence(moves: int, step: str, is_shown: bool) -> str:
        shown = "true" if is_shown else "not shown"
        return f"After move {moves}, {step} wins against every defence: {shown}."

    return Finding(
        "In the game between fritzd and pim, Blue's move 14 finishes Green off.",
        REFUTED if green_wins else UNSETTLED,
        [evidence(13, "Blue's e16", blue_wins), evidence(14, "Green's e18", green_wins)],
        _after(14, "e18"),
    )
