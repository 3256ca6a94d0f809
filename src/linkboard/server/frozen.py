"""The base of the values that the server stores."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """A value. Nothing in it may be infinite, since JSON cannot say so."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    def but(self, **fields: object) -> Self:
        """A copy with some fields changed."""
        return self.model_copy(update=fields)
