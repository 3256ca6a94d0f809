"""A stand-in for a browser's push service, on loopback."""

import base64
import contextlib
import json
import os
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from websockets.sync.server import serve


def encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Delivery(NamedTuple):
    path: str
    headers: dict
    body: bytes


class Service:
    """It answers with the `statuses` that are queued, and then with 201."""

    def __init__(self, stack):
        self.deliveries = queue.Queue()
        self.statuses = []
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                self.send_response(service.statuses.pop(0) if service.statuses else 201)
                self.send_header("Location", "/elsewhere")
                self.send_header("Content-Length", "0")
                self.end_headers()
                service.deliveries.put(Delivery(self.path, self.headers, body))

            def log_message(self, *_):
                pass

        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        stack.callback(server.shutdown)
        self.url = f"http://127.0.0.1:{server.server_port}"

    def next(self):
        return self.deliveries.get(timeout=30)

    @contextlib.contextmanager
    def for_firefox(self):
        """Speak Mozilla's protocol to one browser. This gives its address, and a way to relay."""
        channels = []

        def talk(socket):
            for message in map(json.loads, socket):
                reply = {"messageType": message.get("messageType"), "status": 200}
                if reply["messageType"] == "hello":
                    socket.send(json.dumps(reply | {"uaid": "1" * 32, "use_webpush": True}))
                elif reply["messageType"] in ("register", "unregister"):
                    reply |= {"channelID": message["channelID"], "pushEndpoint": f"{self.url}/fox"}
                    channels.append((socket, message["channelID"]))
                    socket.send(json.dumps(reply))

        def relay(delivery):
            socket, channel = channels[-1]
            message = {"messageType": "notification", "channelID": channel, "version": "1"}
            message |= {"data": encoded(delivery.body), "headers": {"encoding": "aes128gcm"}}
            socket.send(json.dumps(message))

        with serve(talk, "127.0.0.1", 0, subprotocols=["push-notification"]) as server:
            threading.Thread(target=server.serve_forever).start()
            yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}/", relay


class Device:
    """What a browser keeps of its subscription."""

    def __init__(self, endpoint):
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._auth = os.urandom(16)
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": encoded(point), "auth": encoded(self._auth)}
        self.subscription = {"endpoint": endpoint, "keys": keys}

    def read(self, delivery):
        text = http_ece.decrypt(delivery.body, private_key=self._key, auth_secret=self._auth)
        return json.loads(text)
