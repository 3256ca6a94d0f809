"""Declaring and challenging as a player meets them: the buttons, and what is said of them."""

from collections.abc import Mapping

from linkboard.catalog.mirador.names import DECLARING
from linkboard.catalog.mirador.survey import SIDE_NAMES, Link, Survey
from linkboard.catalog.ruleset import spoken_list
from linkboard.core.scene import Action, Scene
from linkboard.core.view import View


def _other(color: str | None) -> str:
    return "green" if color == "blue" else "blue"


def declarer_in(view: View) -> str | None:
    """The colour that has declared, if one has."""
    if view.phase == "challenge":
        return _other(view.to_move)
    if view.outcome is None or view.winner is None:
        return None
    return view.winner if view.outcome.reason == "connection" else _other(view.winner)


def chain_of(survey: Survey) -> list[Link]:
    """The links of a colour's best chain between opposite sides; none if it has no chain."""
    return [link for link in survey.links if link.in_best_chain]


def _describe_cuts(cuts: Mapping[Link, str], standing: Survey) -> str:
    """Such as `m14 cut j14 from q14.` Two ends are parted only once all their lines are cut."""
    cutters: dict[tuple[str, str], list[str]] = {}
    for link, cell in reversed(list(cuts.items())):
        cutters.setdefault(link.ends, []).append(cell)
    still_linked = {link.ends for link in standing.links}
    harms: dict[str, list[str]] = {}
    for ends, cells in cutters.items():
        mirador, other = sorted(ends, key=SIDE_NAMES.__contains__)
        other = f"the {other}" if other in SIDE_NAMES else other
        if ends in still_linked:
            harm = f"one of two lines from {mirador} to {other}"
        else:
            harm = f"{mirador} from {other}"
        harms.setdefault(spoken_list(list(dict.fromkeys(cells))), []).append(harm)
    clauses = (f"{cells} cut {spoken_list(done)}" for cells, done in harms.items())
    return "; ".join(clauses) + "." if cuts else ""


def _actions(surveys: Mapping[str, Survey], view: View) -> list[Action]:
    """A question says what is at stake. It never says whether the chain would hold."""
    other, in_play = _other(view.to_move), view.phase == "play"
    warning = (
        f"Declaring ends the game. {other.title()} then builds as many miradors as they like. "
        "If a chain of yours still stands, you win. If not, you lose."
    )
    must_pass = "pass" in view.legal
    has_chain = in_play and bool(chain_of(surveys[view.to_move or ""]))
    concedes = view.phase == "challenge" and bool(chain_of(surveys[other]))
    concession = f"{other.title()}'s chain still stands. If you end the challenge now, you lose."
    return [
        Action("pass", "Pass", True)
        if must_pass
        else Action(DECLARING, "Place and declare", in_play, warning),
        Action("declare", "Declare now", has_chain, warning),
        Action("end", "End the challenge", view.phase == "challenge", concession * concedes),
    ]


def add_controls(
    scene: Scene, surveys: Mapping[str, Survey], cuts: Mapping[Link, str], view: View
) -> None:
    """Add the buttons, what anyone should know of a challenge, and what the challenger should."""
    scene.actions += _actions(surveys, view)
    declarer = declarer_in(view)
    if declarer is None:
        return
    scene.note = _describe_cuts(cuts, surveys[declarer])
    if view.phase == "challenge":
        scene.note = f"{declarer.title()} has declared. {scene.note}".strip()
        scene.prompt = (
            "A chain still stands. Place as many miradors as you like to cut it."
            if chain_of(surveys[declarer])
            else "No chain stands: end the challenge to win."
        )
