"""The gradebook's pages."""

from ardoise.web.gradebook import downloads, grid, student
from ardoise.web.gradebook.routing import blueprint

__all__ = ["blueprint", "downloads", "grid", "student"]
