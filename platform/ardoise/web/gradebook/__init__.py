"""The gradebook's pages."""

from ardoise.web.gradebook import answers, downloads, grid, student
from ardoise.web.gradebook.routing import blueprint

__all__ = ["answers", "blueprint", "downloads", "grid", "student"]
