from string import ascii_lowercase

AROUND = [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)]
AROUND_IN_HALF_CELLS = [(2, 0), (-2, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]


def flood(starts, near):
    seen, stack = set(starts), list(starts)
    while stack:
        for other in near(stack.pop()):
            if other not in seen:
                seen.add(other)
                stack.append(other)
    return seen


def centred_rows(lengths):
    """Cell name -> (half-cells east of the axis, rows below the top)."""
    return {
        f"{ascii_lowercase[len(lengths) - 1 - y]}{index + 1}": (2 * index - length + 1, y)
        for y, length in enumerate(lengths)
        for index in range(length)
    }


class Base:
    """The pie rule and the turn order. `result` is None, or the winning colour and the reason."""

    def __init__(self, options):
        self.options, self.stones, self.result = options, {}, None
        self.color, self.player, self.turn, self.in_turn = self.colors[0], 0, 0, False
        self.may_swap, self.phase = options["swap"] == "on", "play"

    def set_up(self, setup, to_move):
        self.stones = {cell: color for color, cells in setup.items() for cell in cells}
        self.color, self.player = to_move, self.colors.index(to_move)
        self.may_swap, self.phase = False, "play"
        self.judge()

    def other(self, color):
        return self.colors[1 - self.colors.index(color)]

    def own(self, color):
        return {cell for cell, owner in self.stones.items() if owner == color}

    def legal(self):
        if self.result:
            return set()
        offered = self.may_swap and self.turn == 1 and not self.in_turn and self.phase == "play"
        return set(self.steps()) | ({"swap"} if offered else set())

    def play(self, step):
        if step == "swap":
            self.player, self.turn = 1 - self.player, self.turn + 1
        else:
            self.in_turn = True
            self.apply(step)

    def apply(self, step):
        self.stones[step] = self.color
        self.judge()
        self.next_turn()

    def next_turn(self):
        self.color, self.player = self.other(self.color), 1 - self.player
        self.turn, self.in_turn = self.turn + 1, False

    def outcome(self):
        if self.result is None:
            return None
        winner, reason = self.result
        player = None if winner is None else self.player ^ (winner != self.color)
        return winner, player, reason
