"""The compiled side of the learning environments: observations, masks and batched steps."""

from typing import NamedTuple

from linkboard.compiled.contract import (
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
    restore,
    save,
    turn_key,
)
from linkboard.compiled.jit import entry, inline, jit
from linkboard.compiled.structs import Array, Records

PLANES = ("own", "opponent", "board", "first_color", "swap", "phase", "turn")
_OWN, _OPPONENT, _BOARD, _FIRST_COLOR, _SWAP, _PHASE, _TURN = range(len(PLANES))
_OWN_PLANES = len(PLANES)
NO_SQUARE = -1


class Tables(NamedTuple):
    """By action, its step's code and its square on a plane. `actions` is by a code's low bits."""

    codes: Array
    squares: Array
    actions: Array
    board: Array


class Games(NamedTuple):
    """Many games of one ruleset."""

    positions: Records[Position]
    history: Array
    lengths: Array


class Results(NamedTuple):
    """What a step gives back, with a row for each game and a plane's squares in one line."""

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
def _observe(state: State, tables: Tables, spare: StepList, player: int, out: Array) -> None:
    color = player ^ state.swapped
    _mark_stones(state, tables, spare, color, out[_OWN])
    _mark_stones(state, tables, spare, 1 - color, out[_OPPONENT])
    _copy(out[_BOARD], tables.board)
    _fill(out[_FIRST_COLOR], 1 - color)
    _fill(out[_SWAP], state.pie)
    _fill(out[_PHASE], state.phase)
    _fill(out[_TURN], turn_key(state))
    describe_more(state, tables.squares, out[_OWN_PLANES:])


@entry
def observe(
    states: Records[State], tables: Tables, lists: Records[StepList], player: int, out: Array
) -> None:
    """Fill the planes that one player sees."""
    _observe(states[0], tables, lists[0], player, out)


@inline
def _load(state: State, start: Position, games: Games, number: int, tables: Tables) -> None:
    """A game with a `history` has tables outside its position, so it is played again."""
    if games.history.shape[1] == 0:
        restore(state, games.positions[number])
        return
    restore(state, start)
    for index in range(games.lengths[number]):
        play(state, tables.codes[games.history[number, index]])


@inline
def _act(state: State, games: Games, number: int, tables: Tables, action: int) -> None:
    if games.history.shape[1]:
        games.history[number, games.lengths[number]] = action
    games.lengths[number] += 1
    play(state, tables.codes[action])


@jit
def _reward(state: State) -> float:
    """Player 0's."""
    return 0.0 if state.result >= DRAWN else 1.0 - 2.0 * (state.result ^ state.swapped)


@entry
def step_all(
    states: Records[State],
    starts: Records[Position],
    lists: Records[StepList],
    tables: Tables,
    games: Games,
    actions: Array,
    results: Results,
) -> None:
    """Play a legal action in each game, restarting those that end. With none, restart all."""
    state, steps = states[0], lists[0]
    for number in range(len(games.lengths)):
        if len(actions):
            _load(state, starts[0], games, number, tables)
            _act(state, games, number, tables, actions[number])
        if len(actions) and state.result != ONGOING:
            results.done[number] = True
            results.rewards[number, 0] = _reward(state)
            results.rewards[number, 1] = 0.0 - _reward(state)
        if len(actions) == 0 or state.result != ONGOING:
            restore(state, starts[0])
            games.lengths[number] = 0
        save(state, games.positions[number])
        results.players[number] = mover(state)
        _observe(state, tables, steps, mover(state), results.observations[number])
        legal(state, steps)
        mask = results.masks[number]
        for index in range(steps.count):
            mask[_action_of(tables, steps.steps[index])] = True
