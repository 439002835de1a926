"""The pages that an LMS opens and the teacher's tab, or without the extra, what to install."""

from ardoise.base.lms_extra import is_installed

if is_installed():
    from ardoise.web.lms.tab import blueprint
else:
    from ardoise.web.lms.missing import blueprint

__all__ = ["blueprint"]
