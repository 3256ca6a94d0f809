"""The steps of the shipped games that are words and not cells, and their codes.

Every shipped game lists all five words, although most use only one or two. `Game.actions` ends
with this list, as `docs/learning.md` promises, so the models that users have trained have an
output for each word. The shipped networks also have a feature for each code. Neither the list nor
its order may therefore change. A designer's game has `swap` and its own words instead.
"""

WORDS = ("swap", "end", "take", "pass", "declare")
"""Word number i has the code -1 - i. That of `swap` is `rule_hooks.SWAP`."""

END = -2
TAKE = -3
PASS = -4
DECLARE = -5
