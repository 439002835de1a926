"""From an assignment's `teams` in `course.yaml` to its rule."""

from collections.abc import Callable
from datetime import time
from typing import Annotated

from pydantic import Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.items.course import FormedBy, Mode, Rules, TeamRule
from ardoise_graders.items.dates import read_moment

MAX_TEAM_SIZE = 20

_NOT_FOR = {
    Mode.EXAM: "An exam is sat alone, on each student's own clock.",
    Mode.PRACTICE: "Practice is done alone, with new numbers at will.",
}


class TeamKeys(Frozen):
    size: Annotated[int, Field(ge=2, le=MAX_TEAM_SIZE, strict=True)]
    formed_by: FormedBy | None = None
    until: str | None = None


def read_teams(keys: TeamKeys | None, rules: Rules, report: Callable[..., None]) -> TeamRule | None:
    """Never raises: each fault goes to `report(text, *at)`."""
    if keys is None:
        return None
    if cause := _NOT_FOR.get(rules.mode):
        report(f'{cause} Remove "teams", or write "mode: homework".', "teams")
    if keys.until is None:
        return TeamRule(size=keys.size, formed_by=keys.formed_by or FormedBy.TEACHER)
    if keys.formed_by is FormedBy.TEACHER:
        remedy = 'Remove it, or write "formed_by: students".'
        report(f'"until" is for teams that students form. {remedy}', "teams", "until")
    try:
        until = read_moment(keys.until, rules.zone, time.max)
    except ValueError as error:
        report(f'"{keys.until}" {error}', "teams", "until")
        return None
    if rules.closes and until > rules.closes:
        report('"until" comes after the assignment closes. Fix one of them.', "teams", "until")
    return TeamRule(size=keys.size, formed_by=FormedBy.STUDENTS, until=until)
