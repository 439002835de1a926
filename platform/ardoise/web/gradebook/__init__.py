"""The gradebook's pages."""

from ardoise.web.gradebook import downloads, grid, student  # noqa: F401
from ardoise.web.gradebook.routing import blueprint

__all__ = ["blueprint"]
