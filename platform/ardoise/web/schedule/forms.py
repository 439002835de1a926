"""The forms that give students more time. `read` raises `Declined` for the first fault."""

import datetime
from fractions import Fraction
from zoneinfo import ZoneInfo

from ardoise.base.wording import Declined, say
from ardoise.teaching.schedule.extensions import ExtensionRequest
from ardoise.teaching.schedule.extra_time import read_share
from ardoise.web.shared.formats import whole_number
from ardoise.web.shared.forms import (
    PostedForm,
    TextField,
)
from ardoise_graders.items.dates import read_moment


class ExtraTimeForm(PostedForm):
    student = TextField()
    share = TextField()

    def read(self) -> tuple[int, Fraction]:
        if not (student := whole_number(self.student.data)):
            raise Declined(say("Choose a student."))
        return student, read_share(self.share.data)


class ExtensionForm(PostedForm):
    who = TextField()
    days = TextField(filters=[str.strip])
    date = TextField(filters=[str.strip])
    time = TextField(filters=[str.strip])
    reason = TextField()

    def read(self, zone: ZoneInfo) -> ExtensionRequest:
        kind, _, name = self.who.data.partition(":")
        if not name:
            raise Declined(say("Choose a student or a group."))
        who = name if kind == "group" else whole_number(name)
        return ExtensionRequest(who, self._deadline(zone), self.reason.data)

    def _deadline(self, zone: ZoneInfo) -> datetime.datetime | int:
        days, day, hour = self.days.data, self.date.data, self.time.data
        if bool(days) == bool(day or hour):
            raise Declined(say("Give either a number of days or a date."))
        if days:
            return whole_number(days)
        try:
            return read_moment(f"{day} {hour}", zone, bare_date_means=datetime.time.max)
        except ValueError:
            advice = say(
                "Give a date such as 2027-03-12, and a time that no clock change skips or repeats."
            )
            raise Declined(advice) from None
