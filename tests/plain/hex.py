from tests.plain.base import AROUND, Base, flood


class Referee(Base):
    colors = ("black", "white")

    def steps(self):
        span = range(int(self.options["size"]))
        return {f"{chr(97 + x)}{y + 1}" for x in span for y in span} - set(self.stones)

    def judge(self):
        for color, axis in (("black", 1), ("white", 0)):
            own = {(ord(cell[0]) - 97, int(cell[1:]) - 1) for cell in self.own(color)}
            reached = flood(
                [at for at in own if at[axis] == 0],
                lambda at, own=own: own & {(at[0] + x, at[1] + y) for x, y in AROUND},
            )
            if any(at[axis] == int(self.options["size"]) - 1 for at in reached):
                self.result = color, "connection"
