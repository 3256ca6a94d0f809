"""`linkboard abstract-play`."""

import logging
import os
import threading
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from linkboard.core.errors import LinkboardError
from linkboard.core.files import data_folder


def _from_environment(name: str) -> str:
    """No flag carries the secret, since other users of a computer can read a command line."""
    if value := os.environ.get(name, "").strip():
        return value
    raise LinkboardError(f"set {name} to what the site showed when you registered the bot")


def _check_plays_every_game(player: str) -> None:
    """Otherwise the bot would accept games in which it could never move."""
    from linkboard.engine.players import SearchBot, bot_for

    found = bot_for(player, seed=0)
    if isinstance(found, SearchBot) and (found.weights or isinstance(found.book, Path)):
        raise LinkboardError("the bot plays three games, and weights or a book are for just one")


def abstract_play(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")],
    api: Annotated[str, typer.Option(metavar="URL", help="The base of the site's API.")],
    token_url: Annotated[str, typer.Option(metavar="URL", help="Where the site gives tokens.")],
    scope: Annotated[str, typer.Option(help="The site's OAuth scope for bots.")],
    public_key: Annotated[Path, typer.Option(metavar="FILE", help="The site's public key.")],
    player: Annotated[
        str, typer.Option(help="level=1 to level=6, nodes=N or seconds=S.")
    ] = "level=6",
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    data: Annotated[Path | None, typer.Option(help="The folder to keep games in.")] = None,
) -> None:
    """Be a bot for Mirador, Strands and Hex on the site Abstract Play.

    The bot's id and secret come from LINKBOARD_AP_CLIENT_ID and LINKBOARD_AP_CLIENT_SECRET.
    """
    import uvicorn

    from linkboard.abstract_play import endpoint
    from linkboard.abstract_play.bot import SiteBot
    from linkboard.abstract_play.folder import Folder
    from linkboard.abstract_play.site import Site
    from linkboard.core.listening import open_socket, sole_use_of, url_of
    from linkboard.engine.opponents import bot
    from linkboard.records.files import text_of

    site = Site(
        api=api,
        token_url=token_url,
        scope=scope,
        bot_id=_from_environment("LINKBOARD_AP_CLIENT_ID"),
        secret=_from_environment("LINKBOARD_AP_CLIENT_SECRET"),
    )
    with text_of(public_key) as text:
        key = endpoint.public_key(text)
    _check_plays_every_game(player)
    # The site's two stages give a bot different ids, so their games stay apart.
    path = data_folder(data) / "abstract-play" / quote(site.bot_id, safe="")
    folder = Folder(path)

    with open_socket(host, port) as listener, sole_use_of(path / ".lock", "bot"):
        logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
        logging.getLogger("linkboard.abstract_play").setLevel(logging.INFO)
        bound, port, *_ = listener.getsockname()
        print(f"The bot is at {url_of(bound, port)}  (Ctrl-C stops it)")
        print(f"It plays as {player}, and keeps its games in {path}", flush=True)
        site_bot = SiteBot(site, bot(player), folder)
        config = uvicorn.Config(endpoint.endpoint(key, site_bot.notify), log_level="warning")
        # The bot has the main thread, so that nothing answers for a bot that has stopped.
        threading.Thread(target=uvicorn.Server(config).run, args=[[listener]], daemon=True).start()
        site_bot.run()
