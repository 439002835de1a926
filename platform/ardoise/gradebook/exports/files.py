"""The files that staff download."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ardoise.access import Seat
from ardoise.accounts.people import Account
from ardoise.gradebook.cache import refresh
from ardoise.gradebook.caveats import Caveats, caveats
from ardoise.gradebook.exports.platforms import MOODLE_NEW_ITEM_MAXIMUM, canvas_csv, moodle_csv
from ardoise.gradebook.exports.sheets import grades_csv, sheet
from ardoise.gradebook.grid import Grid
from ardoise.gradebook.scope import enter_as_staff, groups_seen
from ardoise.site import Site
from ardoise.spreadsheet import to_csv, to_xlsx
from ardoise.wording import say
from ardoise_graders.translations import Language


class Layout(StrEnum):
    """Each is the end of its file's name."""

    WORKBOOK = "marks.xlsx"
    FRENCH_EXCEL = "excel-fr.csv"
    ENGLISH_EXCEL = "excel-en.csv"
    MOODLE = "moodle.csv"
    MOODLE_POINTS = "moodle-points.csv"
    CANVAS = "canvas.csv"
    PLAIN = "grades.csv"


@dataclass(frozen=True)
class Offer:
    seat: Seat
    groups: Sequence[str]
    caveats: Caveats


def offer(site: Site, viewer: Account, course_id: str) -> Offer:
    """What staff should know before they download."""
    with site.database.reading() as session:
        seat = enter_as_staff(site, session, viewer, course_id)
    refresh(site, course_id)
    with site.database.reading() as session:
        return Offer(seat, groups_seen(session, seat), caveats(session, seat))


def export(grid: Grid, layout: Layout, language: Language, *, with_items: bool = False) -> bytes:
    """`language` is the workbook's. Without a byte order mark, Excel garbles accented names."""
    match layout:
        case Layout.WORKBOOK:
            return to_xlsx(say("Marks").to(language), sheet(grid, language, with_items=with_items))
        case Layout.FRENCH_EXCEL:
            rows = sheet(grid, "fr", with_items=with_items)
            return to_csv(rows, is_french=True).encode("utf-8-sig")
        case Layout.ENGLISH_EXCEL:
            return to_csv(sheet(grid, "en", with_items=with_items)).encode("utf-8-sig")
        case Layout.MOODLE:
            return moodle_csv(grid, MOODLE_NEW_ITEM_MAXIMUM).encode()
        case Layout.MOODLE_POINTS:
            return moodle_csv(grid, None).encode()
        case Layout.CANVAS:
            return canvas_csv(grid).encode()
        case Layout.PLAIN:
            return grades_csv(grid).encode()
