"""Links to the Hex boards of hexworld.org and trmph.com, which hold the whole game.

A link's moves are those of SGF in short, so they are read as that.
"""

import functools
import re
from collections.abc import Iterator
from urllib.parse import unquote

from linkboard.core.errors import BadRecord, quoted
from linkboard.records import sgf
from linkboard.records.patterns import OR_STOP
from linkboard.records.record import MAX_TURNS, Pending, Record
from linkboard.records.request import Request
from linkboard.records.sgf_syntax import Node
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES
from linkboard.records.titles import COMMENT, is_mostly_moves

LINK = re.compile(
    r"(?:https?://?)?(?:www\.)?(?P<site>hexworld\.org|trmph\.com)/(?P<page>[\w/.-]{0,80}+)"
    r"(?:#|%23)(?P<game>[^\s<>()\[\]{}\"']*+)",
    re.IGNORECASE,
)

_PAGES = {"hexworld.org": r"board/?(?:index\.html)?", "trmph.com": r"hex/board/?"}
_BOARD = re.compile(rf"(?:([0-9]{{1,3}})(?:x([0-9]{{1,3}}))?)?(?:[rc][0-9]++|[mn]{OR_STOP})*+")
_MOVE = re.compile(r":[sSp]|:[rf][bw]|swap|[a-z][0-9]++|(.)")
_WORDS = {":s": SWAP_PIECES, ":S": SWAP_SIDES, ":p": "pass", ":r": "resign", ":f": "forfeit"}


def _links_in(text: str) -> list[re.Match[str]]:
    """Those that are no part of a comment."""
    return list(LINK.finditer(COMMENT.sub(lambda comment: re.sub(".", " ", comment[0]), text)))


def looks_like(text: str) -> bool:
    """Whether the text has a link."""
    return LINK.search(text) is not None and bool(_links_in(text))


def _moves_in(text: str, site: str) -> list[str]:
    """A comma marks the move on show. The game goes on after it."""
    moves: list[str] = []
    for move in _MOVE.finditer(text.replace(",", "")):
        if move[1] or len(moves) == MAX_TURNS:
            raise BadRecord(f"the link has no move at {quoted(move.string[move.start() :])}")
        moves.append(move[0])
    if "swap" in moves or (site == "trmph.com" and moves[1:] and moves[0] == moves[1]):
        raise BadRecord(
            "the link has a swap, but does not say of which kind. "
            "Write its moves as a list, with swap-pieces or swap-sides"
        )
    return moves


def _tree(link: re.Match[str], line: int) -> Node:
    site, page = link["site"].lower(), link["page"].lower()
    if not re.fullmatch(_PAGES[site], page):
        raise BadRecord(
            f"only a link that holds a game of Hex is read, not {quoted(page)} at {site}"
        )
    options, _, moves = unquote(link["game"]).rstrip(".;!?").partition(",")
    if not (board := _BOARD.fullmatch(options)) or not (board[1] or site == "hexworld.org"):
        raise BadRecord(f"a link gives its board's size first, not {quoted(options)}")
    size = ":".join(filter(None, board.groups())) or "11"
    node = root = Node(line, {"GM": ["11"], "SZ": [size], "AP": [site]})
    mover = 0
    for move in _moves_in(moves, site):
        gives_up = move[:2] in (":r", ":f")
        color = move[2].upper() if gives_up else "BW"[mover]
        node.children.append(Node(line, {color: [_WORDS.get(move[:2], move)]}))
        node, mover = node.children[0], mover ^ (not gives_up and move != ":S")
    return root


def _record_of(link: re.Match[str], line: int, request: Request, has_text: bool) -> Record:
    try:
        root = _tree(link, line)
    except BadRecord as refusal:
        raise BadRecord(f"line {line}: {refusal}") from None
    return sgf.read_tree(root, request, has_text).record


def read(text: str, request: Request) -> Iterator[Pending]:
    """A game for each link."""
    rest = LINK.sub(" ", text)
    for number, words in enumerate(rest.split("\n"), 1):
        if is_mostly_moves(words):
            raise BadRecord(
                f"line {number}: it has moves as well as a link. Put # before one or the other"
            )
    has_text, line, counted = any(map(str.isalnum, rest)), 1, 0
    for link in _links_in(text):
        line, counted = line + text.count("\n", counted, link.start()), link.start()
        yield functools.partial(_record_of, link, line, request, has_text)
