"""The class's marks and the log of overrides, for staff."""

from dataclasses import replace
from typing import Any

from flask import render_template, request, url_for

from ardoise.teaching.gradebook.listing import Query, listing
from ardoise.teaching.gradebook.override_log import override_log
from ardoise.web.gradebook.routing import blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer


@blueprint.get("/grades")
@blueprint.get("/grades/<assignment_id>")
def grades(course_id: str, assignment_id: str | None = None) -> str:
    """Students by one assignment's exercises; or by assignments, which each lead to theirs."""
    shown = listing(current_site(), viewer(), course_id, assignment_id, _query())

    def address(assignment_id: str | None = assignment_id, **changes: Any) -> str:
        arguments = _arguments(replace(shown.query, **{"page": 1, **changes}))
        return url_for(".grades", course_id=course_id, assignment_id=assignment_id, **arguments)

    return render_template(
        "gradebook/grid.html", context=shown.context, listing=shown, address=address
    )


@blueprint.get("/overrides")
def overrides(course_id: str) -> str:
    log = override_log(current_site(), viewer(), course_id, request.args.get("page", 1, int))
    return render_template("gradebook/log.html", context=log.context, log=log)


def _query() -> Query:
    arguments = request.args
    return Query(
        search=arguments.get("search", ""),
        group=arguments.get("group", ""),
        only_pending=arguments.get("only") == "pending",
        sort=arguments.get("sort", "name"),
        is_descending=arguments.get("order") == "desc",
        page=arguments.get("page", 1, int),
    )


def _arguments(query: Query) -> dict[str, Any]:
    return {
        "search": query.search or None,
        "group": query.group or None,
        "only": "pending" if query.only_pending else None,
        "sort": None if query.sort == "name" else query.sort,
        "order": "desc" if query.is_descending else None,
        "page": query.page if query.page > 1 else None,
    }
