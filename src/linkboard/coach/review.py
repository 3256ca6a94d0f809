"""Going over a game: how it stood after each turn, and the few mistakes that decided it.

Positions are numbered by the turns that lead to them, so turn `n + 1` is played from position `n`.
"""

from collections.abc import Callable, Container, Iterator
from dataclasses import asdict, replace
from typing import NamedTuple

from linkboard.coach.examiner import Continuation, Examiner, Score, Searched
from linkboard.coach.explaining import explain_mistake
from linkboard.coach.findings import Mistake, Standing, decisive_turn
from linkboard.coach.remarks import note_on
from linkboard.core.limits import Naming, whole_number
from linkboard.engine.bidding import is_bidding
from linkboard.game.game import Game, movers_of, ruleset_of, turn_is_open
from linkboard.game.navigation import game_after, rewound
from linkboard.search.budget import MAX_NODES, Budget

# A mistake gives away this much of the score, or this share of a score that was already low.
_SMALLEST_LOSS = 0.12
_SHARE_OF_A_LOW_SCORE = 0.75
_SMALLEST_LOSS_OF_A_LOW_SCORE = 0.05
_MOST_MISTAKES = 4
# A suspect is a turn over which the score swings. It gets a harder look.
_MOST_SUSPECTS = 6
_SMALLEST_SWING = 0.08
_MOST_ALTERNATIVES = 3


class _Alternative(NamedTuple):
    """A turn that was not played, and its mover's score by the search after it."""

    steps: list[str]
    score: Score
    searched: Searched


def smallest_loss(within_reach: float) -> float:
    """How much a turn must give away to be a mistake, if the best turn would reach this score."""
    of_a_low_score = max(_SHARE_OF_A_LOW_SCORE * within_reach, _SMALLEST_LOSS_OF_A_LOW_SCORE)
    return min(_SMALLEST_LOSS, of_a_low_score)


def _at_least(before: Score, after: Score) -> Score:
    """A mover's score before its turn. It cannot be less than what the turn led to."""
    if after.is_win:
        return after
    if before.proven or before.value >= after.value:
        return before
    return after._replace(proven=False)


class Review:
    """One game's review. It searches by nodes, so it comes out the same every time."""

    def __init__(self, game: Game, budget: Budget, unchosen: Container[int] = ()) -> None:
        """The turns with the `unchosen` numbers were played by chance, and are nobody's mistake."""
        self._examiner = Examiner(ruleset_of(game), budget)
        self._unchosen = unchosen
        self._game = game
        self._turns = game.turns[:-1] if turn_is_open(game) else game.turns
        self._movers = [*movers_of(game)[: len(self._turns)], game.player_to_move or 0]
        self._searched: dict[int, Score] = {}
        """Player 0's score in each position, by that position's own search."""
        self._shown: dict[int, Score] = {}
        """The same, corrected by what is known of the positions that follow."""
        self._hard_searches: dict[int, Searched] = {}

    def _game_at(self, position: int) -> Game:
        steps = sum(len(turn) for turn in self._turns[:position])
        return rewound(self._game, steps)

    def _look_harder_at(self, position: int) -> None:
        if position in self._hard_searches:
            return
        game = self._game_at(position)
        # In a game that can end at any time, one proof is often just before another.
        later = self._shown.get(position + 1)
        is_before_a_proof = later is not None and later.proven and ruleset_of(game).traits.deepens
        searched = self._examiner.search_hard(game)
        if is_before_a_proof and not searched.score.proven and not is_bidding(game):
            searched = self._examiner.with_hidden_win(game, searched)
        self._hard_searches[position] = searched
        if not self._searched[position].proven:
            self._searched[position] = searched.score

    # Making the standings agree with each other. Each of these gives those that it changes.

    def _carry_back(self, position: int) -> Iterator[Standing]:
        """Correct each position, from this one back, by the one that follows it."""
        while position in self._searched:
            score = self._searched[position]
            if later := self._shown.get(position + 1):
                mover = self._movers[position]
                score = _at_least(score.seen_by(mover), later.seen_by(mover)).seen_by(mover)
            if self._shown.get(position) != score:
                self._shown[position] = score
                yield Standing(position, *score)
            position -= 1

    def _carry_forward(self) -> Iterator[Standing]:
        """Whatever is played from a proven loss loses too, and from a proven draw wins nothing."""
        for position in range(len(self._turns)):
            mover = self._movers[position]
            before = self._shown[position].seen_by(mover)
            after = self._shown[position + 1].seen_by(mover)
            if not before.proven or after.proven:
                continue
            if before.is_loss or after.value > before.value:
                score = Score(before.value, proven=before.is_loss).seen_by(mover)
                self._searched[position + 1] = self._shown[position + 1] = score
                yield Standing(position + 1, *score)

    def _first_pass(self) -> Iterator[Standing]:
        """It goes from the last position back, so that each search finds the later ones' trees."""
        for position in range(len(self._turns), -1, -1):
            score = self._examiner.search(self._game_at(position)).score
            self._searched[position] = score
            # If the turn that was played is proven to lose, all the others may be too.
            later = self._shown.get(position + 1)
            if later and later.seen_by(self._movers[position]).is_loss and not score.proven:
                self._look_harder_at(position)
            yield from self._carry_back(position)

    # Finding mistakes.

    def _swing(self, position: int) -> float:
        """How far apart the searches before and after a turn are, either way."""
        after = self._shown[position + 1]
        if after.proven and self._shown[position] == after:
            return 0.0
        return abs(self._searched[position].value - after.value)

    def _is_costly(self, position: int) -> bool:
        """Whether the turn from this position seems to give away enough to be a mistake."""
        mover = self._movers[position]
        before = self._shown[position].seen_by(mover)
        after = self._shown[position + 1].seen_by(mover)
        return before.value - after.value >= smallest_loss(before.value)

    def _alternatives(self, position: int) -> Iterator[_Alternative]:
        """The engine's best other turns, each scored by a hard search after it."""
        analysis = self._hard_searches[position].analysis
        assert analysis
        mover = self._movers[position]
        not_lost = [line.steps[0] for line in analysis.lines if line.value > 0 or not line.proven]
        first_steps = list(dict.fromkeys([analysis.best, *not_lost]))
        game = self._game_at(position)
        for first_step in first_steps[:_MOST_ALTERNATIVES]:
            turn = self._examiner.turn_from(game, [first_step])
            if sorted(turn) != sorted(self._turns[position]):
                searched = self._examiner.search_hard(game_after(game, turn))
                yield _Alternative(turn, searched.score.seen_by(mover), searched)

    def _best_alternative(self, position: int) -> _Alternative | None:
        """The best other turn that does not lose. The position's score is then corrected by it."""
        mover = self._movers[position]
        hoped = self._searched[position].seen_by(mover)
        best = None
        for alternative in self._alternatives(position):
            is_better = best is None or alternative.score.value > best.score.value
            if is_better and not alternative.score.is_loss:
                best = alternative
            if best and best.score.value > hoped.value - _SMALLEST_SWING:
                break
        analysis = self._hard_searches[position].analysis
        if not (hoped.proven or (analysis and analysis.from_book)):
            # `_carry_back` raises this again if the turn that was played reaches more.
            reached = best.score if best else Score(0.0, proven=False)
            self._searched[position] = reached._replace(proven=reached.is_win).seen_by(mover)
        return best

    def _mistake(self, position: int, better: _Alternative) -> Mistake:
        mover = self._movers[position]
        after = self._shown[position + 1].seen_by(mover)
        return Mistake(
            turn=position + 1,
            player=mover,
            played=self._turns[position],
            better=better.steps,
            value=after.value,
            better_value=better.score.value,
            proven=better.score.proven and after.proven,
            unsettled=better.score.unsettled or after.unsettled,
        )

    # Explaining.

    def _best_play_from(self, position: int) -> Continuation:
        """The game's own next turn, if that did better than the search foresaw, and so on."""
        self._look_harder_at(position)
        searched = self._hard_searches[position]
        shown = self._shown[position]
        is_from_later = position < len(self._turns) and shown == self._shown[position + 1]
        if is_from_later and shown != searched.score and not searched.score.proven:
            later = self._best_play_from(position + 1)
            return later._replace(steps=self._turns[position] + later.steps)
        return self._examiner.line_from(self._game_at(position), searched)

    def _explained(self, mistake: Mistake, better: _Alternative) -> Mistake:
        before = self._game_at(mistake.turn - 1)
        punishment = self._best_play_from(mistake.turn)
        sequel = self._examiner.line_from(game_after(before, better.steps), better.searched)
        better_line = Continuation(better.steps + sequel.steps, better.searched.score)
        why = explain_mistake(before, mistake.played, punishment, better_line)
        return replace(
            mistake,
            why=why.words,
            punishment=punishment.steps,
            better_line=better_line.steps,
            threat=why.threat,
        )

    def _notes(self) -> Iterator[Standing]:
        for position, turn in enumerate(self._turns):
            if note := note_on(self._examiner, self._game_at(position), turn):
                yield Standing(position + 1, *self._shown[position + 1], note)

    def findings(self) -> Iterator[Standing | Mistake]:
        """Each standing, from the last back; the mistakes; then each standing that has a note.

        A standing also comes again if a harder look changes it.
        """
        # 1. Search every position.
        yield from self._first_pass()
        yield from self._carry_forward()

        # 2. Look harder at the turns over which the score swings most.
        positions = range(len(self._turns))
        unexamined = {position for position in positions if position + 1 not in self._unchosen}
        alternatives: dict[int, _Alternative] = {}
        for _ in range(_MOST_SUSPECTS):
            suspects = [
                position
                for position in unexamined
                if self._swing(position) >= _SMALLEST_SWING or self._is_costly(position)
            ]
            if not suspects:
                break
            suspect = max(suspects, key=lambda position: (self._swing(position), position))
            unexamined.remove(suspect)
            self._look_harder_at(suspect + 1)
            self._look_harder_at(suspect)
            yield from self._carry_back(suspect + 1)
            if self._is_costly(suspect) and (best := self._best_alternative(suspect)):
                alternatives[suspect] = best
            yield from self._carry_back(suspect)
            yield from self._carry_forward()

        # 3. Report the worst of the turns that had a clearly better alternative.
        mistakes = [self._mistake(position, better) for position, better in alternatives.items()]
        mistakes = [each for each in mistakes if each.loss >= smallest_loss(each.better_value)]
        worst = sorted(mistakes, key=lambda mistake: -mistake.loss)[:_MOST_MISTAKES]
        for mistake in sorted(worst, key=lambda mistake: mistake.turn):
            yield self._explained(mistake, alternatives[mistake.turn - 1])

        # 4. Say what each turn did.
        yield from self._notes()


class Reviewed(NamedTuple):
    """A whole review: a standing for the start and for each turn, and the mistakes in order."""

    game: Game
    standings: list[Standing]
    mistakes: list[Mistake]

    def summary(self) -> dict[str, object]:
        """As plain data."""
        return {
            "game": self.game.spec,
            "steps": self.game.steps,
            "standings": [asdict(standing) for standing in self.standings],
            "mistakes": [asdict(mistake) for mistake in self.mistakes],
            "decisive_turn": decisive_turn(self.mistakes),
        }


def review_game(
    game: Game,
    nodes: int,
    named: Naming,
    listener: Callable[[int], None],
    unchosen: Container[int] = (),
) -> Reviewed:
    """Review a game to the end. The listener is told how many positions have a standing."""
    budget = Budget(nodes=whole_number(named("nodes"), nodes, 1, MAX_NODES // 1000))
    standings: dict[int, Standing] = {}
    mistakes = []
    for found in Review(game, budget, unchosen).findings():
        if isinstance(found, Mistake):
            mistakes.append(found)
        else:
            standings[found.turns] = found
        listener(len(standings))
    return Reviewed(game, [standings[turns] for turns in sorted(standings)], mistakes)
