"""The gradebook's pages."""

from ardoise.gradebook.views import downloads, grid, student
from ardoise.gradebook.views.routing import blueprint

__all__ = ["blueprint", "downloads", "grid", "student"]
