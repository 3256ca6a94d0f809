"""Playing the games that a study's design asks for, and gathering the evidence."""

from collections.abc import Iterator

from linkboard.game.game import Game, ruleset_of, turn_is_open
from linkboard.game.navigation import game_after
from linkboard.lab.arena import DEFAULT_ANSWER_SECONDS, Fixture, Played
from linkboard.lab.exports import Exports
from linkboard.lab.game_runs import Run
from linkboard.lab.match import Crosstable, Match
from linkboard.lab.statistics import Estimate, Scores
from linkboard.lab.study.blind_spots import hasty_words
from linkboard.lab.study.design import (
    Design,
    after,
    first_moves,
    is_plain_step,
    steps_alike,
    with_pie,
)
from linkboard.lab.study.evidence import Evidence, FirstMove, Rung, SelfPlay
from linkboard.lab.study.proofs import proven_score
from linkboard.lab.tally import Tally
from linkboard.native.chance import seed_from


class StudyRunner:
    """Carries out a design.

    The order of the games is a stored format, since a journal knows a game only by its place.
    """

    def __init__(self, design: Design, run: Run, exports: Exports) -> None:
        self._design = design
        self._run = run
        self._exports = exports

    def examine(self, start: Game) -> Evidence:
        """Play all the games for one position: self-play, then first moves, then the ladder."""
        design = self._design
        evidence = Evidence(start, proven=proven_score(start, 0))
        if evidence.proven is None:
            evidence.hasty_words = hasty_words(start, design.players[-1])
        for player in design.players:
            for variant in design.pie_variants(start):
                pie = ruleset_of(variant).options["swap"]
                games = self._self_play(f"Self-play, pie rule {pie}", variant, player, design.games)
                evidence.self_play.append(SelfPlay(player, pie, Tally(variant).count(games)))
        if design.player:
            evidence.first_moves = _moves_chosen(evidence.headline.tally)
        else:
            evidence.first_moves = self._map(start, is_provable=evidence.proven is not None)
            evidence.rungs = self._ladder(start)
        return evidence

    def _self_play(self, part: str, start: Game, player: str, count: int) -> Iterator[Played]:
        games = self._run.self_play(part, start, player, count, self._design.seed)
        return self._exports.passing(part, start, games)

    def _score_of(self, part: str, start: Game, step: str, player: str, count: int) -> Estimate:
        """The score of whoever makes a step, in self-play from the position after it."""
        mover = start.player_to_move or 0
        scores = Scores()
        for played in self._self_play(part, after(start, step), player, count):
            score = played.score_of(mover)
            if score is not None:
                scores.add(score)
        return scores.estimate()

    def _map(self, given: Game, *, is_provable: bool) -> list[FirstMove]:
        """Score every first move, with no swap if that can be had, and then the fairest again."""
        design = self._design
        start = with_pie(given, "off") or given
        moves = []
        for step, cells in first_moves(start).items():
            score = self._score_of("First moves", start, step, design.map_player, design.map_games)
            move = FirstMove(step, cells, score, is_whole_turn=not turn_is_open(after(start, step)))
            if is_provable:
                move.proven = proven_score(after(start, step), start.player_to_move or 0)
            moves.append(move)
        # The best of many noisy figures is mostly luck, so only fresh games are reported for it.
        fairest_first = sorted(moves, key=lambda move: abs(move.score.value - 0.5))
        strongest = design.players[-1]
        for move in fairest_first[: design.offer_count(given)]:
            move.again = self._score_of("Offers", start, move.step, strongest, design.games)
        return moves

    def _ladder(self, start: Game) -> list[Rung]:
        # Another release may have begun this ladder with other numbers of nodes. Its folder must
        # still resume, so the first stored game, if there is one, says where the ladder starts.
        stored = self._run.peek_stored()
        fewest_nodes = int(stored.players[1].removeprefix("nodes=")) if stored else None
        rungs = self._design.rungs(start, fewest_nodes)
        return [self._rung(start, fewer, more) for fewer, more in rungs]

    def _rung(self, start: Game, fewer: int, more: int) -> Rung:
        """A match between two numbers of nodes."""
        first_number = self._run.done
        match = Match(
            start,
            players=(f"nodes={more}", f"nodes={fewer}"),
            seed=seed_from(self._design.seed, first_number),
            opening_turns=ruleset_of(start).tuning.opening_turns,
            answer_seconds=DEFAULT_ANSWER_SECONDS,
        )

        def fixture(number_in_run: int) -> Fixture:
            return match.fixture(number_in_run - first_number)

        table = Crosstable(match)
        games = self._run.play("Doubling", fixture, 2 * self._design.pairs)
        table.count(self._exports.passing("Doubling", start, games))
        return Rung(fewer, table.by_player[0].trials, table.distinct_games)


def _moves_chosen(tally: Tally) -> list[FirstMove]:
    """The first moves that a player chose in its self-play, with their scores.

    Moves that are alike by symmetry share their games, as a player may favour one side of a board.
    """
    start = tally.start
    steps_by_cells: dict[frozenset[str], list[str]] = {}
    for step in sorted(tally.first_steps):
        if is_plain_step(start, step):
            steps_by_cells.setdefault(frozenset(steps_alike(start, step)), []).append(step)
    moves = []
    for cells, steps in steps_by_cells.items():
        scores = sum((tally.first_steps[step] for step in steps), Scores())
        is_whole_turn = not turn_is_open(game_after(start, steps[:1]))
        moves.append(FirstMove(steps[0], set(cells), scores.estimate(), is_whole_turn))
    return moves
