"""A stand-in for Abstract Play, on loopback. Its rules are the plain referees', not Linkboard's."""

import base64
import json
import random
import secrets
import textwrap
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.plain import hex, mirador, strands

BOT = "bot7"
SECRET = "a-secret-of-the-bot"
SCOPE = "stand-in/communicate"
KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))

SEVEN = (
    "6655566/64333346/533222335/5322222235/53222222235/632222122246/6432211122346"
    "/642221222236/53222222235/5322222235/533222335/64333346/6655566"
)
SIX = (
    "644446/4333334/43222234/432222234/4322222234/63222122236"
    "/4322222234/432222234/43222234/4333334/644446"
)
LAYOUTS = {
    "": SEVEN,
    "size-6-random": SIX,
    "size-5-fixed": "64446/433334/4222224/43222234/632212236/43222234/4222224/433334/64446",
    "size-6-fixed": SIX,
    "size-6-fixed-lownumbers": "333333/3222223/32222223/322222223/3222222223/32222122223"
    "/3222222223/322222223/32222223/3222223/333333",
    "size-7-fixed": SEVEN,
}
BOARDS = [
    ("mirador", ""),
    *(("hex", variant) for variant in ["", *(f"size-{size}" for size in (11, 14, 15, 17, 19))]),
    *(("strands", variant) for variant in LAYOUTS),
]


def key_file():
    """The public key, as the site publishes its own."""
    _kind, key = KEY.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).split()
    lines = ['Comment: "256-bit ED25519"', *textwrap.wrap(key.decode(), 64)]
    return "\n".join(["---- BEGIN SSH2 PUBLIC KEY ----", *lines, "---- END SSH2 PUBLIC KEY ----\n"])


def signed(message, age=0):
    """The body and the headers of a request from the site."""
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    timestamp = str(round(time.time() - age))
    nonce = secrets.token_hex(16)
    signature = KEY.sign(f"{timestamp}.{nonce}.".encode() + body)
    headers = {
        "X-Signature-Timestamp": timestamp,
        "X-Signature-Nonce": nonce,
        "X-Signature": base64.b64encode(signature).decode(),
    }
    return {"content": body, "headers": headers}


def in_order(cells):
    return sorted(cells, key=lambda cell: (cell[0], int(cell[1:])))


class Table:
    """One game on the site. `players` are by seat."""

    def __init__(self, name, variant="", players=(BOT, "person"), seed=0):
        self.id = str(uuid.uuid4())
        self.name = name
        self.variants = [variant] if variant else []
        self.players = list(players)
        self.moves = []
        self.swapped = False
        self.winner = None
        self.chance = random.Random(seed)
        self.referee = self._referee(variant)

    def _referee(self, variant):
        if self.name == "hex":
            return hex.Referee({"size": variant.removeprefix("size-") or 13, "swap": "off"})
        if self.name == "mirador":
            return mirador.Referee({"size": 27, "swap": "off"})
        rows = LAYOUTS[variant].split("/")
        if "fixed" not in variant:
            rows = ["".join(self.chance.sample(row, len(row))) for row in rows]
        rules = {"cover": "up-to", "opening": "two", "swap": "off"}
        return strands.Referee({"layout": "/".join(rows), **rules})

    @property
    def mover(self):
        return None if self.winner is not None else self.players[len(self.moves) % 2]

    def _steps(self, move, by_bot):
        """A turn's steps. A person may cut a turn of Strands short, but the bot must not."""
        if self.referee.phase == "challenge":
            return [*move.split("-"), "end"]
        if self.name != "strands":
            assert move not in ("pass", "swap")
            assert "+" not in move
            return [move]
        cells = move.split(",")
        number = self.referee.numbers[cells[0]]
        full = min(number, len(self.referee.empty(number))) if self.moves else 1
        assert cells == in_order(cells)
        assert len(cells) == full or (len(cells) < full and not by_bot)
        return cells if len(cells) == full else [*cells, "end"]

    def play(self, *moves, by_bot=False):
        for move in moves:
            if move == "resign":
                self.end(move, winner=[2 - len(self.moves) % 2])
                continue
            for step in self._steps(move, by_bot):
                assert step in self.referee.legal(), f"{step} is illegal"
                self.referee.play(step)
            self.moves.append(move)
            if self.referee.result:
                self.winner = [1 + self.referee.colors.index(self.referee.result[0])]

    def end(self, last_move, winner):
        self.moves.append(last_move)
        self.winner = winner

    def swap(self):
        self.players.reverse()
        self.swapped = True

    def random_move(self):
        """Any placement, or a turn of Strands that may be short."""
        cells = sorted(step for step in self.referee.legal() if step[-1].isdigit())
        cell = self.chance.choice(cells)
        if self.name != "strands" or not self.moves:
            return cell
        number = self.referee.numbers[cell]
        alike = sorted(self.referee.empty(number))
        count = self.chance.randint(1, min(number, len(alike)))
        return ",".join(in_order(self.chance.sample(alike, count)))

    def notice(self):
        rounds = [self.moves[at : at + 2] for at in range(0, len(self.moves), 2)]
        game = {"metaGame": self.name, "variants": self.variants, "gameid": self.id}
        return {"verb": "move", **game, "clockCurr": 72, "numPlayers": 2, "moves": rounds}

    def summary(self):
        return {
            "id": self.id,
            "metaGame": self.name,
            "players": [{"id": who, "name": who.title(), "time": 1000} for who in self.players],
            "toMove": str(len(self.moves) % 2) if self.mover else "",
            "gameStarted": 1_790_000_000_000,
        }

    def state(self):
        state = {
            "game": self.name,
            "variants": self.variants,
            "gameover": self.winner is not None,
            "winner": self.winner or [],
            "stack": [{}, *({"lastmove": move} for move in self.moves)],
        }
        if self.name == "strands":
            numbers = list(self.referee.numbers.items())
            state["setup"] = {"dataType": "Map", "value": self.chance.sample(numbers, len(numbers))}
        return json.dumps(state)

    def whole(self):
        pie = {"pieInvoked": True} if self.swapped else {}
        return {**self.summary(), **pie, "state": self.state()}


class LostAnswer(Exception):
    """The connection closes with no answer."""


class StandIn:
    """`mishaps` are functions that stand in for the next posts of a move, one each."""

    def __init__(self, stack):
        self.tables = {}
        self.unlisted = set()
        self.saved = {}
        """What a read of a game gives, where that lags behind the game."""
        self.mishaps = []
        self.posted = []
        self.refused = []
        self.relayed = []
        """Requests that came to the stand-in as to a proxy."""
        self.tokens = []
        self.token_seconds = 3600
        self.is_down = False
        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), self._handler()))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        stack.callback(server.shutdown)
        self.api = f"http://127.0.0.1:{server.server_port}/stage/"
        self.token_url = f"http://127.0.0.1:{server.server_port}/oauth2/token"

    def add(self, table):
        self.tables[table.id] = table
        return table

    def _token(self, form):
        wanted = {"client_id": BOT, "client_secret": SECRET, "scope": SCOPE}
        if form != {"grant_type": "client_credentials", **wanted}:
            return 400, {"error": "invalid_client", "you sent": form}
        self.tokens.append(secrets.token_hex(8))
        return 200, {"access_token": self.tokens[-1], "expires_in": self.token_seconds}

    def _read(self, query):
        tables = [table for table in self.tables.values() if table.name == query["metaGame"]]
        if query["query"] == "games":
            running = [table for table in tables if table.mover and table.id not in self.unlisted]
            return 200, [table.summary() for table in running]
        for table in tables:
            if table.id == query["id"]:
                return 200, {"game": self.saved.get(table.id) or table.whole(), "comments": []}
        return 500, {"message": "Unable to get the game"}

    def take(self, posted):
        """Play a move if it is right. Either way the HTTP status is 200."""
        table = self.tables[posted["gameid"]]
        try:
            assert (posted["verb"], posted["metaGame"]) == ("move", table.name)
            assert table.mover == BOT, "it is not the bot's turn"
            table.play(posted["move"], by_bot=True)
        except AssertionError as fault:
            self.refused.append(posted["move"])
            return 200, {"statusCode": 500, "body": json.dumps({"message": str(fault)})}
        return 200, {"statusCode": 200, "body": json.dumps(table.summary())}

    def _move(self, authorization, posted):
        if not self.tokens or authorization != f"Bearer {self.tokens[-1]}":
            return 401, {"message": "Unauthorized"}
        self.posted.append(posted["move"])
        return (self.mishaps.pop(0) if self.mishaps else self.take)(posted)

    def _answer(self, request):
        url = urlsplit(request.path)
        body = request.rfile.read(int(request.headers.get("Content-Length", 0))).decode()
        if url.netloc:
            self.relayed.append(request.path)
        if self.is_down:
            raise LostAnswer
        match request.command, url.path:
            case "POST", "/oauth2/token":
                return self._token(dict(parse_qsl(body)))
            case "GET", "/stage/query":
                return self._read(dict(parse_qsl(url.query)))
            case "POST", "/stage/botQuery":
                return self._move(request.headers["Authorization"], json.loads(body))
        return 307, {}

    def _handler(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                try:
                    status, answer = site._answer(self)
                except LostAnswer:
                    return
                self.send_response(status)
                self.send_header("Location", site.token_url)
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

            def do_POST(self):
                self.do_GET()

            def log_message(self, *_):
                pass

        return Handler
