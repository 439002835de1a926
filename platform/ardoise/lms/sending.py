"""The chore that sends marks to LMSs."""

from ardoise.lms.extra import is_installed
from ardoise.site import Site


def send_marks(site: Site) -> bool:
    if not is_installed():
        return False
    from ardoise.lms.comparing import compare_all
    from ardoise.lms.delivering import deliver_some

    compare_all(site)
    return deliver_some(site)
