"""The site's three games in Linkboard's terms, and the bot's move in each."""

import functools
import itertools
import random
from typing import Any, NamedTuple

import linkboard as lb
from linkboard.abstract_play.site import SiteGame

VARIANTS = {
    "hex": ("size-11", "size-14", "size-15", "size-17", "size-19"),
    "mirador": (),
    "strands": (
        "size-5-fixed",
        "size-6-fixed",
        "size-6-fixed-lownumbers",
        "size-6-random",
        "size-7-fixed",
    ),
}
"""Each game's boards besides its default one."""
_DEFAULT_HEX = "size-13"

_OFFER_NODES = 20_000
_NEARLY_AS_FAIR = 0.02
_NODES_FOR_A_PLACEMENT = 20


class Choice(NamedTuple):
    """A move in the site's notation, and the reason for it."""

    move: str
    why: str


def _chosen(variants: list[str]) -> list[str]:
    """An empty variant stands for the default, and so does one that starts with `#`."""
    return [variant for variant in variants if variant and not variant.startswith("#")]


def can_play(name: str, variants: list[str]) -> bool:
    """Whether the bot knows this game on this board."""
    chosen = _chosen(variants)
    return name in VARIANTS and len(chosen) <= 1 and set(chosen) <= set(VARIANTS[name])


def _after(game: lb.Game, step: str) -> lb.Game:
    later = game.copy()
    later.play(step)
    return later


@functools.cache
def _fair_offers(spec: str) -> list[str]:
    """First moves for the pie rule. A weak player would miss the fair ones, so none is asked."""
    found = lb.analyze(lb.Game(spec), nodes=_OFFER_NODES)
    return [line.steps[0] for line in found.lines if line.value >= found.value - _NEARLY_AS_FAIR]


def _offer(cells: list[str]) -> Choice:
    return Choice(random.choice(cells), "as fair as it can find, since they may swap")


# Hex. The site's bots cannot swap, so here and in Mirador every later move has `swap=off`.


def _hex_move(site_game: SiteGame, player: lb.Bot) -> Choice:
    (variant,) = _chosen(site_game.state.variants) or [_DEFAULT_HEX]
    size = variant.removeprefix("size-")
    if not site_game.moves:
        offers = _fair_offers(f"hex:size={size},swap=on")
        # On large boards the engine takes its own two edges for even. Where Hex is solved, nearly
        # every opening there loses.
        off_its_edges = [cell for cell in offers if cell[1:] not in ("1", size)]
        return _offer(off_its_edges or offers)
    game = lb.Game(f"hex:size={size},swap=off")
    for move in site_game.moves:
        game.play(move)
    return Choice(player.choose(game), "the engine's choice")


# Strands.


def _row_and_place(cell: str) -> tuple[str, int]:
    """The site's order of cells, in which `g9` comes before `g10`."""
    return cell[0], int(cell[1:])


def _layout_rows(site_game: SiteGame) -> list[str]:
    """The numbers by rows from the top. Row `a` is the bottom one."""
    numbers = dict(site_game.state.setup.value)
    cells = sorted(numbers, key=_row_and_place)
    rows = itertools.groupby(cells, key=lambda cell: cell[0])
    from_bottom = ["".join(str(numbers[cell]) for cell in row) for _letter, row in rows]
    return from_bottom[::-1]


def _strands_move(site_game: SiteGame, player: lb.Bot) -> Choice:
    board = f"strands:layout={'/'.join(_layout_rows(site_game))}"
    # The site lets a short turn pass, but its rules ask for full ones. So the history is read by
    # the looser rule, and the bot plays on from the same stones by the stricter.
    history = lb.Game(f"{board},cover=up-to")
    for move in site_game.moves:
        history.play_turn(move)
    game = lb.Game(f"{board},cover=exact")
    if history.stones:
        setup = {
            color: [cell for cell, owner in history.stones.items() if owner == color]
            for color in history.colors
        }
        game = lb.Game(game.spec, setup=setup, to_move=history.to_move)
    while game.to_move == history.to_move:
        game.play(player.choose(game))
    return Choice(",".join(sorted(game.steps, key=_row_and_place)), "the engine's choice")


# Mirador. On the site a declaration takes a turn of its own, and a challenge cannot be empty.


def _placements(game: lb.Game) -> list[str]:
    cells = set(game.board.cells)
    return [step for step in game.legal_moves() if step in cells]


def _wins_by(game: lb.Game, declaration: str) -> bool:
    """In a challenge `solve` is the exact referee, and answers for the challenger."""
    return lb.solve(_after(game, declaration)).status == "loss"


def _lets_them_declare(game: lb.Game, cell: str) -> bool:
    """A mirador of one's own may close the last places from which their chain could be cut."""
    return _wins_by(_after(game, cell), "declare")


def _worth_of(game: lb.Game, cell: str) -> float:
    """The mover's score after a placement, by the site's rule."""
    if _lets_them_declare(game, cell):
        return 0.0
    if _wins_by(game, f"{cell}+declare"):
        return 1.0
    return 1.0 - lb.analyze(_after(game, cell), nodes=_NODES_FOR_A_PLACEMENT, book=False).value


def _challenge(game: lb.Game) -> Choice:
    found = lb.solve(game)
    why = "their chain breaks" if found.status == "win" else "no challenge breaks their chain"
    refutation = [step for step in found.line if step != "end"]
    cells = refutation or _placements(game)[:1]
    return Choice("-".join(cells), why) if cells else Choice("resign", "it has nowhere to place")


def _mirador_move(site_game: SiteGame, player: lb.Bot) -> Choice:
    if not site_game.moves:
        return _offer(_fair_offers("mirador:swap=on"))
    game = lb.Game("mirador:swap=off")
    for move in site_game.moves:
        game.play(move)
    if game.phase == "challenge":
        return _challenge(game)
    if _wins_by(game, "declare"):
        return Choice("declare", "no challenge can break its chain")
    placements = _placements(game)
    if not placements:
        return Choice("resign", "it has nowhere to place, and no sound chain")

    # A chain that is sound now stays so, whatever they place. But they may declare first.
    cell = player.choose(game).removesuffix("+declare")
    if cell in placements and not _lets_them_declare(game, cell):
        return Choice(cell, "the engine's choice")
    # The engine's cell stays first among equals, for when every placement loses.
    placements.sort(key=lambda other: other != cell)
    best = max(placements, key=lambda other: _worth_of(game, other))
    return Choice(best, "the best placement, given that a declaration must wait a turn")


_MOVERS = {"hex": _hex_move, "mirador": _mirador_move, "strands": _strands_move}


def choose_move(site_game: SiteGame, player: lb.Bot) -> Choice:
    """A whole turn for whoever is to move."""
    state = site_game.state
    if not can_play(state.name, state.variants):
        raise lb.LinkboardError(f"it does not play {state.name!r} {state.variants!r}")
    return _MOVERS[state.name](site_game, player)


def report_of(site_game: SiteGame) -> dict[str, Any]:
    """A finished game in the form in which the site offers downloads, which `read_record` reads."""
    state = site_game.state
    header = {
        "game": {"name": state.name, "variants": _chosen(state.variants)},
        "site": {"name": "Abstract Play"},
        "date-start": site_game.started and site_game.started.isoformat(),
        "players": [
            {"name": player.name, "result": int(seat in state.winner)}
            for seat, player in enumerate(site_game.players, 1)
        ],
        "pied": site_game.swapped,
        "startingPosition": "\n".join(_layout_rows(site_game)),
    }
    return {"header": header, "moves": [[move] for move in site_game.moves]}
