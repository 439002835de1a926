"""The Class tab, and the page on which students join."""

from ardoise.web.classlist import codes, importing, joining, people
from ardoise.web.classlist.routes import blueprint

__all__ = ["blueprint", "codes", "importing", "joining", "people"]
