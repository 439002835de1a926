"""The Class tab, and the page on which students join."""

from ardoise.classlist.views import codes, importing, joining, people
from ardoise.classlist.views.routes import blueprint

__all__ = ["blueprint", "codes", "importing", "joining", "people"]
