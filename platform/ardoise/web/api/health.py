"""Whether this server can grade."""

import logging

from flask import Blueprint
from flask.typing import ResponseReturnValue

from ardoise.base.errors import StorageUnavailable
from ardoise.runtime.monitoring.health import check_storage
from ardoise.web.shared.current import current_site
from ardoise_graders.sandbox.errors import SandboxUnavailable

logger = logging.getLogger(__name__)
blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def healthz() -> ResponseReturnValue:
    site = current_site()
    try:
        check_storage(site.database)
        site.sandbox.start()
        if not site.grader.has_a_worker():
            return _unavailable("workers", "no worker is running")
    except StorageUnavailable as error:
        return _unavailable("database", error)
    except SandboxUnavailable as error:
        return _unavailable("sandbox", error)
    return {"status": "ok"}


def _unavailable(cause: str, detail: object) -> ResponseReturnValue:
    logger.error("Unable to grade: %s", detail)
    return {"status": "unavailable", "cause": cause}, 503
