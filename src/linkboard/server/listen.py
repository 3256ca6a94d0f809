"""Starting the server."""

import contextlib
import gc
import ipaddress
import os
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

import idna
import uvicorn
from fastapi import FastAPI

from linkboard import catalog
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.files import data_folder
from linkboard.core.listening import open_socket, sole_use_of, url_of
from linkboard.core.spec import split_spec
from linkboard.precompile import Stage
from linkboard.server.addresses import own_addresses
from linkboard.server.app import create_app
from linkboard.server.context import Parts
from linkboard.server.crowds import MAX_CONNECTIONS
from linkboard.server.database import LOCK_NAME
from linkboard.server.guard import USUAL_PORTS, Sharing
from linkboard.server.keys import link_for
from linkboard.server.reception import counted_in

_LONGEST_SOCKET_MESSAGE = 1024
_SWITCH_SECONDS = 0.001
# Kept for the database's connections, our other processes, and sockets that are not yet counted.
_SPARE_FILES = 256
_ACCEPTED_AT_ONCE = 16
_BACKLOG = 2048
# Unless the owner names another, only a proxy on this computer is believed about its clients.
_PROXIES = "127.0.0.1,::1,::ffff:127.0.0.1"


class _Server(uvicorn.Server):
    """Lets many connections wait to be accepted, but accepts only a few at a time.

    Asyncio has one number for both. Accepting thousands before any can be dropped would use up the
    open files, so it is given the small number, and the socket gets the large one afterwards.
    """

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or ():
            listener.listen(_BACKLOG)


def _most_connections() -> int:
    """Raise the limit on open files as far as is useful, and say how many connections it allows."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    wanted = MAX_CONNECTIONS + _SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - _SPARE_FILES, files // 4)


def _public_address(url: str) -> SplitResult:
    """The address as browsers send it: its name in ASCII, and no port if that is the usual one."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        name = parts.hostname
        if parts.scheme in USUAL_PORTS and name and parts.port != 0:
            if not name.isascii():
                name = idna.encode(name, uts46=True).decode()
            host = f"[{name}]" if ":" in name else name
            port = "" if parts.port in (None, USUAL_PORTS[parts.scheme]) else f":{parts.port}"
            path = parts.path.rstrip("/") + "/"
            return SplitResult(parts.scheme, host + port, path, query="", fragment="")
    raise LinkboardError(
        f"--public-url is an address such as https://games.example, not {quoted(url)}"
    )


def _urls_to_share(host: str, bound: str, port: int) -> list[str]:
    """Where other devices may find a server that listens beyond loopback, the likeliest first."""
    if not ipaddress.ip_address(bound).is_unspecified:
        return [url_of(host, port)]
    # With no network yet, there is only the name that mDNS will give this computer on one.
    names = own_addresses(with_ipv6=":" in bound) or [_local_name()]
    return [url_of(name, port) for name in names]


def _local_name() -> str:
    computer, _, _domain = socket.gethostname().lower().partition(".")
    return f"{computer}.local"


def _sharing(host: str, bound: str, port: int, public_url: str | None) -> Sharing:
    is_loopback = ipaddress.ip_address(bound).is_loopback
    names = () if is_loopback else (host.lower(), socket.gethostname().lower(), _local_name())
    if public_url:
        public = _public_address(public_url)
        return Sharing(public.geturl(), (*names, public.hostname or ""))
    if is_loopback:
        return Sharing()
    likeliest, *others = _urls_to_share(host, bound, port)
    return Sharing(likeliest, names, tuple(others))


def _print_addresses(url: str, sharing: Sharing, owner_key: str) -> str:
    """Print where the server is, and return the owner's link.

    A browser keeps a library for each address. So the owner's link is on the shared address, which
    is where invitations lead.
    """
    link = link_for(owner_key, owner_key)
    own_link = f"{sharing.address or url}#{link}"
    print(f"Linkboard is at {url}  (Ctrl-C stops it)")
    if sharing.address:
        print(f"The address to share is {sharing.address}")
    print(f"Your own link, which opens your library and lab in any browser: {own_link}")
    if sharing.address:
        print(f"If this computer cannot reach that address, use {url}#{link}")
    if sharing.other_addresses:
        print(f"On this computer's other networks it is at {', '.join(sharing.other_addresses)}")
    sys.stdout.flush()
    return own_link


def _compile_rules_on_fast_clocks(parts: Parts) -> None:
    """After an upgrade in the middle of timed games, no player's clock must pay for the compile."""
    names = set()
    for spec in parts.store.specs_on_fast_clocks():
        if catalog.is_loaded(spec):
            name, _options = split_spec(spec)
            names.add(name)
    compiles = [parts.pool.warmup.ask_for(name, Stage.RULES) for name in names]
    if any(compiles):
        print("Compiling the rules of the games whose clocks are running.", flush=True)
    for awaited in compiles:
        if awaited:
            awaited.ended.result()


def _run(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        loop="asyncio",
        http=counted_in(app.state.parts.connections),
        backlog=_ACCEPTED_AT_ONCE,
        forwarded_allow_ips=os.environ.get("FORWARDED_ALLOW_IPS", _PROXIES),
        log_level="warning",
        timeout_graceful_shutdown=1,
        ws_max_size=_LONGEST_SOCKET_MESSAGE,
        ws_per_message_deflate=False,
    )
    # A full collection stalls every game for as long as it takes to walk the libraries' objects.
    gc.freeze()
    # A step changes threads a dozen times, and each time may wait this long for one that draws.
    sys.setswitchinterval(_SWITCH_SECONDS)
    _Server(config).run([listener])


def listen(
    host: str,
    port: int,
    data: Path | None,
    public_url: str | None,
    *,
    open_browser: bool,
    compile_ahead: bool,
) -> None:
    """Serve until interrupted."""
    folder = data_folder(data)
    with open_socket(host, port) as listener, sole_use_of(folder / LOCK_NAME, "server"):
        bound, port, *_ = listener.getsockname()
        sharing = _sharing(host, bound, port, public_url)
        app = create_app(folder, sharing, _most_connections())
        parts: Parts = app.state.parts
        url = url_of("localhost" if ipaddress.ip_address(bound).is_unspecified else bound, port)
        own_link = _print_addresses(url, sharing, parts.database.owner_key)
        with parts.pool.warmup.running(folder, works_ahead=compile_ahead):
            _compile_rules_on_fast_clocks(parts)
            if open_browser:
                threading.Thread(target=webbrowser.open, args=[own_link], daemon=True).start()
            _run(app, listener)
