"""What a server claims as it starts: a port, and a folder of its own."""

import contextlib
import socket
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from linkboard.core.errors import LinkboardError


def url_of(name: str, port: int) -> str:
    """The plain HTTP address of a host's port."""
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"


def _is_every_address(host: str) -> bool:
    """Whether the host is IPv6's `::`, however it is spelt."""
    return ":" in host and not host.strip(":0")


def open_socket(host: str, port: int) -> socket.socket:
    """A listening socket. Uvicorn could open its own, but its refusal would be no plain one."""
    try:
        # `::` must take IPv4 too, since the printed addresses are usually of that kind.
        listener = socket.create_server(
            (host, port),
            family=socket.AF_INET6 if ":" in host else socket.AF_INET,
            dualstack_ipv6=_is_every_address(host) and socket.has_dualstack_ipv6(),
        )
    except (OSError, ValueError, TypeError) as error:
        cause, _, _details = str(getattr(error, "strerror", error)).partition(" (")
        raise LinkboardError(
            f"cannot listen on {host}, port {port}: {cause}. Try --port 0"
        ) from None
    # Accepted connections inherit this. Without it a small reply can wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextlib.contextmanager
def sole_use_of(lock_file: Path, user: str) -> Iterator[None]:
    """Hold the folder that a lock file is in, or refuse if another such `user` has it."""
    try:
        held = FileLock(lock_file, timeout=0).acquire()
    except Timeout:
        folder = lock_file.parent
        raise LinkboardError(f"another {user} is using {folder}. Stop it, or give --data") from None
    with held:
        yield
