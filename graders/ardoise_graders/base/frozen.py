"""Base class of stored values, and of values passed between modules."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """Immutable, and strict about its fields.

    Stored values outlive releases: a field added later needs a default, and none is removed.
    """

    # Deferred, so that a command pays only for the models that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def but(self, **changes: object) -> Self:
        """A changed copy."""
        return self.model_copy(update=changes)
