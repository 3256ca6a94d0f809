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
from filelock import FileLock, Timeout

from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.files import data_folder
from linkboard.server.addresses import own_addresses
from linkboard.server.app import create_app
from linkboard.server.crowds import MAX_CONNECTIONS
from linkboard.server.database import LOCK_NAME
from linkboard.server.guard import USUAL_PORTS, Sharing
from linkboard.server.keys import link_for
from linkboard.server.reception import counted_in
from linkboard.server.warmup import compile_every_games_rules

_LONGEST_SOCKET_MESSAGE = 1024
_SWITCH_SECONDS = 0.001
_QUIET_SECONDS = 3
# For the database's connections, our other processes, and sockets that are not yet counted.
_SPARE_FILES = 256
_ACCEPTED_AT_ONCE = 16
_BACKLOG = 2048
# Unless the owner names another, only a proxy on this computer is believed about its clients.
_PROXIES = "127.0.0.1,::1,::ffff:127.0.0.1"


class _Server(uvicorn.Server):
    """Asyncio has one number for how many connections may wait, and how many it accepts at once.

    Accepting thousands before any can be dropped would use up the open files.
    """

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or ():
            listener.listen(_BACKLOG)


def _most_connections() -> int:
    """As many as the limit on open files allows, once that is raised as far as is useful."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    wanted = MAX_CONNECTIONS + _SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - _SPARE_FILES, files // 4)


def _url(name: str, port: int) -> str:
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"


def _is_every_address(host: str) -> bool:
    """Whether the host is IPv6's `::`, however it is spelt."""
    return ":" in host and not host.strip(":0")


def _open_socket(host: str, port: int) -> socket.socket:
    try:
        # On every address means on IPv4's too, where the printed ones usually lead.
        listener = socket.create_server(
            (host, port),
            family=socket.AF_INET6 if ":" in host else socket.AF_INET,
            dualstack_ipv6=_is_every_address(host) and socket.has_dualstack_ipv6(),
        )
    except (OSError, ValueError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise LinkboardError(
            f"cannot listen on {host}, port {port}: {cause}. Try --port 0"
        ) from None
    # Accepted connections inherit this. Without it a small reply can wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _public_address(url: str) -> SplitResult:
    """The address as browsers send it: its name in ASCII, and no port if that is the usual one."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in USUAL_PORTS and (name := parts.hostname) and parts.port != 0:
            name = name if name.isascii() else idna.encode(name, uts46=True).decode()
            host = f"[{name}]" if ":" in name else name
            port = "" if parts.port in (None, USUAL_PORTS[parts.scheme]) else f":{parts.port}"
            return SplitResult(parts.scheme, host + port, parts.path.rstrip("/") + "/", "", "")
    raise LinkboardError(
        f"--public-url is an address such as https://games.example, not {quoted(url)}"
    )


def _urls_to_share(host: str, bound: str, port: int) -> list[str]:
    """Where other devices may find a server that listens beyond loopback, the likeliest first."""
    if not ipaddress.ip_address(bound).is_unspecified:
        return [_url(host, port)]
    # With no network yet, there is only the name that mDNS will give this computer on one.
    names = own_addresses(with_ipv6=":" in bound) or [_local_name()]
    return [_url(name, port) for name in names]


def _local_name() -> str:
    return f"{socket.gethostname().lower().partition('.')[0]}.local"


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
    """Gives the owner's link. A browser keeps a library for each address, so that link is on the
    shared one, where invitations lead."""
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


def _prepare_games() -> None:
    message = "Compiling the games for this computer. That happens once, in under a minute."
    notice = threading.Timer(_QUIET_SECONDS, print, [message], {"flush": True})
    notice.start()
    try:
        compile_every_games_rules()
    finally:
        notice.cancel()


def listen(
    host: str, port: int, data: Path | None, public_url: str | None, open_browser: bool
) -> None:
    """Serve until interrupted. The socket is opened here, so that a refusal can be a plain one."""
    folder = data_folder(data)
    with _open_socket(host, port) as listener, contextlib.ExitStack() as held:
        try:
            held.enter_context(FileLock(folder / LOCK_NAME, timeout=0))
        except Timeout:
            raise LinkboardError(
                f"another server is using {folder}. Stop it, or give --data"
            ) from None
        bound, port = listener.getsockname()[:2]
        sharing = _sharing(host, bound, port, public_url)
        app = create_app(folder, sharing, _most_connections())
        url = _url("localhost" if ipaddress.ip_address(bound).is_unspecified else bound, port)
        own_link = _print_addresses(url, sharing, app.state.parts.database.owner_key)
        if sharing.address:
            _prepare_games()
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[own_link], daemon=True).start()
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
        # A full collection stalls every game for as long as it takes to walk the libraries.
        gc.freeze()
        # A step changes threads a dozen times, and each time may wait this long for one that draws.
        sys.setswitchinterval(_SWITCH_SECONDS)
        _Server(config).run([listener])
