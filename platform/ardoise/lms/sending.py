"""The background task that sends marks to LMSs."""

from ardoise.base.lms_extra import is_installed
from ardoise.runtime.site import Site


def send_marks(site: Site) -> bool:
    if not is_installed():
        return False
    from ardoise.lms.pending_scores import compare_all
    from ardoise.lms.score_delivery import deliver_some

    compare_all(site)
    return deliver_some(site)
