"""Why the server refuses a request that is well formed. `app.py` turns each into its status."""

from typing import ClassVar


class Refusal(Exception):
    """The message is for a player to read."""

    status: ClassVar[int]


class Forbidden(Refusal):
    """The token or the visitor has no right to this."""

    status = 403


class NotFound(Refusal):
    """There is no such thing."""

    status = 404


class Abandoned(Refusal):
    """The client has left, so nobody will read this."""

    status = 408


class Conflict(Refusal):
    """The request does not fit how things now stand."""

    status = 409


class TooMany(Refusal):
    """A limit on what is stored, or on a visitor's waiting jobs, has been reached."""

    status = 429


class Unavailable(Refusal):
    """The server cannot do this now, through no fault of the visitor's."""

    status = 503
