"""Links to the Hex boards of hexworld.org and trmph.com, which hold the whole game.

A link is a short form of SGF. It is turned into an SGF tree, and read as that.
"""

import functools
import re
from collections.abc import Iterator
from urllib.parse import unquote

from linkboard.core.errors import BadRecord, quoted
from linkboard.records.patterns import OR_STOP
from linkboard.records.record import MAX_TURNS, Pending, Record
from linkboard.records.request import Request
from linkboard.records.sgf.reading import read_tree
from linkboard.records.sgf.syntax import HEX_NUMBER, GameTree, SgfNode
from linkboard.records.swapped_pieces import SWAP_PIECES, SWAP_SIDES
from linkboard.records.titles import COMMENT, is_mostly_moves

LINK = re.compile(
    r"(?:https?://?)?(?:www\.)?(?P<site>hexworld\.org|trmph\.com)/(?P<page>[\w/.-]{0,80}+)"
    r"(?:#|%23)(?P<game>[^\s<>()\[\]{}\"']*+)",
    re.IGNORECASE,
)

_PAGES = {"hexworld.org": r"board/?(?:index\.html)?", "trmph.com": r"hex/board/?"}
# A size such as 13 or 13x13, and then flags for how the site shows the board.
_BOARD = re.compile(rf"(?:([0-9]{{1,3}})(?:x([0-9]{{1,3}}))?)?(?:[rc][0-9]++|[mn]{OR_STOP})*+")
_HEXWORLDS_DEFAULT_SIZE = "11"
_MOVE = re.compile(r":[sSp]|:[rf][bw]|swap|[a-z][0-9]++|(?P<stray>.)")
_WORDS = {":s": SWAP_PIECES, ":S": SWAP_SIDES, ":p": "pass"}
_GIVING_UP = {":r": "resign", ":f": "forfeit"}
"""Each of these is followed by the letter of the colour that gives up."""


def _links_in(text: str) -> list[re.Match[str]]:
    """The links that are not in a comment. Blanking the comments leaves each link in its place."""
    without_comments = COMMENT.sub(lambda comment: re.sub(".", " ", comment[0]), text)
    return list(LINK.finditer(without_comments))


def looks_like(text: str) -> bool:
    """Whether the text has a link outside its comments."""
    # The first test is only there to spare most texts the slower second one.
    return LINK.search(text) is not None and bool(_links_in(text))


def _moves_in(text: str, site: str) -> list[str]:
    # A comma only marks the move that the site shows. The game goes on after it.
    text = text.replace(",", "")
    moves: list[str] = []
    for move in _MOVE.finditer(text):
        if move["stray"] or len(moves) == MAX_TURNS:
            raise BadRecord(f"the link has no move at {quoted(text[move.start() :])}")
        moves.append(move[0])
    repeats_first_move = len(moves) > 1 and moves[0] == moves[1]
    if "swap" in moves or (site == "trmph.com" and repeats_first_move):
        raise BadRecord(
            "the link has a swap, but does not say of which kind. "
            "Write its moves as a list, with swap-pieces or swap-sides"
        )
    return moves


def _size_in(options: str, site: str) -> str:
    """The board's size, as SGF's SZ gives it."""
    board = _BOARD.fullmatch(options)
    sides = [side for side in board.groups() if side] if board else []
    if sides:
        return ":".join(sides)
    if board and site == "hexworld.org":
        return _HEXWORLDS_DEFAULT_SIZE
    raise BadRecord(f"a link gives its board's size first, not {quoted(options)}")


def _as_sgf(link: re.Match[str], line: int) -> SgfNode:
    site = link["site"].lower()
    page = link["page"].lower()
    if not re.fullmatch(_PAGES[site], page):
        raise BadRecord(
            f"only a link that holds a game of Hex is read, not {quoted(page)} at {site}"
        )
    # A link in a sentence may have picked up the sentence's last sign.
    options, _, moves = unquote(link["game"]).rstrip(".;!?").partition(",")
    root = SgfNode(line, {"GM": [HEX_NUMBER], "SZ": [_size_in(options, site)], "AP": [site]})
    node = root
    mover, waiter = "B", "W"
    for move in _moves_in(moves, site):
        if move[:2] in _GIVING_UP:
            values = {move[2].upper(): [_GIVING_UP[move[:2]]]}
        else:
            word = _WORDS.get(move, move)
            values = {mover: [word]}
            if word != SWAP_SIDES:
                mover, waiter = waiter, mover
        node.children.append(SgfNode(line, values))
        node = node.children[0]
    return root


def _record_of(link: re.Match[str], line: int, request: Request, has_text_beside: bool) -> Record:
    try:
        root = _as_sgf(link, line)
    except BadRecord as refusal:
        raise BadRecord(f"line {line}: {refusal}") from None
    return read_tree(GameTree(root, has_text_beside), request).record


def read(text: str, request: Request) -> Iterator[Pending]:
    """A game for each link."""
    other_text = LINK.sub(" ", text)
    for number, words in enumerate(other_text.split("\n"), 1):
        if is_mostly_moves(words):
            raise BadRecord(
                f"line {number}: it has moves as well as a link. Put # before one or the other"
            )
    has_text_beside = any(map(str.isalnum, other_text))
    line = 1
    counted_to = 0
    for link in _links_in(text):
        line += text.count("\n", counted_to, link.start())
        counted_to = link.start()
        yield functools.partial(_record_of, link, line, request, has_text_beside)
