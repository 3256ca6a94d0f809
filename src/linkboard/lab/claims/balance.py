"""The authors' questions of balance, answered by self-play. A score is the first player's."""

from collections.abc import Callable
from dataclasses import dataclass

from linkboard.catalog.andantino import OPENINGS
from linkboard.lab.claims.sampler import Sampler, holds, on_fairness, over_boards, scored
from linkboard.lab.claims.solved import T5_S10, result_of
from linkboard.lab.claims.verdict import (
    ANSWERED,
    CONFIRMED,
    PARTLY,
    PASSED_THROUGH,
    UNSETTLED,
    Finding,
    verdict_on,
)
from linkboard.lab.tally import FAIR

_PUBLISHED_SHARE = 0.925
_ABOUT_FAIR = (0.4, 0.6)
_BOARDS, _BOARD_PART = 8, 4
_TUNED = (
    "strands:layout=775577/7333337/53322335/532222235/7322112237/73321112337"
    "/7322112237/532222235/53322335/7333337/775577"
)


def andantino_first_player(sampler: Sampler) -> Finding:
    """The share depends on who plays, and the source does not say, so no sample can confirm it."""
    tallies = [
        sampler.tally("andantino", player="random"),
        *(sampler.tally("andantino", player=f"level={level}") for level in range(1, 5)),
        sampler.tally("andantino", player="level=5", part=4),
    ]
    scores = [tally.score for tally in tallies]
    is_passed = min(s.high for s in scores) < _PUBLISHED_SHARE < max(s.low for s in scores)
    remark = "The share rises with strength, and passes through 92.5% without settling there"
    return Finding(
        "The first player wins 92.5% of games of Andantino.",
        PASSED_THROUGH
        if is_passed
        else holds(False, max(s.high for s in scores) < _PUBLISHED_SHARE),
        [
            *(f"{f'Level {n}' if n else 'Random'}: {scored(t)}" for n, t in enumerate(tallies)),
            *[remark] * is_passed,
        ],
    )


def andantino_fair_openings(sampler: Sampler) -> Finding:
    """Perfect play would decide each, so they can only be fair between players who fall short."""
    tallies = {name: sampler.tally(f"andantino:opening={name}") for name in OPENINGS}
    return Finding(
        "How even are the fair openings of Andantino?",
        ANSWERED,
        [f"Opening {name}: {scored(tally)}" for name, tally in tallies.items()],
    )


def mirador_openings(sampler: Sampler) -> Finding:
    """Each opening is played on with no swap."""
    tallies = {move: sampler.tally("mirador:swap=off", move) for move in ("e5", "d4", "e4")}
    e5, d4, e4 = (tally.score for tally in tallies.values())
    low, high = _ABOUT_FAIR
    parts = [
        holds(e5.low > FAIR[1], e5.high < FAIR[1]),
        holds(d4.high < FAIR[0], d4.low > FAIR[0]),
        holds(low <= e4.low and e4.high <= high, e4.high < low or e4.low > high),
    ]
    return Finding(
        "As Mirador's first move E5 is too strong, D4 too weak, and E4 about fair.",
        parts[0] if len(set(parts)) == 1 else PARTLY if CONFIRMED in parts else UNSETTLED,
        [
            f"{move}: {scored(t)}: {part}"
            for (move, t), part in zip(tallies.items(), parts, strict=True)
        ],
    )


def mirador_t5_s10(sampler: Sampler) -> Finding:
    """Green's second move is spent on the left, so that nothing guards the top."""
    tally, (check,) = sampler.tally(T5_S10.spec, T5_S10.moves), T5_S10.check()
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


def torus_bias(sampler: Sampler) -> Finding:
    """On a torus all cells are alike but for the westerly rule, so any difference is its doing."""
    west, chicken = sampler.tally("torus"), sampler.tally("torus:rules=chicken")
    places = {"at the west edge": "e1", "in the middle": "e4", "in the east": "e7"}
    firsts = {f"{cell}, {at}": sampler.tally("torus", cell, part=2) for at, cell in places.items()}
    gaps = [sorted(abs(x - 0.5) for x in (t.score.low, t.score.high)) for t in (west, chicken)]
    is_even = chicken.score.low <= 0.5 <= chicken.score.high
    shown = not west.score.low <= 0.5 <= west.score.high and gaps[1][1] < gaps[0][0]
    return Finding(
        "How large are the torus game's biases, how often is it drawn, and is chicken fairer?",
        ANSWERED,
        [
            f"Westerly rules: {scored(west)}; drawn {west.ending('draw').percent()}",
            f"The westerly rule decides {west.ending('west').percent()} of those games",
            *(f"Opening on {where}: {scored(tally)}" for where, tally in firsts.items()),
            f"Chicken rules: {scored(chicken)}; drawn {chicken.ending('draw').percent()}",
            f"Chicken is {'' if shown else 'not shown to be '}fairer"
            f"{', and its interval holds 50%' if is_even else ''}",
        ],
    )


def strands_layout(sampler: Sampler) -> Finding:
    """Bentley's layout beside the one that `linkboard tune strands` picks."""
    bentley, tuned = sampler.tally("strands"), sampler.tally(_TUNED)
    evidence = []
    for name, tally in (("Bentley's layout", bentley), ("The tuned layout", tuned)):
        uses = ", ".join(f"{n}: {use.percent()}" for n, use in tally.early_numbers.items())
        evidence += [f"{name}: {scored(tally)}", f"  Picked in the first half: {uses}"]
    claim = "Nick Bentley's layout of Strands is balanced."
    return Finding(claim, on_fairness(bentley.score), evidence, tuned.start)


def strands_random(sampler: Sampler) -> Finding:
    """Severely is taken to mean that the mean score is outside 45–55%."""
    specs = (f"strands:seed={seed}" for seed in range(_BOARDS))
    mean, words = over_boards(sampler.tally(spec, part=_BOARD_PART) for spec in specs)
    return Finding(
        "A random layout would severely affect the balance of Strands.",
        holds(
            mean.low > FAIR[1] or mean.high < FAIR[0], FAIR[0] <= mean.low <= mean.high <= FAIR[1]
        ),
        [f"Bentley's numbers shuffled: {words}"],
    )


def tangle_boards(sampler: Sampler) -> Finding:
    """The same boards with the pie rule and without."""
    evidence = []
    for swap in ("off", "on"):
        specs = (f"tangle:seed={seed},swap={swap}" for seed in range(_BOARDS))
        _, words = over_boards(sampler.tally(spec, part=_BOARD_PART) for spec in specs)
        evidence.append(f"Pie rule {swap}: {words}")
    return Finding("Are Tangle's boards fair, with the pie rule and without?", ANSWERED, evidence)


@dataclass(frozen=True)
class Question:
    """A check, and about how many times the usual sample it plays, for the progress bar."""

    answer: Callable[[Sampler], Finding]
    samples: float


QUESTIONS = {
    "andantino-first-player": Question(andantino_first_player, 5.25),
    "andantino-fair-openings": Question(andantino_fair_openings, len(OPENINGS)),
    "mirador-openings": Question(mirador_openings, 3),
    "mirador-t5-s10": Question(mirador_t5_s10, 1),
    "torus-bias": Question(torus_bias, 3.5),
    "strands-layout": Question(strands_layout, 2),
    "strands-random": Question(strands_random, _BOARDS / _BOARD_PART),
    "tangle-boards": Question(tangle_boards, 2 * _BOARDS / _BOARD_PART),
}
