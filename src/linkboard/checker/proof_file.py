"""A proof, and its file: JSON, compressed with xz, whose checksum shows any damage."""

import json
import lzma
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from linkboard.core.errors import LinkboardError
from linkboard.core.files import write_atomically
from linkboard.game.game import Game
from linkboard.game.navigation import game_after

FORMAT = 1
FILE_NAME = "proof.json.xz"
MOST_BYTES = 128 << 20
MOST_POSITIONS = 1_000_000
# Real proofs unpack to about fifty times their size. A small file may unpack to 8 MB anyway.
_MOST_GROWTH = 500
_BYTES_ALWAYS_READ = 8 << 20
_MOST_BRACKETS = 32
_CHUNK_BYTES = 1 << 18
# What a file that is not a proof can raise on its way through `_proof_in`.
_SIGNS_OF_DAMAGE = (
    lzma.LZMAError,
    EOFError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    MemoryError,
    OverflowError,
)


class BadProof(LinkboardError):
    """A proof does not hold. The message says where."""

    def __init__(self, line: list[str], fault: str) -> None:
        super().__init__(line, fault)

    def __str__(self) -> str:
        line, fault = self.args
        place = f"after {' '.join(line)}" if line else "at the start"
        return f"the proof does not hold: {place}, {fault}"


@dataclass(frozen=True)
class Strategy:
    """How a player wins, or unless they `must_win` at least draws.

    `steps` maps a line from the proof's position, with spaces between its steps, to the player's
    next step. None means that the rest is left out, to be searched for again.
    """

    player: int
    must_win: bool
    steps: Mapping[str, str | None]


@dataclass(frozen=True)
class StoredProof:
    """One strategy that wins, or one for each player that draws; and what finding them took."""

    start: Game
    strategies: list[Strategy]
    nodes: int
    seconds: float

    @property
    def winner(self) -> int | None:
        """The player who is claimed to win, or None for a draw."""
        return self.strategies[0].player if self.strategies[0].must_win else None

    def save(self, path: Path) -> None:
        """Write the file, in one step."""
        fields = {
            "format": FORMAT,
            **position_as_json(self.start),
            "nodes": self.nodes,
            "seconds": round(self.seconds, 1),
            "strategies": [vars(strategy) for strategy in self.strategies],
        }
        write_atomically(path, lzma.compress(json.dumps(fields, indent=0).encode()))


def position_as_json(game: Game) -> dict[str, Any]:
    """The game's spec, any setup, and its steps."""
    state = game.__getstate__()
    return {"game": state["spec"], "start": state["start"], "steps": state["steps"]}


def _strategy_in(fields: Mapping[str, Any]) -> Strategy:
    player = fields["player"]
    must_win = fields["must_win"]
    steps = fields["steps"]
    has_steps = all(step is None or isinstance(step, str) for step in steps.values())
    if not (has_steps and player in (0, 1) and isinstance(must_win, bool)):
        raise ValueError
    return Strategy(int(player), must_win, steps)


def _unpacked(path: Path) -> bytearray:
    """The file's JSON, if parsing it will take no more memory than a real proof can.

    Each value takes memory, so we count the commas and brackets that lie outside of strings.
    """
    most = min(MOST_BYTES, max(_BYTES_ALWAYS_READ, _MOST_GROWTH * path.stat().st_size))
    content = bytearray()
    quotes = commas = brackets = 0
    with lzma.open(path) as file:
        while chunk := file.read(_CHUNK_BYTES):
            content += chunk
            # Every second piece is outside the strings. A chunk may begin inside one.
            first_outside = quotes % 2
            between_strings = b"".join(chunk.split(b'"')[first_outside::2])
            quotes += chunk.count(b'"')
            commas += between_strings.count(b",")
            brackets += between_strings.count(b"[") + between_strings.count(b"{")
            if len(content) > most:
                limit = f"{most >> 20:,} MB for a file of its size"
                raise LinkboardError(f"{path} unpacks to more than the limit of {limit}")
            if commas > MOST_POSITIONS:
                raise LinkboardError(f"{path} has over the limit of {MOST_POSITIONS:,} positions")
            if brackets > _MOST_BRACKETS:
                raise ValueError
    # No step has a quotation mark in it, and one would upset the counts.
    if b'\\"' in content:
        raise ValueError
    return content


def _proof_in(path: Path) -> StoredProof:
    fields = json.loads(_unpacked(path).decode("utf-8-sig"))
    if fields["format"] > FORMAT:
        raise LinkboardError(
            f"{path} is a proof in format {fields['format']}: upgrade Linkboard to read it"
        )
    strategies = list(map(_strategy_in, fields["strategies"]))
    winners = [strategy.player for strategy in strategies if strategy.must_win]
    drawers = [strategy.player for strategy in strategies if not strategy.must_win]
    is_win = len(winners) == 1 and not drawers
    is_draw = sorted(drawers) == [0, 1] and not winners
    if not (is_win or is_draw):
        raise BadProof([], "it needs one strategy that wins, or one for each player that draws")
    start = game_after(Game(fields["game"], **fields["start"]), fields["steps"])
    return StoredProof(start, strategies, int(fields["nodes"]), float(fields["seconds"]))


def proof_path(place: Path) -> Path:
    """The file of the proof in a folder, or else the file that is named."""
    path = place / FILE_NAME if place.is_dir() else place
    if not path.is_file():
        raise LinkboardError(
            f"{place} has no proof: name the --out folder of a linkboard solve that has finished"
        )
    return path


def read_proof(path: Path) -> StoredProof:
    """What a file claims. Nothing in it has been checked yet."""
    try:
        return _proof_in(path)
    except LinkboardError:
        raise
    except _SIGNS_OF_DAMAGE:
        raise LinkboardError(f"{path} is damaged, or is not a proof") from None
