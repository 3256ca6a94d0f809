from tests.plain.base import Base, flood

COLUMNS = [*"abcdefghijklmnopqrstuvwxyz", "aa", "ab", "ac", "ad", "ae"]
SIDES = {(-1, 0): "left", (1, 0): "right", (0, -1): "bottom", (0, 1): "top"}
AXES = [("left", "right"), ("bottom", "top")]


def squares(at):
    return [(at[0] + x, at[1] + y) for x in (0, 1) for y in (0, 1)]


def clash(one, other, friendly):
    apart = (abs(one[0] - other[0]), abs(one[1] - other[1]))
    return max(apart) <= 2 and not (friendly and apart == (2, 2))


class Referee(Base):
    colors = ("green", "blue")

    def __init__(self, options):
        super().__init__(options)
        self.size, self.passes = int(options["size"]), 0
        span = range(self.size - 1)
        self.places = {f"{COLUMNS[x]}{y + 1}": (x, y) for x in span for y in span}
        self.names = {at: name for name, at in self.places.items()}

    def placements(self, color):
        closed = {
            self.names.get((x + dx, y + dy))
            for cell, owner in self.stones.items()
            for x, y in [self.places[cell]]
            for dx in range(-2, 3)
            for dy in range(-2, 3)
            if clash((0, 0), (dx, dy), owner == color)
        }
        return set(self.places) - closed

    def steps(self):
        cells = self.placements(self.color)
        if self.phase == "challenge":
            return cells | {"end"}
        return (cells or {"pass"}) | {f"{cell}+declare" for cell in cells} | {"declare"}

    def links(self, color):
        """Each connection as its two ends and the empty squares between them."""
        covering = {square: cell for cell in self.stones for square in squares(self.places[cell])}
        own = self.own(color)
        for cell in sorted(own):
            yield from (
                (cell, c, [])
                for c in own - {cell}
                if clash(self.places[cell], self.places[c], False)
            )
            for x, y in squares(self.places[cell]):
                for (dx, dy), side in SIDES.items():
                    at, crossed = (x + dx, y + dy), []
                    while min(at) >= 0 and max(at) < self.size and at not in covering:
                        crossed.append(at)
                        at = (at[0] + dx, at[1] + dy)
                    if at not in covering or covering[at] in own - {cell}:
                        yield cell, covering.get(at, side), crossed

    def connected(self, color):
        near = {}
        for cell, other, _ in self.links(color):
            near.setdefault(cell, set()).add(other)
        for start, goal in AXES:
            reached = flood([c for c in near if start in near[c]], lambda at: near.get(at, ()))
            if goal in reached:
                return True
        return False

    def judge(self):
        """Nobody wins without declaring."""

    def apply(self, step):
        self.passes = self.passes + 1 if step == "pass" else 0
        if step.removesuffix("+declare") in self.places:
            self.stones[step.removesuffix("+declare")] = self.color
        if step == "end":
            declarer = self.other(self.color)
            held = self.connected(declarer)
            self.result = (declarer, "connection") if held else (self.color, "refuted")
        elif self.passes == 2:
            self.result = None, "draw"
        elif self.phase == "play":
            self.phase = "challenge" if step.endswith("declare") else "play"
            self.next_turn()
