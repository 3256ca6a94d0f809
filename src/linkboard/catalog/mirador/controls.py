"""Declaring and challenging as a player meets them: the buttons, and what is said of them."""

from collections import defaultdict
from collections.abc import Mapping

from linkboard.catalog.mirador.names import DECLARING
from linkboard.catalog.mirador.survey import SIDE_NAMES, Link, Survey
from linkboard.catalog.wording import spoken_list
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
    """The links of a colour's best chain between opposite sides, or none if it has no chain."""
    return [link for link in survey.links if link.in_best_chain]


def _describe_harm(ends: tuple[str, str], *, is_still_linked: bool) -> str:
    """What was cut between two ends, to follow the word "cut". At most one end is a side."""
    mirador, other = ends
    if mirador in SIDE_NAMES:
        mirador, other = other, mirador
    if other in SIDE_NAMES:
        other = f"the {other}"
    if is_still_linked:
        return f"one of two lines from {mirador} to {other}"
    return f"{mirador} from {other}"


def _describe_cuts(cuts: Mapping[Link, str], standing: Survey) -> str:
    """Such as `m14 cut j14 from q14.` Two ends are parted only once all their lines are cut.

    `cuts` has the latest placement first, and the sentence tells them in the order of play.
    """
    if not cuts:
        return ""
    cutters_by_ends = defaultdict[tuple[str, str], list[str]](list)
    for link, cell in reversed(list(cuts.items())):
        if cell not in cutters_by_ends[link.ends]:
            cutters_by_ends[link.ends].append(cell)
    still_linked = {link.ends for link in standing.links}
    harms_by_cutters = defaultdict[str, list[str]](list)
    for ends, cells in cutters_by_ends.items():
        harm = _describe_harm(ends, is_still_linked=ends in still_linked)
        harms_by_cutters[spoken_list(cells)].append(harm)
    clauses = [f"{cells} cut {spoken_list(harms)}" for cells, harms in harms_by_cutters.items()]
    return "; ".join(clauses) + "."


def _actions(surveys: Mapping[str, Survey], view: View) -> list[Action]:
    """The three buttons. A question says what is at stake, but never whether a chain would hold."""
    other = _other(view.to_move)
    in_play = view.phase == "play"
    in_challenge = view.phase == "challenge"
    warning = (
        f"Declaring ends the game. {other.title()} then builds as many miradors as they like. "
        "If a chain of yours still stands, you win. If not, you lose."
    )
    if "pass" in view.legal:
        first = Action("pass", "Pass", offered=True)
    else:
        first = Action(DECLARING, "Place and declare", offered=in_play, question=warning)

    has_chain = in_play and bool(chain_of(surveys[view.to_move or ""]))
    declare = Action("declare", "Declare now", offered=has_chain, question=warning)

    question = ""
    if in_challenge and chain_of(surveys[other]):
        question = f"{other.title()}'s chain still stands. If you end the challenge now, you lose."
    end = Action("end", "End the challenge", offered=in_challenge, question=question)
    return [first, declare, end]


def add_controls(
    scene: Scene, surveys: Mapping[str, Survey], cuts: Mapping[Link, str], view: View
) -> None:
    """Add the buttons, a note on any challenge, and a prompt for the challenger."""
    scene.actions += _actions(surveys, view)
    declarer = declarer_in(view)
    if declarer is None:
        return
    scene.note = _describe_cuts(cuts, surveys[declarer])
    if view.phase != "challenge":
        return
    scene.note = f"{declarer.title()} has declared. {scene.note}".strip()
    if chain_of(surveys[declarer]):
        scene.prompt = "A chain still stands. Place as many miradors as you like to cut it."
    else:
        scene.prompt = "No chain stands: end the challenge to win."
