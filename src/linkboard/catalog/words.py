"""The words that the first seven games were released with, whether or not they use them.

Each is one of a game's actions, so models that were trained on these games rely on all five.
The codes are compiled into the games' rules, and must never change.
"""

WORDS = ("swap", "end", "take", "pass", "declare")
END, TAKE, PASS, DECLARE = -2, -3, -4, -5
