"""Playing a study's games, and what they come to."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from linkboard.game.game import Game, ruleset_of
from linkboard.lab.arena import DEFAULT_ANSWER_SECONDS, Played
from linkboard.lab.exports import Exports
from linkboard.lab.game_runs import Run
from linkboard.lab.match import Crosstable, Match
from linkboard.lab.statistics import Estimate, Scores
from linkboard.lab.study.design import Design, after, first_moves, is_fresh, with_pie
from linkboard.lab.study.proofs import proven_score
from linkboard.lab.tally import Tally
from linkboard.native.chance import seed_from
from linkboard.records.record import Record


@dataclass(frozen=True)
class Trial:
    """One player's games against itself."""

    player: str
    pie: str
    tally: Tally


@dataclass
class FirstMove:
    """The score of whoever makes a move. `again` is from fresh games, and `proven` is exact."""

    step: str
    cells: set[str]
    score: Estimate
    again: Estimate | None = None
    proven: float | None = None


@dataclass(frozen=True)
class Rung:
    """The score of twice the nodes."""

    nodes: int
    pairs: Scores
    distinct: int


@dataclass
class Evidence:
    """All that is known of one game. `proven` is player 0's score under perfect play."""

    start: Game
    proven: float | None
    trials: list[Trial] = field(default_factory=list)
    first_moves: list[FirstMove] = field(default_factory=list)
    rungs: list[Rung] = field(default_factory=list)

    @property
    def as_given(self) -> list[Trial]:
        """The trials with the spec's own pie rule, weakest first."""
        return [trial for trial in self.trials if trial.tally.start is self.start]

    @property
    def headline(self) -> Trial:
        """The strongest of them."""
        return self.as_given[-1]

    @property
    def typical(self) -> Record:
        """A typical game of the strongest self-play."""
        record = self.headline.tally.typical.record(self.start, 0)
        del record.tags["Round"]
        record.tags["Event"] = "A typical game"
        return record

    @property
    def offers(self) -> list[tuple[FirstMove, Estimate]]:
        """The moves that were measured again, fairest first."""
        measured = [(move, move.again) for move in self.first_moves if move.again]
        return sorted(measured, key=lambda pair: abs(pair[1].value - 0.5))

    def summary(self) -> dict[str, object]:
        """As plain data."""
        return {
            "game": self.start.spec,
            "moves": self.start.steps,
            "proven": self.proven,
            "typical_game": self.headline.tally.typical.steps,
            "self_play": [
                {"player": trial.player, "swap": trial.pie, **trial.tally.figures()}
                for trial in self.trials
            ],
            "first_moves": [
                vars(move) | {"cells": sorted(move.cells)} for move in self.first_moves
            ],
            "doublings": [
                {"nodes": [rung.nodes, 2 * rung.nodes], "score": rung.pairs.estimate()}
                for rung in self.rungs
            ],
        }


class StudyRunner:
    """Carries out a design."""

    def __init__(self, design: Design, run: Run, exports: Exports) -> None:
        self._design, self._run, self._exports = design, run, exports

    def examine(self, start: Game) -> Evidence:
        """Play all the games for one position."""
        design, found = self._design, Evidence(start, proven_score(start, 0))
        for player in design.players:
            for form in design.forms(start):
                pie = ruleset_of(form).options["swap"]
                games = self._self_play(f"Self-play, pie rule {pie}", form, player, design.games)
                found.trials.append(Trial(player, pie, Tally(form).count(games)))
        if design.player:
            found.first_moves = _moves_chosen(found.headline.tally)
        else:
            found.first_moves = self._map(start, provable=found.proven is not None)
        # A ladder that another release began goes on with that release's numbers of nodes.
        kept = None if design.player else self._run.next_kept()
        unit = int(kept.players[1].removeprefix("nodes=")) if kept else None
        found.rungs = [self._rung(start, *nodes) for nodes in design.rungs(start, unit)]
        return found

    def _self_play(self, part: str, start: Game, player: str, count: int) -> Iterator[Played]:
        games = self._run.self_play(part, start, player, count, self._design.seed)
        return self._exports.passing(part, start, games)

    def _score_of(self, part: str, start: Game, step: str, player: str, count: int) -> Estimate:
        scores = Scores()
        for played in self._self_play(part, after(start, step), player, count):
            if (score := played.score_of(start.player_to_move or 0)) is not None:
                scores.add(score)
        return scores.estimate()

    def _map(self, given: Game, provable: bool) -> list[FirstMove]:
        design, start, moves = self._design, with_pie(given, "off") or given, []
        for step, cells in first_moves(start).items():
            score = self._score_of("First moves", start, step, design.map_player, design.map_games)
            moves.append(FirstMove(step, cells, score))
            if provable:
                moves[-1].proven = proven_score(after(start, step), start.player_to_move or 0)
        # The best of many noisy figures is mostly luck, so only fresh games are reported for it.
        fairest = sorted(moves, key=lambda move: abs(move.score.value - 0.5))
        for move in fairest[: design.offers(given)]:
            move.again = self._score_of(
                "Offers", start, move.step, design.players[-1], design.games
            )
        return moves

    def _rung(self, start: Game, fewer: int, more: int) -> Rung:
        players, first = (f"nodes={more}", f"nodes={fewer}"), self._run.done
        seed, opening = seed_from(self._design.seed, first), ruleset_of(start).tuning.opening_turns
        table = Crosstable(Match(start, players, seed, opening, DEFAULT_ANSWER_SECONDS))
        games = self._run.play(
            "Doubling", lambda number: table.match.fixture(number - first), 2 * self._design.pairs
        )
        table.count(self._exports.passing("Doubling", start, games))
        return Rung(fewer, table.by_player[0].trials, table.distinct_games)


def _moves_chosen(tally: Tally) -> list[FirstMove]:
    """Moves that are alike share their games, since a player may favour one side of the board."""
    ruleset, kinds = ruleset_of(tally.start), dict[frozenset[str], list[str]]()
    for step in sorted(tally.first_steps):
        if ruleset.notation.cell_of(step) == step:
            cells = ruleset.symmetry.alike(step) if is_fresh(tally.start) else {step}
            kinds.setdefault(frozenset(cells), []).append(step)
    moves = []
    for kind, steps in kinds.items():
        scores = sum((tally.first_steps[step] for step in steps), Scores())
        moves.append(FirstMove(steps[0], set(kind), scores.estimate()))
    return moves
