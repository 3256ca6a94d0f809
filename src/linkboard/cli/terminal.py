"""A game at the terminal: the prompt, its commands, and keeping the game on disk."""

import contextlib
import shlex
from typing import NamedTuple

from rich.console import Console

from linkboard.catalog import NAMES, loaded_files, rules_page
from linkboard.cli.saving import Saver
from linkboard.coach.hints import idea_of
from linkboard.core.errors import LinkboardError
from linkboard.core.text import visible
from linkboard.draw import text
from linkboard.engine.analysis import analyze
from linkboard.engine.players import Bot
from linkboard.game.game import describe_outcome, phase_of, ruleset_of, scene_of, status_of
from linkboard.game.navigation import take_back
from linkboard.records.lbr import write_lbr
from linkboard.records.record import Record, early_ending, record_of

with contextlib.suppress(ImportError):
    import readline  # noqa: F401  (importing it gives the prompt history and editing)

_HELP = """\
Type a step, such as {example}, or several of one turn with commas or spaces between them.
  undo         take back your last move      moves    list the legal steps
  hint         the idea, and then the move   rules    read the rules
  save FILE    keep the game in a file       resign   give up
  help         show this                     quit     stop; the game is saved"""


class _Hinted(NamedTuple):
    """The position of the latest hint, and the step that it was about."""

    steps: list[str]
    best: str


class Sitting:
    """One session of a game. The person is player `seat`, or with no `bot` both players."""

    def __init__(self, record: Record, bot: Bot | None, seat: int, saver: Saver) -> None:
        self.game = record.game
        self.tags = record.tags
        self.ending = record.ending
        self.bot = bot
        self.seat = seat
        self.saver = saver
        self.console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
        self._hinted: _Hinted | None = None
        self._mark_saved()

    def _mark_saved(self) -> None:
        self._saved_steps = self.game.steps
        self._saved_ending = self.ending

    @property
    def _is_saved(self) -> bool:
        return self._saved_steps == self.game.steps and self._saved_ending == self.ending

    @property
    def record(self) -> Record:
        """The game as it stands."""
        record = record_of(self.game, self.tags)
        record.ending = self.ending
        return record

    def run(self) -> None:
        """Play until the player quits or the input ends."""
        self.console.print(f"{ruleset_of(self.game).info.title}. Type help for the commands.")
        try:
            self._advance()
            while True:
                line = input("> ").strip()
                if line.lower() in ("quit", "exit", "q"):
                    break
                try:
                    self._obey(line)
                except LinkboardError as refusal:
                    self.console.print(visible(str(refusal)), style="yellow")
        except (EOFError, KeyboardInterrupt):
            self.console.print()
        self._leave()

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        match word.lower():
            case "":
                self._show()
            case "help" | "?":
                example = next(iter(self.game.legal_moves()), "a1")
                self.console.print(_HELP.format(example=example))
            case "moves":
                self.console.print(" ".join(self.game.legal_moves()), soft_wrap=False)
            case "rules":
                self.console.print(rules_page(ruleset_of(self.game).info.name))
            case "hint":
                self._hint()
            case "save":
                self._save_as(rest.strip().strip("\"'"))
            case _:
                self._change(line.lower())
                self._advance()

    def _hint(self) -> None:
        """Give the idea first, and the step if it is asked for again in the same position."""
        steps = self.game.steps
        if self._hinted is None or self._hinted.steps != steps:
            found = analyze(self.game)
            self._hinted = _Hinted(steps, found.best)
            if idea := idea_of(self.game, found):
                self.console.print(f"{idea} Type hint again for the move.")
                return
        self.console.print(f"Try {self._hinted.best}.")

    def _change(self, line: str) -> None:
        game = self.game
        if line == "undo":
            if self.ending is None:
                take_back(game, self.seat if self.bot else None)
            self.ending = None
        elif self.ending or (line == "resign" and game.outcome):
            raise LinkboardError("the game is over; type undo or quit")
        elif line == "resign":
            winner = 1 if game.player_to_move == 0 else 0
            self.ending = early_ending(game, winner, "resignation")
        else:
            # The steps are tried on a copy, so that one illegal step leaves them all unplayed.
            trial = game.copy()
            for step in ruleset_of(game).notation.split_turn(line):
                if trial.player_to_move != game.player_to_move:
                    raise LinkboardError(f"your turn ends at {trial.steps[-1]}, before {step}")
                trial.play(step)
            self.game = trial

    def _advance(self) -> None:
        """Let the engine reply, keeping the file up to date, and show the board."""
        self._keep()
        game = self.game
        before = len(game.steps)
        while self.bot and not self.ending and game.player_to_move == 1 - self.seat:
            game.play(self.bot.choose(game))
            self._keep()
        if reply := game.steps[before:]:
            self.console.print(f"The engine plays {' '.join(reply)}.", style="bold")
        self._show()

    def _show(self) -> None:
        game = self.game
        scene = scene_of(game)
        self.console.print("", text.colored(scene), "", sep="\n")
        self.console.print(scene.legend, style="dim")
        status = describe_outcome(self.ending, ruleset_of(game)) if self.ending else status_of(game)
        sentences = [status]
        if self.bot and not phase_of(game).is_bidding:
            sentences.append(f"You are {game.player_colors[self.seat].title()}.")
        sentences += [scene.note, scene.prompt]
        self.console.print(" ".join(sentence for sentence in sentences if sentence), style="bold")
        offered = (action.step for action in scene.actions if action.offered)
        words = [f"CELL{step}" if step.startswith("+") else step for step in offered]
        if words and not self.ending:
            self.console.print(f"You may also type: {', '.join(words)}")

    def _keep(self) -> None:
        if self._is_saved:
            return
        try:
            news = self.saver.save(self.record)
            self._mark_saved()
        except LinkboardError as refusal:
            news = str(refusal)
        if news:
            self.console.print(visible(news), style="yellow")

    def _save_as(self, name: str) -> None:
        if name:
            self.saver.save_as(self.record, name)
        else:
            self.saver.save(self.record)
        self._mark_saved()
        self.console.print(visible(f"Saved to {self.saver.path}, which will be kept up to date."))

    def _leave(self) -> None:
        self._keep()
        if not self._is_saved:
            self.console.print(write_lbr(self.record))
            raise LinkboardError("the game could not be saved. Copy its record from above")
        if self.saver.path:
            files = [] if ruleset_of(self.game).info.name in NAMES else loaded_files()
            flags = "".join(f' --plugin "{file.path}"' for file in files)
            path = shlex.quote(str(self.saver.path))
            self.console.print(visible(f"Saved. To go on: linkboard play {path}{flags}"))
