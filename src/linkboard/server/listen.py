"""Starting the server."""

import ipaddress
import socket
import threading
import webbrowser
from pathlib import Path

import uvicorn

from linkboard.core.errors import LinkboardError
from linkboard.core.files import data_folder
from linkboard.server.app import create_app


def listen(host: str, port: int, data: Path | None, open_browser: bool) -> None:
    """Serve until interrupted. The socket is opened here, so that a refusal can be a plain one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise LinkboardError(
            f"cannot listen on {host}, port {port}: {cause}. Try --port 0"
        ) from None
    with listener:
        # Accepted connections inherit this. Without it a small reply can wait 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        app = create_app(data_folder(data), loopback_only=address.is_loopback)
        name = socket.gethostname() if address.is_unspecified else host
        url = f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
        print(f"Linkboard is at {url}  (Ctrl-C stops it)", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])
