from tests.plain.base import Base, flood


def touch(one, other):
    apart = tuple(abs(a - b) for a, b in zip(one, other, strict=True))
    return apart in ((0, 2, 0), (0, 0, 2), (1, 1, 1))


class Referee(Base):
    colors = ("white", "black")

    def __init__(self, options):
        super().__init__(options)
        self.last = 2 * int(options["size"]) - 2
        self.points = {
            f"{level + 1}{chr(97 + x)}{y + 1}": (level, x, y)
            for level in range(int(options["size"]))
            for x in range(level, self.last - level + 1, 2)
            for y in range(level, self.last - level + 1, 2)
        }

    def steps(self):
        balls = [self.points[cell] for cell in self.stones]
        for cell, at in self.points.items():
            below = [ball for ball in balls if ball[0] < at[0] and touch(ball, at)]
            if cell not in self.stones and (at[0] == 0 or len(below) == 4):
                yield cell

    def winners(self):
        every = set(self.points.values())
        for color, axis in (("white", 2), ("black", 1)):
            balls = (self.points[cell] for cell in self.own(color))
            seen = [(z, x, y) for z, x, y in balls if (z + 2, x, y) not in every]
            starts = [ball for ball in seen if ball[axis] == 0]
            reached = flood(starts, lambda at, seen=seen: [b for b in seen if touch(at, b)])
            if any(ball[axis] == self.last for ball in reached):
                yield color

    def judge(self):
        if len(self.stones) == len(self.points):
            (winner,) = self.winners()
            self.result = winner, "connection"
