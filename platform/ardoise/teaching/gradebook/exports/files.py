"""The files that staff download."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ardoise.accounts.people import Account
from ardoise.base.spreadsheet import to_csv, to_xlsx
from ardoise.base.wording import say
from ardoise.policy.access import CourseContext
from ardoise.runtime.site import Site
from ardoise.teaching.gradebook.cache import refresh
from ardoise.teaching.gradebook.exports.platforms import (
    MOODLE_NEW_ITEM_MAXIMUM,
    canvas_csv,
    moodle_csv,
)
from ardoise.teaching.gradebook.exports.sheets import grades_csv, sheet
from ardoise.teaching.gradebook.grid import Grid
from ardoise.teaching.gradebook.scope import enter_as_staff, groups_seen
from ardoise.teaching.gradebook.warnings import Caveats, caveats
from ardoise_graders.base.translations import Language


class ExportFormat(StrEnum):
    """Each is the end of its file's name."""

    WORKBOOK = "marks.xlsx"
    FRENCH_EXCEL = "excel-fr.csv"
    ENGLISH_EXCEL = "excel-en.csv"
    MOODLE = "moodle.csv"
    MOODLE_POINTS = "moodle-points.csv"
    CANVAS = "canvas.csv"
    PLAIN = "grades.csv"


@dataclass(frozen=True)
class ExportOptions:
    context: CourseContext
    groups: Sequence[str]
    caveats: Caveats


def offer(site: Site, viewer: Account, course_id: str) -> ExportOptions:
    """What staff should know before they download."""
    with site.database.reading() as session:
        context = enter_as_staff(site, session, viewer, course_id)
    refresh(site, course_id)
    with site.database.reading() as session:
        return ExportOptions(context, groups_seen(session, context), caveats(session, context))


def export(
    grid: Grid, layout: ExportFormat, language: Language, *, with_items: bool = False
) -> bytes:
    """`language` is the workbook's. Without a byte order mark, Excel garbles accented names."""
    match layout:
        case ExportFormat.WORKBOOK:
            return to_xlsx(say("Marks").to(language), sheet(grid, language, with_items=with_items))
        case ExportFormat.FRENCH_EXCEL:
            rows = sheet(grid, "fr", with_items=with_items)
            return to_csv(rows, is_french=True).encode("utf-8-sig")
        case ExportFormat.ENGLISH_EXCEL:
            return to_csv(sheet(grid, "en", with_items=with_items)).encode("utf-8-sig")
        case ExportFormat.MOODLE:
            return moodle_csv(grid, MOODLE_NEW_ITEM_MAXIMUM).encode()
        case ExportFormat.MOODLE_POINTS:
            return moodle_csv(grid, None).encode()
        case ExportFormat.CANVAS:
            return canvas_csv(grid).encode()
        case ExportFormat.PLAIN:
            return grades_csv(grid).encode()
