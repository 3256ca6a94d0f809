"""The secret that opens a library: the name that it stands for, its link, and its cookie.

Here a link means only what follows the # of a URL: `owner=KEY` or `library=SECRET.SIGNATURE`.
"""

import hashlib
import hmac

from linkboard.server.refusals import NotFound

_SIGNATURE_DIGITS = 12
COOKIE_SEPARATOR = "|"
"""The cookie holds the browser's secret, and then the links of the libraries that it has left."""


def visitor_for(secret: str) -> str:
    """The name under which a browser's library is kept. Its secret is never stored."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def link_for(secret: str, owner_key: str) -> str:
    """A library's link. A guest's is signed, to tell one that is mistyped or another server's."""
    if visitor_for(secret) == visitor_for(owner_key):
        return f"owner={owner_key}"
    signature = hmac.new(owner_key.encode(), visitor_for(secret).encode(), "sha256").hexdigest()
    return f"library={secret}.{signature[:_SIGNATURE_DIGITS]}"


def secret_in(link: str, owner_key: str) -> str:
    """The secret of the library that a link opens."""
    _kind, _, signed = link.partition("=")
    secret, _, _signature = signed.partition(".")
    expected = link_for(secret, owner_key)
    if not hmac.compare_digest(expected.encode(errors="replace"), link.encode(errors="replace")):
        raise NotFound(
            "this link opens no library here. It may have been cut short, or be another server's"
        )
    return secret


def cookie_name(owner_key: str) -> str:
    """A name of this database's own, because servers on different ports share their cookies."""
    return "linkboard-" + hmac.new(owner_key.encode(), b"cookie", "sha256").hexdigest()[:8]
