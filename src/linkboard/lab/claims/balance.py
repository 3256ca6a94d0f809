"""The authors' questions of balance, answered by self-play. A score is the first player's."""

from collections.abc import Callable
from dataclasses import dataclass

from linkboard.book.advice import BookMove
from linkboard.catalog.andantino import OPENINGS
from linkboard.engine.book_play import book_moves
from linkboard.lab.claims.sampler import Sampler, on_fairness, over_boards, sampled_verdict, scored
from linkboard.lab.claims.solved import T5_S10, result_of
from linkboard.lab.claims.verdict import (
    ANSWERED,
    CONFIRMED,
    PARTLY,
    PASSED_THROUGH,
    UNSETTLED,
    Finding,
    played,
    verdict_on,
)
from linkboard.lab.statistics import Estimate
from linkboard.lab.tally import FAIR_HIGH, FAIR_LOW, is_fair, is_unfair

_PUBLISHED_SHARE = 0.925
_ABOUT_FAIR_LOW = 0.4
_ABOUT_FAIR_HIGH = 0.6
_MIRADOR = "mirador:swap=off"
_FAIREST_MOVES = 5
_BOARDS = 8
"""How many random boards stand for all of them."""
_BOARD_DIVISOR = 4
"""Each of those boards gets the usual number of games divided by this."""
_TUNED = (
    "strands:layout=775577/7333337/53322335/532222235/7322112237/73321112337"
    "/7322112237/532222235/53322335/7333337/775577"
)


def andantino_first_player(sampler: Sampler) -> Finding:
    """The share depends on who plays, and the source does not say, so no sample can confirm it."""
    tallies = {"Random": sampler.tally("andantino", player="random")}
    for level in (1, 2, 3, 4):
        tallies[f"Level {level}"] = sampler.tally("andantino", player=f"level={level}")
    tallies["Level 5"] = sampler.tally("andantino", player="level=5", divisor=4)
    evidence = [f"{player}: {scored(tally)}" for player, tally in tallies.items()]
    scores = [tally.score for tally in tallies.values()]
    are_below = [score.high < _PUBLISHED_SHARE for score in scores]
    are_above = [score.low > _PUBLISHED_SHARE for score in scores]
    if any(are_below) and any(are_above):
        verdict = PASSED_THROUGH
        evidence.append(
            "The share rises with strength, and passes through 92.5% without settling there"
        )
    else:
        verdict = sampled_verdict(is_shown=False, opposite_is_shown=all(are_below))
    return Finding("The first player wins 92.5% of games of Andantino.", verdict, evidence)


def andantino_fair_openings(sampler: Sampler) -> Finding:
    """Perfect play would decide each opening, so one can be fair only between imperfect players."""
    tallies = {name: sampler.tally(f"andantino:opening={name}") for name in OPENINGS}
    return Finding(
        "How even are the fair openings of Andantino?",
        ANSWERED,
        [f"Opening {name}: {scored(tally)}" for name, tally in tallies.items()],
    )


def _book_after(*steps: str) -> dict[str, BookMove]:
    """The steps in Mirador's book, from the best."""
    return {move.step: move for move in book_moves(played(_MIRADOR, list(steps)))}


def _booked(move: BookMove) -> str:
    return f"{move.value:.0%} ({move.low:.0%}–{move.high:.0%}) in the book"


def mirador_openings(sampler: Sampler) -> Finding:
    """Each opening is played on with no swap. The verdict rests on the games alone."""
    book = _book_after()
    tallies = {move: sampler.tally(_MIRADOR, move) for move in ("e5", "d4", "e4")}
    e5, d4, e4 = (tally.score for tally in tallies.values())
    verdicts = {
        "e5": sampled_verdict(is_shown=e5.low > FAIR_HIGH, opposite_is_shown=e5.high < FAIR_HIGH),
        "d4": sampled_verdict(is_shown=d4.high < FAIR_LOW, opposite_is_shown=d4.low > FAIR_LOW),
        "e4": sampled_verdict(
            is_shown=e4.low >= _ABOUT_FAIR_LOW and e4.high <= _ABOUT_FAIR_HIGH,
            opposite_is_shown=e4.high < _ABOUT_FAIR_LOW or e4.low > _ABOUT_FAIR_HIGH,
        ),
    }
    different = set(verdicts.values())
    if len(different) == 1:
        (verdict,) = different
    elif CONFIRMED in different:
        verdict = PARTLY
    else:
        verdict = UNSETTLED
    return Finding(
        "As Mirador's first move E5 is too strong, D4 too weak, and E4 about fair.",
        verdict,
        [
            f"{move}: {_booked(book[move])}, and {scored(tally)}: {verdicts[move]}"
            for move, tally in tallies.items()
        ],
    )


def mirador_fair_openings(sampler: Sampler) -> Finding:
    """The book's fairest first moves, each played on with no swap."""
    distinct = [move for move in _book_after().values() if move.image_of is None]
    fairest = sorted(distinct, key=lambda move: abs(move.value - 0.5))[:_FAIREST_MOVES]
    evidence = [
        f"{move.step}: {_booked(move)}, and {scored(sampler.tally(_MIRADOR, move.step))}"
        for move in fairest
    ]
    return Finding("Which of Mirador's first moves are fair?", ANSWERED, evidence)


def mirador_t5(sampler: Sampler) -> Finding:
    """Set the annotated game's reply to E4 beside the best other one that the book knows."""
    replies = _book_after("e4")
    rival = next(step for step in replies if step != "t5")
    evidence = [
        f"e4 {step}: Blue has {_booked(replies[step])}, and Green scores "
        f"{scored(sampler.tally(_MIRADOR, f'e4 {step}'))}"
        for step in ("t5", rival)
    ]
    return Finding("How good is T5 as the reply to E4?", ANSWERED, evidence)


def mirador_t5_s10(sampler: Sampler) -> Finding:
    """Green's second move is spent on the left, so that nothing guards the top."""
    tally = sampler.tally(T5_S10.spec, T5_S10.moves)
    (check,) = T5_S10.check()
    return Finding(
        "T5 and S10, with nothing defending toward the top, may already be winning.",
        verdict_on(check.proof.winner == 1),
        [
            f"After {T5_S10.moves}, Green is to move and scores {scored(tally)}",
            f"With perfect play {result_of(check)}.",
            *T5_S10.account([check]),
        ],
        check.proof.start,
    )


def _distances_from_even(score: Estimate) -> tuple[float, float]:
    """How far each end of the interval lies from 50%."""
    return abs(score.low - 0.5), abs(score.high - 0.5)


def _is_shown_fairer(score: Estimate, other: Estimate) -> bool:
    """Whether all of one interval is nearer to 50% than any of the other."""
    if other.includes(0.5):
        return False
    return max(_distances_from_even(score)) < min(_distances_from_even(other))


def torus_bias(sampler: Sampler) -> Finding:
    """On a torus all cells are alike, so any difference between them is the westerly rule's."""
    west = sampler.tally("torus")
    chicken = sampler.tally("torus:rules=chicken")
    evidence = [
        f"Westerly rules: {scored(west)}; drawn {west.ending('draw').percent()}",
        f"The westerly rule decides {west.ending('west').percent()} of those games",
    ]
    for cell, place in (("e1", "at the west edge"), ("e4", "in the middle"), ("e7", "in the east")):
        opened = sampler.tally("torus", cell, divisor=2)
        evidence.append(f"Opening on {cell}, {place}: {scored(opened)}")
    evidence.append(f"Chicken rules: {scored(chicken)}; drawn {chicken.ending('draw').percent()}")
    if _is_shown_fairer(chicken.score, west.score):
        conclusion = "Chicken is fairer"
    else:
        conclusion = "Chicken is not shown to be fairer"
    if chicken.score.includes(0.5):
        conclusion += ", and its interval holds 50%"
    return Finding(
        "How large are the torus game's biases, how often is it drawn, and is chicken fairer?",
        ANSWERED,
        [*evidence, conclusion],
    )


def torus_decisive(sampler: Sampler) -> Finding:
    """Our own variant is held to the same test of fairness as anybody's game."""
    plain = sampler.tally("torus:rules=decisive")
    with_pie = sampler.tally("torus:rules=decisive,swap=on")
    evidence = [
        f"Without the pie rule: {scored(plain)}; drawn {plain.ending('draw').percent()}",
        f"With it: {scored(with_pie)}",
    ]
    claim = "Our decisive rules for the torus game are fair."
    return Finding(claim, on_fairness(plain.score), evidence)


def strands_layout(sampler: Sampler) -> Finding:
    """Compare Bentley's layout with the one that `linkboard tune strands` picks."""
    bentley = sampler.tally("strands")
    tuned = sampler.tally(_TUNED)
    evidence = []
    for name, tally in (("Bentley's layout", bentley), ("The tuned layout", tuned)):
        uses = (f"{number}: {use.percent()}" for number, use in tally.early_numbers.items())
        evidence.append(f"{name}: {scored(tally)}")
        evidence.append(f"  Picked in the first half: {', '.join(uses)}")
    claim = "Nick Bentley's layout of Strands is balanced."
    return Finding(claim, on_fairness(bentley.score), evidence, tuned.start)


def strands_random(sampler: Sampler) -> Finding:
    """We take "severely" to mean that the mean score is outside 45–55%."""
    specs = (f"strands:seed={seed}" for seed in range(_BOARDS))
    mean, words = over_boards(sampler.tally(spec, divisor=_BOARD_DIVISOR) for spec in specs)
    return Finding(
        "A random layout would severely affect the balance of Strands.",
        sampled_verdict(is_shown=is_unfair(mean), opposite_is_shown=is_fair(mean)),
        [f"Bentley's numbers shuffled: {words}"],
    )


def _tangle_by_pie_rule(sampler: Sampler, mode: str) -> list[str]:
    """Play the same boards with the pie rule and without."""
    evidence = []
    for swap in ("off", "on"):
        specs = (f"tangle:seed={seed},mode={mode},swap={swap}" for seed in range(_BOARDS))
        _, words = over_boards(sampler.tally(spec, divisor=_BOARD_DIVISOR) for spec in specs)
        evidence.append(f"Pie rule {swap}: {words}")
    return evidence


def tangle_boards(sampler: Sampler) -> Finding:
    """The numbered mode, which is the default."""
    question = "Are Tangle's boards fair, with the pie rule and without?"
    return Finding(question, ANSWERED, _tangle_by_pie_rule(sampler, "numbers"))


def tangle_patterns(sampler: Sampler) -> Finding:
    """The mode that Christian Freeling prefers, on the same boards as the numbered one."""
    question = "Is Tangle's pattern mode fair, with the pie rule and without?"
    return Finding(question, ANSWERED, _tangle_by_pie_rule(sampler, "patterns"))


@dataclass(frozen=True)
class Question:
    """A check that plays games."""

    answer: Callable[[Sampler], Finding]
    samples: float
    """About how many times the usual number of games it plays, for the progress bar."""


QUESTIONS = {
    "andantino-first-player": Question(andantino_first_player, samples=5.25),
    "andantino-fair-openings": Question(andantino_fair_openings, samples=len(OPENINGS)),
    "mirador-openings": Question(mirador_openings, samples=3),
    "mirador-fair-openings": Question(mirador_fair_openings, samples=_FAIREST_MOVES),
    "mirador-e4-t5": Question(mirador_t5, samples=2),
    "mirador-t5-s10": Question(mirador_t5_s10, samples=1),
    "torus-bias": Question(torus_bias, samples=3.5),
    "torus-decisive": Question(torus_decisive, samples=2),
    "strands-layout": Question(strands_layout, samples=2),
    "strands-random": Question(strands_random, samples=_BOARDS / _BOARD_DIVISOR),
    "tangle-boards": Question(tangle_boards, samples=2 * _BOARDS / _BOARD_DIVISOR),
    "tangle-patterns": Question(tangle_patterns, samples=2 * _BOARDS / _BOARD_DIVISOR),
}
