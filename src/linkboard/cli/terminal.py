"""A game at the terminal: the prompt, its commands, and keeping the game on disk."""

import contextlib
import secrets
import time
from pathlib import Path

from rich.console import Console

from linkboard.catalog import rules_page
from linkboard.core.errors import LinkboardError
from linkboard.core.files import data_folder
from linkboard.draw import text
from linkboard.engine.analysis import analyze
from linkboard.engine.players import Bot
from linkboard.game.game import ruleset_of, scene_of, status_of
from linkboard.game.takeback import take_back
from linkboard.game.wording import describe_outcome
from linkboard.records.files import write_record
from linkboard.records.record import Record, early_ending, record_of

with contextlib.suppress(ImportError):
    import readline  # noqa: F401  (importing it gives the prompt history and editing)

_HELP = """\
Type a step, such as {example}, or several of one turn with commas or spaces between them.
  undo         take back your last move      moves    list the legal steps
  hint         ask the engine                rules    read the rules
  save FILE    keep the game in a file       resign   give up
  help         show this                     quit     stop; the game is saved"""


class Sitting:
    """With no `bot`, two people share the keyboard; otherwise ours is `seat`."""

    def __init__(self, record: Record, bot: Bot | None, seat: int, path: Path | None) -> None:
        self.game, self.tags, self.ending = record.game, record.tags, record.ending
        self.bot, self.seat, self.path = bot, seat, path
        self.console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
        self.saved = (self.game.steps, self.ending)

    def run(self) -> None:
        """Play until the player quits or the input ends."""
        if self.path and not self.path.exists():
            self._write(self.path)
        self.console.print(f"{ruleset_of(self.game).info.title}. Type help for the commands.")
        try:
            self._advance()
            while (line := input("> ").strip()).lower() not in ("quit", "exit", "q"):
                try:
                    self._obey(line)
                except LinkboardError as refusal:
                    self.console.print(str(refusal), style="yellow")
        except (EOFError, KeyboardInterrupt):
            self.console.print()
        self._leave()

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        match word.lower():
            case "":
                self._show()
            case "help" | "?":
                self.console.print(_HELP.format(example=(self.game.legal_moves() or ["a1"])[0]))
            case "moves":
                self.console.print(" ".join(self.game.legal_moves()), soft_wrap=False)
            case "rules":
                self.console.print(rules_page(ruleset_of(self.game).info.name))
            case "hint":
                self.console.print(f"Try {analyze(self.game).best}.")
            case "save":
                self._save_as(rest.strip().strip("\"'"))
            case _:
                self._change(line.lower())
                self._advance()

    def _change(self, line: str) -> None:
        game = self.game
        if line == "undo":
            if self.ending is None:
                take_back(game, self.seat if self.bot else None)
            self.ending = None
        elif self.ending or (line == "resign" and game.outcome):
            raise LinkboardError("the game is over; type undo or quit")
        elif line == "resign":
            self.ending = early_ending(game, int(game.player_to_move == 0), "resignation")
        else:
            trial = game.copy()
            for step in ruleset_of(game).split_turn(line):
                if trial.player_to_move != game.player_to_move:
                    raise LinkboardError(f"your turn ends at {trial.steps[-1]}, before {step}")
                trial.play(step)
            self.game = trial

    def _advance(self) -> None:
        """Let the engine reply, keeping the file up to date, and show the board."""
        self._keep()
        game, before = self.game, len(self.game.steps)
        while self.bot and not self.ending and game.player_to_move == 1 - self.seat:
            game.play(self.bot.choose(game))
            self._keep()
        if reply := game.steps[before:]:
            self.console.print(f"The engine plays {' '.join(reply)}.", style="bold")
        self._show()

    def _show(self) -> None:
        game, scene = self.game, scene_of(self.game)
        self.console.print("", text.colored(scene), "", sep="\n")
        self.console.print(scene.legend, style="dim")
        status = describe_outcome(self.ending) if self.ending else status_of(game)
        colored = self.bot and game.phase != "contract"
        own = f"You are {game.player_colors[self.seat].title()}." if colored else ""
        sentences = status, own, scene.note, scene.prompt
        self.console.print(" ".join(filter(None, sentences)), style="bold")
        offered = (action.step for action in scene.actions if action.offered)
        words = [f"CELL{step}" if step[0] == "+" else step for step in offered]
        if words and not self.ending:
            self.console.print(f"You may also type: {', '.join(words)}")

    def _write(self, path: Path) -> None:
        record = record_of(self.game, self.tags)
        record.ending = self.ending
        write_record(record, path)
        self.path, self.saved = path, (self.game.steps, self.ending)

    def _keep(self) -> None:
        if self.path and self.saved != (self.game.steps, self.ending):
            try:
                self._write(self.path)
            except LinkboardError as refusal:
                self.console.print(f"Not saved: {refusal}", style="yellow")
                self.path = None

    def _new_path(self) -> Path:
        name = f"{ruleset_of(self.game).info.name}-{time.strftime('%Y%m%d')}-{secrets.token_hex(3)}"
        return data_folder() / f"{name}.lbr"

    def _save_as(self, name: str) -> None:
        path = Path(name).expanduser() if name else self.path or self._new_path()
        if path.exists() and not (self.path and path.resolve() == self.path.resolve()):
            raise LinkboardError(f"{path} exists; choose another name")
        self._write(path)
        self.console.print(f"Saved to {path}, which will be kept up to date.")

    def _leave(self) -> None:
        if self.saved != (self.game.steps, self.ending):
            self._write(self.path or self._new_path())
        if self.path:
            self.console.print(f"Saved. To go on: linkboard play {self.path}")
