"""The pages that an LMS opens and the teacher's tab, or without the extra, what to install."""

from ardoise.lms.extra import is_installed

if is_installed():
    from ardoise.lms.views.tab import blueprint
else:
    from ardoise.lms.views.missing import blueprint

__all__ = ["blueprint"]
