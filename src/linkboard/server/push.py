"""Web Push: the server's key, the browsers that have subscribed, and sending one of them a message.

A subscription names the address that the server will post to. So only the browsers' own push
services are accepted, and no redirect is followed.
"""

import base64
import hashlib
import json
import logging
import re
import time
from http import HTTPStatus
from urllib.parse import urlsplit

import requests
import sqlalchemy as sa
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid
from pydantic import BaseModel, Field
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from linkboard.core.errors import LinkboardError
from linkboard.server import quotas
from linkboard.server.addresses import Client
from linkboard.server.database import Database
from linkboard.server.table import DAY

# The services of Chrome and its kin, Firefox, Safari, and Edge on Windows.
KNOWN_SERVICES = re.compile(
    r"https://(fcm\.googleapis\.com|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]+\.push\.apple\.com|[a-z0-9-]+\.notify\.windows\.com)/[!-~]+"
)
MOST_BROWSERS_A_LIBRARY = 10
_KEY_SETTING = "push_key"
_PATIENCE_SECONDS = 10
# A service keeps a message this long for a phone that is off.
_KEPT_SECONDS = 7 * DAY
_LONGEST_TOPIC = 32
_DEAD = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_RETRY = Retry(
    total=3,
    backoff_factor=1,
    allowed_methods=["POST"],
    status_forcelist=[429, 500, 502, 503, 504],
    respect_retry_after_header=False,
)

_log = logging.getLogger(__name__)


class BrowserKeys(BaseModel):
    """What a message is encrypted with, so that only one browser can read it. Both are base64."""

    p256dh: str = Field(pattern=r"^[\w-]{87}=?$")
    auth: str = Field(pattern=r"^[\w-]{22}(==)?$")


class Endpoint(BaseModel):
    """The address of a subscription."""

    endpoint: str = Field(max_length=2000)


class Subscription(Endpoint):
    """A browser's `PushSubscription`."""

    keys: BrowserKeys


def _check(subscription: Subscription) -> None:
    if not KNOWN_SERVICES.fullmatch(subscription.endpoint):
        raise LinkboardError("this server does not know this browser's push service")
    try:
        point = base64.urlsafe_b64decode(subscription.keys.p256dh + "=")
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        raise LinkboardError("this browser's key for notifications is not valid") from None


def _contact_for(address: str | None) -> str:
    """A service wants a site or a mailbox for the sender. Apple's refuses one at localhost."""
    host = urlsplit(address or "").hostname or ""
    if re.fullmatch(r"[\w-]+(\.[\w-]+)+", host):
        return f"https://{host}"
    return "mailto:linkboard@example.org"


class Push:
    """`public_key` is what a browser subscribes with. `address` is the server's own, if shared."""

    def __init__(self, database: Database, address: str | None) -> None:
        self._database = database
        self._subscriptions = database.tables["subscriptions"]
        self._ledger = quotas.Ledger(database)
        self._contact = _contact_for(address)
        self._key = self._stored_key()
        point = self._key.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.public_key = list(point)

    def _stored_key(self) -> Vapid:
        """A new database gets a new key."""
        if pem := self._database.setting(_KEY_SETTING):
            return Vapid.from_pem(pem.encode())
        key = Vapid()
        key.generate_keys()
        self._database.set_setting(_KEY_SETTING, key.private_pem().decode())
        return key

    def subscribe(self, client: Client, subscription: Subscription) -> bool:
        """Tell this browser of the client's games alone. This gives whether that is new."""
        _check(subscription)
        table = self._subscriptions
        with self._database.writing() as connection:
            visitor = self._database.heir_of(connection, client.name)
            own = sa.select(table.c.endpoint).where(table.c.visitor == visitor)
            if subscription.endpoint in connection.scalars(own).all():
                return False
            row = subscription.model_dump() | {"visitor": visitor, "made": time.time()}
            connection.execute(table.insert().prefix_with("OR REPLACE"), row)
            oldest = own.order_by(table.c.made.desc()).offset(MOST_BROWSERS_A_LIBRARY)
            connection.execute(table.delete().where(table.c.endpoint.in_(oldest)))
            self._ledger.charge(connection, quotas.SUBSCRIPTIONS, client, subscription.endpoint)
        return True

    def unsubscribe(self, endpoint: str) -> None:
        """Forget a browser. Only it and its service know its endpoint."""
        table = self._subscriptions
        with self._database.writing() as connection:
            connection.execute(table.delete().where(table.c.endpoint == endpoint))

    def send(self, visitor: str, since: float, message: dict[str, str]) -> None:
        """Send news that arose at the time `since` to the browsers that had subscribed by then."""
        table = self._subscriptions
        wanted = table.select().where(table.c.visitor == visitor, table.c.made <= since)
        with self._database.reading() as connection:
            rows = connection.execute(wanted).all()
        for row in rows:
            self._send_to(Subscription(**row._asdict()), message)

    def _send_to(self, subscription: Subscription, message: dict[str, str]) -> None:
        # This brings in aiohttp, which a server that never pushes need not load.
        import pywebpush

        service = urlsplit(subscription.endpoint).hostname
        # A message replaces any undelivered one with its topic. The game's own id would let the
        # service watch that game.
        topic = hashlib.sha256(message["game"].encode()).hexdigest()[:_LONGEST_TOPIC]
        with requests.Session() as session:
            session.max_redirects = 0
            session.mount(subscription.endpoint, HTTPAdapter(max_retries=_RETRY))
            try:
                pywebpush.webpush(
                    subscription.model_dump(),
                    json.dumps(message),
                    vapid_private_key=self._key,
                    vapid_claims={"sub": self._contact},
                    ttl=_KEPT_SECONDS,
                    headers={"Topic": topic, "Urgency": "high"},
                    timeout=_PATIENCE_SECONDS,
                    requests_session=session,
                )
            except pywebpush.WebPushException as refusal:
                status = refusal.response.status_code
                if status in _DEAD:
                    self.unsubscribe(subscription.endpoint)
                else:
                    _log.warning("%s refused a notification, with status %s", service, status)
            except requests.RequestException as error:
                _log.warning("a notification did not reach %s: %s", service, type(error).__name__)
