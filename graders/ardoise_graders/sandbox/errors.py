"""Faults that are not the student's."""


class SandboxUnavailable(Exception):
    """The sandbox could not start, or lost a process. The text says why."""


class UnknownPackage(SandboxUnavailable):
    """A course allows a package that cannot be offered."""


class AuthorsError(Exception):
    """An author's Python failed."""

    def __init__(self, text: str, line: int | None = None) -> None:
        super().__init__(text)
        self.text = text
        self.line = line
