"""A small Hex program that speaks GTP, with a board of its own: `hex_program.py MEANING [swaps]`.

MEANING is what it makes of `swap-pieces`: `benzene` moves no stone, `pieces` mirrors the first,
and `none` does not know the word. It knows no `swap-sides`, and insists that colours take turns.
"""

import sys

meaning, swaps = sys.argv[1], "swaps" in sys.argv
size, stones, history, may_swap = 0, {}, [], meaning == "pieces"


def mirrored(cell):
    return f"{chr(96 + int(cell[1:]))}{ord(cell[0]) - 96}"


def play(color, move):
    due = "bw"[len(stones) % 2 != (meaning == "pieces" and "swap-pieces" in history)]
    cells = [f"{chr(97 + x)}{y + 1}" for x in range(size) for y in range(size)]
    allowed = [cell for cell in cells if cell not in stones]
    allowed += ["swap-pieces"] * (may_swap and len(history) == 1)
    move = move or (allowed[-1] if swaps and "swap-pieces" in allowed else allowed[0])
    if color != due or move not in allowed:
        return "? illegal move"
    history.append(move)
    if move != "swap-pieces":
        stones[move] = color
    elif meaning == "pieces":
        stones[mirrored(stones.popitem()[0])] = "w"
    return f"= {move}"


for line in sys.stdin:
    name, *rest = line.split()
    answer = "="
    if name in ("boardsize", "clear_board"):
        size, stones, history = int(rest[0]) if rest else size, {}, []
    elif name in ("play", "genmove"):
        answer = play(rest[0], "".join(rest[1:]))
    elif name == "param_game" and meaning == "benzene":
        may_swap = rest == ["allow_swap", "1"]
    else:
        answer = "? unknown command"
    print(f"{answer}\n", flush=True)
