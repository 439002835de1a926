"""The Class tab, and the page on which students join."""

from ardoise.web.classlist import codes, importing, joining, people  # noqa: F401
from ardoise.web.classlist.routes import blueprint

__all__ = ["blueprint"]
