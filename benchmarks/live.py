"""200 live games on loopback: how long a step takes to reach the opponent's socket.

Each game steps every five seconds on average, while four others keep the top level thinking.
"""

import asyncio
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

import httpx
import websockets

import linkboard as lb
from linkboard.engine.analysis import compile_engine

GAMES, ENGINE_GAMES, SECONDS, MEAN_PAUSE = 200, 4, 40, 5
SPECS = ["mirador", "torus", "span", "andantino", "strands", "tangle:seed=1", "hex"]


async def follow(address: str, pages: asyncio.Queue) -> None:
    async with websockets.connect(address, max_size=None) as socket:
        async for message in socket:
            if '"table"' in message[:40]:
                pages.put_nowait(time.perf_counter())


async def friends(client: httpx.AsyncClient, number: int, end: float, delays: list[float]) -> None:
    chance, game = random.Random(number), lb.Game(SPECS[number % len(SPECS)])
    await asyncio.sleep(chance.uniform(0, MEAN_PAUSE))
    made = (await client.post("api/games", json={"game": game.spec})).json()
    address, pages = (
        f"ws{str(client.base_url)[4:]}api/app/games/{made['id']}/live",
        [asyncio.Queue(), asyncio.Queue()],
    )
    tasks = [asyncio.create_task(follow(address, queue)) for queue in pages]
    await asyncio.gather(*(queue.get() for queue in pages))
    while game.outcome is None and time.monotonic() < end:
        await asyncio.sleep(chance.uniform(0, 2 * MEAN_PAUSE))
        mover, step = (
            game.player_to_move,
            chance.choice([s for s in game.legal_moves() if "declare" not in s]),
        )
        body, began = (
            {"token": made["tokens"][mover], "index": len(game.steps), "step": step},
            time.perf_counter(),
        )
        (await client.post(f"api/games/{made['id']}/steps", json=body)).raise_for_status()
        arrivals = [await queue.get() for queue in pages]
        delays.append(1000 * (arrivals[1 - mover] - began))
        game.play(step)
    for task in tasks:
        task.cancel()


async def engine_games(client: httpx.AsyncClient, end: float) -> int:
    moves = 0
    while time.monotonic() < end:
        game_id = secrets.token_hex(8)
        await client.post(
            "api/app/games",
            json={
                "id": game_id,
                "game": "hex:swap=off",
                "opponent": "engine",
                "player": 1,
                "level": 6,
            },
        )
        token = (await client.post(f"api/app/games/{game_id}/seat", json={})).json()["tokens"][1]
        (
            await client.post(
                f"api/app/games/{game_id}/engine", json={"token": token, "revision": 1}
            )
        ).raise_for_status()
        moves += 1
    return moves


async def measure(url: str) -> None:
    delays: list[float] = []
    async with httpx.AsyncClient(
        base_url=url, headers={"X-Visitor": "0" * 16}, timeout=120, trust_env=False
    ) as client:
        for spec in SPECS:
            await client.post("api/app/position", json={"game": spec})
        await engine_games(client, time.monotonic() + 0.1)
        end = time.monotonic() + SECONDS
        thinkers = [asyncio.create_task(engine_games(client, end)) for _ in range(ENGINE_GAMES)]
        await asyncio.gather(*(friends(client, number, end, delays) for number in range(GAMES)))
        moves = sum(await asyncio.gather(*thinkers))
    cuts = statistics.quantiles(delays, n=100)
    print(
        json.dumps(
            {
                "steps": len(delays),
                "engine moves": moves,
                "median ms": round(cuts[49]),
                "99th percentile ms": round(cuts[98]),
            }
        )
    )


if __name__ == "__main__":
    for spec in SPECS:
        compile_engine(lb.Game(spec))
    gc.disable()  # This process's own pauses are not the server's.
    with tempfile.TemporaryDirectory() as data:
        command = [
            sys.executable,
            "-m",
            "linkboard",
            "serve",
            "--no-browser",
            "--port",
            "0",
            "--data",
            data,
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                asyncio.run(measure(re.search(r"http://\S+", server.stdout.readline())[0]))
            finally:
                server.terminate()
