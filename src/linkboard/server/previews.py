"""How a link to a game unfolds in a chat: its title, its description and its picture."""

from typing import NamedTuple

from linkboard.draw import svg
from linkboard.game.game import scene_of
from linkboard.server.table import Table
from linkboard.server.wording import describe_clock, title_of

# Chats crop a picture to about this shape.
WIDTH = 1200
HEIGHT = 630


class Preview(NamedTuple):
    """The words of a link. They are made without the rules, so that no page waits for a compile."""

    title: str
    description: str


def preview_of(table: Table) -> Preview:
    """An invitation, or else the game's players and how it stands."""
    game = title_of(table.spec)
    clock = describe_clock(table.clock)
    if table.invitation and table.is_waiting:
        host = table.names[1 - table.invitation.player] or "A friend"
        return Preview(f"{host} invites you to play {game}", f"{clock}. You need no account.")
    return Preview(f"{' – '.join(table.shown_names)} · {game}", f"{clock}. {table.status}")


def wide_picture_of(table: Table) -> str:
    """The board as SVG, in the middle of a frame that no chat will crop it out of."""
    scene = scene_of(table.game())
    _, _, width, height = scene.bounds
    scene.widen_to(height * WIDTH / HEIGHT, width * HEIGHT / WIDTH)
    return svg.render(scene, "The board", pixels=WIDTH)
