from linkboard import rules

NORTH, EAST, SOUTH, WEST = 0, 1, 2, 3
# The referee lets play go on if it has tried so many challenges. Most positions need about ten.
MOST_TRIALS = 500


class Mirador(rules.Rules):
    """Link two opposite sides by lines of sight, with a chain that cannot be broken.

    Green starts. A turn is one mirador, which fills 2×2 squares. It may not overlap or touch
    another, except that friends may touch at a corner. A player with nowhere to place must `pass`,
    and two passes in a row draw.

    A mirador looks along its two rows and two columns, as far as the first filled square. It is
    linked to a friend that it sees or touches, and to a side of the board that it sees.

    You win when a chain of yours between opposite sides would survive any **challenge**, in which
    your opponent places as many miradors as they like. A referee sees when that is so.

    With `referee=off` you must say so yourself: `declare`, or `finish` to place once more and then
    declare. Your opponent plays the challenge out, and says `end`. If no chain is left, you lose.
    """

    designer = "Andrew Perkis"
    goal = "link two opposite sides by lines of sight, with a chain that cannot be broken"
    colors = ("green", "blue")
    swap = True
    words = ("pass", "declare", "finish", "end")
    reasons = {"connection": "with a chain that holds", "refuted": "by breaking every chain"}

    # Train and study on a small board, and with the referee. The engine judges a move by random
    # games, and those say nothing if they end in a random declaration.
    size = rules.Number(27, 9, 27, "Squares a side")
    referee = rules.Switch(True, "A referee ends the game, and nobody declares")
    touching = rules.Switch(True, "Friends may touch at a corner")
    sides = rules.Choice("any", "owned", help="Owned: Green needs top and bottom, Blue the others")

    # These are remembered.
    phase = "play"
    has_passed = False

    def board(self):
        # A cell is a place for a mirador: the point where its four squares meet.
        board = rules.grid(self.size - 1, margin=1, owned=self.sides == "owned")
        cell_at = {board.places[name]: cell for name, cell in board.cells.items()}
        self.column = [x for x, y in cell_at]
        self.row = [y for x, y in cell_at]

        def cells_at(columns, rows):
            return {cell_at[x, y] for x in columns for y in rows if (x, y) in cell_at}

        # For each place, those where another mirador would overlap or touch it.
        self.too_near = [cells_at(range(x - 2, x + 3), range(y - 2, y + 3)) for x, y in cell_at]
        self.at_corners = [cells_at((x - 2, x + 2), (y - 2, y + 2)) for x, y in cell_at]

        # For each column or row of squares, the places that cover it, and those on each side of it.
        every = range(self.size)
        self.on_column = [cells_at((x - 1, x), every) for x in every]
        self.on_row = [cells_at(every, (y - 1, y)) for y in every]
        self.above = [cells_at(every, every[y + 1 :]) for y in every]
        self.below = [cells_at(every, every[:y]) for y in every]
        self.right_of = [cells_at(every[x + 1 :], every) for x in every]
        self.left_of = [cells_at(every[:x], every) for x in every]
        return board

    # Where a mirador may stand.

    def closed_by(self, mirador, is_friend):
        """The places that one mirador closes to its friends, or else to its enemies."""
        if is_friend and self.touching:
            return self.too_near[mirador] - self.at_corners[mirador]
        return self.too_near[mirador]

    def open_places(self, color):
        places = self.empty
        for mirador in self.cells - self.empty:
            places -= self.closed_by(mirador, self.owner(mirador) == color)
        return places

    # What is linked, and what must be.

    def ahead(self, mirador, direction):
        if direction == NORTH:
            return self.above[self.row[mirador]]
        if direction == EAST:
            return self.right_of[self.column[mirador]]
        if direction == SOUTH:
            return self.below[self.row[mirador]]
        return self.left_of[self.column[mirador]]

    def along(self, mirador, direction):
        """How far up the board a mirador is, or how far across it."""
        return self.row[mirador] if direction in (NORTH, SOUTH) else self.column[mirador]

    def look(self, mirador, direction, lane, miradors):
        """The mirador that a line of sight meets, or None, and the places that would block it.

        A mirador is two squares wide, so it has two lanes in each direction: 0 and 1.
        """
        if direction in (NORTH, SOUTH):
            line = self.on_column[self.column[mirador] + lane] & self.ahead(mirador, direction)
        else:
            line = self.on_row[self.row[mirador] + lane] & self.ahead(mirador, direction)
        if not line & miradors:
            return None, line
        start = self.along(mirador, direction)
        seen = min(line & miradors, key=lambda other: abs(self.along(other, direction) - start))
        return seen, line - self.ahead(seen, direction)

    def linked_by_touch(self, mirador):
        """The places where a friend is linked to this mirador with no line of sight."""
        return self.at_corners[mirador]

    def may_run(self, color, direction):
        """Whether a colour's chain may run north from the bottom, or east from the left."""
        return self.sides == "any" or direction == (NORTH, EAST)[color]

    # The turn.

    def legal(self):
        places = self.open_places(self.mover)
        if self.phase == "challenge":
            return places | {"end"}
        if self.phase == "finishing":
            return places
        if self.referee:
            return places or {"pass"}
        return places | {"declare", "finish" if places else "pass"}

    def play(self, step):
        if step in self.cells:
            self.place(step)
        if self.referee:
            self.ask_referee()
        else:
            self.play_declaration(step)
        if step == "pass" and self.has_passed:
            self.draw()
        self.has_passed = step == "pass"

    def ask_referee(self):
        if self.survives_every_challenge(self.mover):
            self.win(self.mover, "connection")

    def play_declaration(self, step):
        if step == "end":
            has_chain, _ = self.best_chain(self.opponent, set(), set())
            if has_chain:
                self.win(self.opponent, "connection")
            else:
                self.win(self.mover, "refuted")
        elif self.phase == "challenge":
            self.keep_turn()
        elif step == "finish":
            self.phase = "finishing"
            self.keep_turn()
        elif step == "declare" or self.phase == "finishing":
            self.phase = "challenge"

    # The referee follows any change to closed_by, look, linked_by_touch or may_run. It assumes that
    # a challenge's placements could come in any order, and that they never make a link.

    def survives_every_challenge(self, color):
        """A challenge must block the best chain, so search each way to do that, depth first."""
        challenge = []
        places = self.open_places(1 - color)
        # The zone is every place that would block a chain that has been seen to hold.
        zone = set()
        # For each placement in the challenge, what to go back to when it is taken back.
        earlier_places = []
        earlier_zones = []
        for _ in range(MOST_TRIALS):
            has_chain, blockers = self.best_chain(color, set(challenge), places)
            if not has_chain:
                return False
            if blockers & places:
                place = min(blockers & places)
                challenge.append(place)
                earlier_places.append(places - {place})
                earlier_zones.append(zone)
                places -= self.closed_by(place, is_friend=True)
                zone = set()
                continue
            # This chain holds. Take placements back, as far as one that closed a place in the zone.
            zone |= blockers
            was_in_the_way = False
            while challenge and not was_in_the_way:
                place = challenge.pop()
                places = earlier_places.pop()
                was_in_the_way = bool(self.closed_by(place, is_friend=True) & places & zone)
                zone |= earlier_zones.pop()
            if not was_in_the_way:
                return True
        return False

    def best_chain(self, color, challenge, places):
        """Whether a chain survives a challenge, and what would block the one that is safest."""
        miradors = (self.cells - self.empty) | challenge
        has_chain = False
        best = set()
        for direction in range(2):
            if self.may_run(color, direction):
                found, blockers = self.chain(color, direction, miradors, places)
                if found and (not has_chain or len(blockers & places) < len(best & places)):
                    has_chain = True
                    best = blockers
        return has_chain, best

    def chain(self, color, direction, miradors, places):
        """Dijkstra's search for a chain in one direction, that few of the places would block."""
        unvisited = self.stones(color)
        # Each chain so far has its last mirador, or None at the far side, and what would block it.
        ends = []
        blockers = []
        for mirador in unvisited:
            for lane in range(2):
                seen, line = self.look(mirador, (direction + 2) % 4, lane, miradors)
                if seen is None:
                    ends.append(mirador)
                    blockers.append(line)
        while waiting := [at for at, end in enumerate(ends) if end is None or end in unvisited]:
            best = min(waiting, key=lambda at: len(blockers[at] & places))
            mirador = ends[best]
            if mirador is None:
                return True, blockers[best]
            unvisited -= {mirador}
            for friend in self.linked_by_touch(mirador) & unvisited:
                ends.append(friend)
                blockers.append(blockers[best])
            for way in range(4):
                for lane in range(2):
                    seen, line = self.look(mirador, way, lane, miradors)
                    if seen in unvisited or (seen is None and way == direction):
                        ends.append(seen)
                        blockers.append(blockers[best] | line)
        return False, set()

    # The rest is only for people to read.

    def note(self):
        if self.phase == "challenge":
            return "A challenge: place miradors to break every chain, and then end."
        if self.phase == "finishing":
            return "The next mirador comes with a declaration."
        return "One more pass draws." if self.has_passed else ""

    def why_illegal(self, step):
        if step in self.cells:
            for mirador in sorted(self.cells - self.empty):
                if step in self.closed_by(mirador, self.owner(mirador) == self.mover):
                    return f"{step} would overlap or touch the mirador on {mirador}"
        if self.phase == "challenge":
            return "a challenge is only placements, and then end"
        if self.phase == "finishing":
            return "finish is followed by a placement"
        if step == "pass":
            return "only a player with nowhere left to place may pass"
        if self.referee:
            return "nobody declares or challenges, since the referee ends the game"
        if step == "end":
            return "end closes a challenge, and nobody has declared"
        return "there is nowhere left to place, so declare or pass"

    def marks(self):
        for color in (0, 1):
            own = self.stones(color)
            threats = self.open_places(1 - color)
            yield rules.Stones(own, color, size=2, shape="square")
            for mirador in sorted(own):
                for friend in self.linked_by_touch(mirador) & own:
                    if friend > mirador:
                        yield rules.Line(mirador, friend, color)
                for direction in range(4):
                    for lane in range(2):
                        yield from self.line_marks(mirador, direction, lane, threats)

    def line_marks(self, mirador, direction, lane, threats):
        """A link to a friend, dashed if it can be blocked. Or a link to a side, if it cannot."""
        color = self.owner(mirador)
        seen, line = self.look(mirador, direction, lane, self.cells - self.empty)
        if seen is None and not line & threats:
            end = self.size - 1 if direction in (NORTH, EAST) else -1
        elif seen in self.stones(color) and direction in (NORTH, EAST):
            end = self.along(seen, direction)
        else:
            return
        offsets = [(lane - 0.5, 0), (lane - 0.5, end - self.along(mirador, direction))]
        if direction in (EAST, WEST):
            offsets = [(right, up) for up, right in offsets]
        ends = [(mirador, right, up) for right, up in offsets]
        yield rules.Line(*ends, color, dashed=bool(line & threats))
