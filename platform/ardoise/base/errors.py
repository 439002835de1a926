"""Why a request is refused. Pages, the API and commands each word these in their own way."""

from collections.abc import Sequence
from enum import StrEnum


class NotFound(Exception):
    """It does not exist, or the viewer may not know that it does."""


class Forbidden(Exception):
    """The viewer knows of it, and has no right to it."""


class Refusal(StrEnum):
    NOT_OPEN = "not_open"
    NOT_STARTED = "not_started"
    """An exam with a clock or an access code is started on its own page."""
    LOCKED = "locked"
    """It requires another assignment to be passed."""
    CLOSED = "closed"
    NO_ATTEMPTS = "no_attempts"
    TAKES_NO_ANSWER = "takes_no_answer"
    NO_STEPPING = "no_stepping"
    NEWER_DRAFT = "newer_draft"
    VARIANT_CHANGED = "variant_changed"
    """The page showed other numbers than the student now has."""
    TEAM_CHANGED = "team_changed"


class Refused(Forbidden):
    """The assignment's rules forbid it."""

    def __init__(self, reason: Refusal) -> None:
        super().__init__(reason.value)
        self.reason = reason


class CannotProceed(Exception):
    """For whoever runs a command: the cause, then the remedy, in English."""


class NeedsConsent(CannotProceed):
    def __init__(self, effects: Sequence[str]) -> None:
        self.effects = tuple(effects)
        listed = "".join(f"\n- {effect}" for effect in effects)
        super().__init__(f"Nothing was changed. Run it again with --yes to accept this:{listed}")


class StorageUnavailable(Exception):
    """The database is out of reach, busy or full. Its text is for the operator, not for a page."""
