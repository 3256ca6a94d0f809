"""200 live games on loopback: how long a step takes to reach the opponent's socket, and how long
the engine takes over a move at level 3.

Each game steps every five seconds on average. Meanwhile four visitors keep the top level thinking,
three keep the longest analyses waiting, and one keeps forty requests for GIFs open.
"""

import asyncio
import functools
import gc
import json
import random
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable

import httpx
import websockets

import linkboard as lb
from linkboard.engine.compiling import compile_engine

GAMES = 200
SECONDS = 60
MEAN_PAUSE = 5
DEEP_GAMES = 4
ANALYSES = 3
GIFS = 40
SPECS = ["mirador", "torus", "span", "andantino", "strands", "tangle:seed=1", "hex"]


def new_visitor() -> dict[str, str]:
    return {"X-Visitor": secrets.token_hex(16)}


def random_step(game: lb.Game, chance: random.Random) -> str:
    return chance.choice([step for step in game.legal_moves() if "declare" not in step])


async def follow(address: str, pages: asyncio.Queue) -> None:
    async with websockets.connect(address, max_size=None) as socket:
        async for message in socket:
            if '"table"' in message[:40]:
                pages.put_nowait(time.perf_counter())


async def friends(client: httpx.AsyncClient, number: int, end: float) -> list[float]:
    """The milliseconds that each step of one game took."""
    chance = random.Random(number)
    game = lb.Game(SPECS[number % len(SPECS)])
    delays = []
    await asyncio.sleep(chance.uniform(0, MEAN_PAUSE))
    made = (await client.post("api/games", json={"game": game.spec})).json()
    address = f"ws{str(client.base_url)[4:]}api/app/games/{made['id']}/live"
    pages = [asyncio.Queue(), asyncio.Queue()]
    tasks = [asyncio.create_task(follow(address, queue)) for queue in pages]
    await asyncio.gather(*(queue.get() for queue in pages))
    while game.outcome is None and time.monotonic() < end:
        await asyncio.sleep(chance.uniform(0, 2 * MEAN_PAUSE))
        mover = game.player_to_move
        step = random_step(game, chance)
        body = {"token": made["tokens"][mover], "index": len(game.steps), "step": step}
        began = time.perf_counter()
        (await client.post(f"api/games/{made['id']}/steps", json=body)).raise_for_status()
        arrivals = [await queue.get() for queue in pages]
        delays.append(1000 * (arrivals[1 - mover] - began))
        game.play(step)
    for task in tasks:
        task.cancel()
    return delays


async def engine_move(client: httpx.AsyncClient, game: lb.Game, level: int) -> float:
    """The milliseconds that a new visitor waits for the engine's whole turn."""
    post = functools.partial(client.post, headers=new_visitor())
    game_id = secrets.token_hex(8)
    path = f"api/app/games/{game_id}"
    human = 1 - game.player_to_move
    table = {"id": game_id, "game": game.spec, "steps": game.steps, "opponent": "engine"}
    await post("api/app/games", json=table | {"player": human, "level": level})
    token = (await post(f"{path}/seat", json={})).json()["tokens"][human]
    began = time.perf_counter()
    state = {"revision": 1, "player_to_move": 1 - human}
    while state["player_to_move"] == 1 - human:
        action = {"token": token, "revision": state["revision"]}
        (await post(f"{path}/engine", json=action)).raise_for_status()
        state = (await client.get(f"api/games/{game_id}")).json()
    return 1000 * (time.perf_counter() - began)


async def level_3_moves(client: httpx.AsyncClient, end: float) -> list[float]:
    """One a second, in each game in turn, after some random steps."""
    chance = random.Random(0)
    delays = []
    while time.monotonic() < end:
        game = lb.Game(SPECS[len(delays) % len(SPECS)])
        for _ in range(chance.randrange(5, 9)):
            game.play(random_step(game, chance))
        delays.append(await engine_move(client, game, 3))
        await asyncio.sleep(1)
    return delays


async def repeat(name: str, job: Callable[[], Awaitable[object]], done: Counter[str]) -> None:
    while True:
        answer = await job()
        is_refused = isinstance(answer, httpx.Response) and answer.is_error
        done[f"{name} refused" if is_refused else name] += 1
        await asyncio.sleep(is_refused)


async def start_load(client: httpx.AsyncClient, done: Counter[str]) -> list[asyncio.Task]:
    """The heavy work. The GIFs are half one visitor's, and half under made-up names."""
    tree = (await client.get("api/app/records/example/mirador")).json()["tree"]
    question = {"game": "mirador", "steps": ["e4"], "seconds": 4, "book": False}
    # A move from the opening book would be no load at all.
    out_of_book = lb.Game("hex:swap=off")
    for step in ("a1", "k11", "a11"):
        out_of_book.play(step)
    names = [new_visitor()] * (GIFS // 2) + [new_visitor() for _ in range(GIFS // 2)]

    def request(path: str, body: object, visitor: dict[str, str]) -> Callable[[], Awaitable]:
        return functools.partial(client.post, f"api/app/{path}", json=body, headers=visitor)

    jobs = [
        *[("level-6 moves", lambda: engine_move(client, out_of_book, 6))] * DEEP_GAMES,
        *[("analyses", request("analysis", question, new_visitor())) for _ in range(ANALYSES)],
        *[("GIFs", request("records/file/gif", {"tree": tree}, name)) for name in names],
    ]
    return [asyncio.create_task(repeat(name, job, done)) for name, job in jobs]


def summary_of(delays: list[float]) -> dict[str, int]:
    cuts = statistics.quantiles(delays, n=100, method="inclusive")
    figures = {"median ms": cuts[49], "99th percentile ms": cuts[98], "most ms": max(delays)}
    return {"count": len(delays)} | {name: round(value) for name, value in figures.items()}


async def measure(url: str) -> dict[str, object]:
    # The server closes a connection that is idle for five seconds, and a request just then fails.
    limits = httpx.Limits(max_connections=None, keepalive_expiry=2)
    done = Counter[str]()
    settings = {"base_url": url, "timeout": None, "trust_env": False, "limits": limits}
    # Choosing among many open connections takes httpx time, so the load has a client of its own.
    async with httpx.AsyncClient(**settings) as client, httpx.AsyncClient(**settings) as heavy:
        for spec in SPECS:
            await client.post("api/app/position", json={"game": spec})
            await engine_move(client, lb.Game(spec), 3)
        end = time.monotonic() + SECONDS
        load = await start_load(heavy, done)
        games = (friends(client, number, end) for number in range(GAMES))
        moves, *steps = await asyncio.gather(level_3_moves(client, end), *games)
        for task in load:
            if not task.cancel():
                task.result()
    every_step = [delay for delays in steps for delay in delays]
    return {"steps": summary_of(every_step), "level-3 moves": summary_of(moves), "load": done}


if __name__ == "__main__":
    for spec in SPECS:
        compile_engine(lb.Game(spec))
    gc.disable()  # This process's own pauses are not the server's.
    with tempfile.TemporaryDirectory() as data:
        flags = ["--no-browser", "--port", "0", "--data", data]
        command = [sys.executable, "-m", "linkboard", "serve", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = re.search(r"http://\S+", server.stdout.readline())[0]
                print(json.dumps(asyncio.run(measure(url))))
            finally:
                server.terminate()
