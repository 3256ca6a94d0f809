"""The examples at the end of each `--help`."""

EXAMPLES = {
    "serve": ["serve", "serve --host 0.0.0.0 --no-browser"],
    "play": ["play mirador", "play strands --against level=5 --as white --save club.lbr"],
    "show": ["show torus:size=3", "show game.lbr -o move-14.png --turn 14 --numbers"],
    "analyze": ['analyze mirador --moves "e4 t5" --seconds 2'],
    "review": ["review game.lbr", "review game.lbr -o game.html", "review trial --losses random"],
    "solve": ["solve span", "solve hex:size=5,swap=off --moves c3 --out proof"],
    "verify": ["verify andantino", "verify proof"],
    "new": ["new mine.py --like mirador"],
    "check": ["check my_game.py", "check torus:size=3"],
    "book": ["book mirador --moves e4", "book my_game.py --minutes 10 --out my-book"],
    "match": [
        "match torus level=4 level=3 random --games 100 --out ladder",
        "match andantino my_bot.py:MyBot level=1 level=2 --gauntlet --out trial",
    ],
    "study": ["study torus", "study strands:size=4 strands:size=4,seed=1 --games 40"],
    "tune": ["tune strands:size=5"],
    "train": ["train my_game.py --minutes 10 --out weights"],
    "claims": ["claims torus"],
    "gtp": ["gtp hex:swap=off --player level=3"],
    "abstract-play": [
        "abstract-play --port 8643 --api URL --token-url URL --scope SCOPE --public-key key.txt"
    ],
    "games": ["games"],
    "labyrinth": ["labyrinth --count 3 --seed 1", "labyrinth --tiles -o tiles.pdf"],
    "compile": ["compile", "compile mirador my_game.py"],
    "backup": ["backup games.sqlite3"],
}
"""By command, what follows `linkboard` on the command line."""

FIRST_EXAMPLES = ["serve", "play mirador", "analyze hex --moves f6", "play --help"]
"""The examples for `linkboard --help` itself."""

# Click wraps every paragraph that does not begin with this line.
_KEEP_LINES = "\b"


def epilog_of(examples: list[str]) -> str:
    """The examples, as the last paragraph of a help text."""
    heading = "Example:" if len(examples) == 1 else "Examples:"
    return "\n".join([_KEEP_LINES, heading, *(f"  linkboard {line}" for line in examples)])
