"""Whether this server can grade."""

import logging

from flask import Blueprint
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from ardoise.current import current_site
from ardoise.models import CourseRow
from ardoise_graders.sandbox.errors import SandboxUnavailable

logger = logging.getLogger(__name__)
blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def healthz() -> ResponseReturnValue:
    site = current_site()
    try:
        with site.database.reading() as session:
            session.scalar(select(CourseRow.id).limit(1))
        site.sandbox.start()
    except (SQLAlchemyError, SandboxUnavailable) as error:
        logger.error("Unable to grade: %s", error)
        return {"status": "unavailable"}, 503
    return {"status": "ok"}
