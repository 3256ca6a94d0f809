"""The compiled side of the learning environments: observations, masks and batched steps."""

from typing import NamedTuple

from linkboard.native.intrinsics import widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.rule_hooks import (
    DRAWN,
    ONGOING,
    Position,
    State,
    StepList,
    describe_more,
    legal,
    list_stones,
    mover,
    play,
    put_stone,
    restore,
    save,
    turn_key,
)
from linkboard.native.structs import Array, Records

PLANES = ("own", "opponent", "board", "first_color", "swap", "phase", "turn")
_OWN, _OPPONENT, _BOARD, _FIRST_COLOR, _SWAP, _PHASE, _TURN = range(len(PLANES))
_COMMON_PLANES = len(PLANES)
NO_SQUARE = -1
NO_STONE = -1


class Tables(NamedTuple):
    """What the compiled code needs of an `Encoding`."""

    codes: Array
    """For each action, the code of its step."""
    squares: Array
    """For each action, the square that it fills, or `NO_SQUARE`."""
    actions: Array
    """For the low bits of each code, its action."""
    board: Array
    """The `board` plane: each cell's number or else 1, and 0 on a square that is no cell."""


class Games(NamedTuple):
    """Many games of one ruleset.

    Unless the ruleset's `position_is_whole`, each game also has a row of `stones`. That lists each
    stone as twice its action plus its colour, and ends with `NO_STONE`. Otherwise rows are empty.
    """

    positions: Records[Position]
    stones: Array


class Results(NamedTuple):
    """What a step gives back. Each array has a row for each game, and planes are flattened."""

    observations: Array
    masks: Array
    players: Array
    rewards: Array
    done: Array


@inline
def _fill(plane: Array, value: int) -> None:
    for square in range(len(plane)):
        plane[square] = value


@inline
def _copy(plane: Array, source: Array) -> None:
    for square in range(len(plane)):
        plane[square] = source[square]


@inline
def _action_of(tables: Tables, code: int) -> int:
    return int(tables.actions[code & (len(tables.actions) - 1)])


@inline
def _mark_stones(state: State, tables: Tables, spare: StepList, color: int, plane: Array) -> None:
    _fill(plane, 0)
    spare.count = 0
    list_stones(state, color, spare)
    for index in range(spare.count):
        plane[tables.squares[_action_of(tables, spare.steps[index])]] = 1


@inline
def _observe(
    state: State, tables: Tables, spare: StepList, player: int, planes: int, out: Array
) -> None:
    """Fill the game's own count of `planes`. If `out` has one more, it says who is looking."""
    color = player ^ state.swapped
    _mark_stones(state, tables, spare, color, out[_OWN])
    _mark_stones(state, tables, spare, 1 - color, out[_OPPONENT])
    _copy(out[_BOARD], tables.board)
    _fill(out[_FIRST_COLOR], 1 - color)
    _fill(out[_SWAP], state.pie)
    _fill(out[_PHASE], state.phase)
    _fill(out[_TURN], turn_key(state))
    describe_more(state, tables.squares, out[_COMMON_PLANES:planes])
    if len(out) > planes:
        _fill(out[planes], player)


@entry
def observe(
    states: Records[State],
    tables: Tables,
    lists: Records[StepList],
    player: int,
    planes: int,
    out: Array,
) -> None:
    """Fill the planes that one player sees."""
    _observe(states[0], tables, lists[0], player, planes, out)


@inline
def _load(state: State, empty: Position, games: Games, number: int, tables: Tables) -> None:
    """Load one game into the state. What lies outside its position is rebuilt from its stones."""
    if games.stones.shape[1] > 0:
        restore(state, empty)
        for stone in games.stones[number]:
            if stone == NO_STONE:
                break
            action = stone >> 1
            color = stone & 1
            put_stone(state, tables.codes[action], color)
    restore(state, games.positions[number])


@inline
def _store(state: State, games: Games, number: int, tables: Tables, spare: StepList) -> None:
    save(state, games.positions[number])
    if games.stones.shape[1] > 0:
        spare.count = 0
        stored = 0
        for color in range(2):
            list_stones(state, color, spare)
            for index in range(stored, spare.count):
                games.stones[number, index] = 2 * _action_of(tables, spare.steps[index]) + color
            stored = widened(spare.count)
        games.stones[number, stored] = NO_STONE


@jit
def _reward(state: State) -> float:
    """Player 0's reward for a game that is over."""
    if state.result >= DRAWN:
        return 0.0
    winning_player = state.result ^ state.swapped
    return 1.0 if winning_player == 0 else -1.0


@entry
def step_all(
    states: Records[State],
    empties: Records[Position],
    lists: Records[StepList],
    tables: Tables,
    starts: Games,
    games: Games,
    actions: Array,
    planes: int,
    results: Results,
) -> None:
    """Play a legal action in each game, restart those that end, and fill in the results.

    If `actions` is empty, nothing is played, and the games are only observed.
    """
    state = states[0]
    steps = lists[0]
    for number in range(len(games.stones)):
        _load(state, empties[0], games, number, tables)
        if len(actions) > 0:
            play(state, tables.codes[actions[number]])
            if state.result != ONGOING:
                results.done[number] = True
                results.rewards[number, 0] = _reward(state)
                # Plain negation would make a draw's reward -0.0.
                results.rewards[number, 1] = 0.0 - _reward(state)
                _load(state, empties[0], starts, 0, tables)
            _store(state, games, number, tables, steps)
        results.players[number] = mover(state)
        _observe(state, tables, steps, mover(state), planes, results.observations[number])
        legal(state, steps)
        mask = results.masks[number]
        for index in range(steps.count):
            mask[_action_of(tables, steps.steps[index])] = True
