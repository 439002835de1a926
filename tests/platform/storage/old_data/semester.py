"""A few days of a class, which leave a row in every table."""

import shutil
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

from fsrs import Rating

from ardoise.accounts.people import members_of
from ardoise.coursework.actions import save_draft
from ardoise.coursework.exams.added_time import add_time
from ardoise.coursework.exams.auto_submit import collect_exams
from ardoise.coursework.exams.sitting import start_exam
from ardoise.coursework.item_state import open_item
from ardoise.coursework.revision.rounds import open_round, rate
from ardoise.coursework.submitting import submit
from ardoise.policy.marks.cancellations import cancel
from ardoise.publishing.publish import publish_folder
from ardoise.publishing.uploading import live_sources, upload_update
from ardoise.runtime.course import ItemRef
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.gradebook.cache import refresh
from ardoise.teaching.gradebook.overriding import TypedOverride, override
from ardoise.teaching.insight import remarks, student_notices
from ardoise.teaching.marking.answers import mark_answer, open_answer
from ardoise.teaching.marking.rubrics import Marking
from ardoise.teaching.regrading.confirming import confirm_regrade
from ardoise.teaching.regrading.effects import Options
from ardoise.teaching.regrading.previews import open_preview, start_preview
from ardoise.teaching.regrading.running import advance_regrades
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension
from ardoise.teaching.schedule.extra_time import set_extra_time
from ardoise.teaching.schedule.releases import release_marks

from .observing import TODAY
from .ways_in import link_an_lms, open_ways_in
from tests.builders.courses import CLASS, COURSE

ID = "algebra"
MORE_ITEMS = {
    "essay.md": "---\ntype: written\ntitle: Essay\nmarked_by: staff\n---\nWhy centre the data?\n",
    "recall.md": "---\ntype: card\ntitle: Recall\nsolution: Its sum.\n---\nWhat is a trace?\n",
}


def at(path):
    return ItemRef(ID, *path.split("/"))


class Semester:
    def __init__(self, site, scratch):
        self.site = site
        self.course = shutil.copytree(COURSE, scratch / ID)

    def live(self):
        """Returns the secrets that open it."""
        self._begin()
        self._do_homework()
        self._sit_the_exam()
        self.site.clock.now = TODAY
        self._mark()
        link_an_lms(self.site, self.teacher, self.ada)
        return open_ways_in(self.site, self.teacher, self.ada, self.bob)

    def leave_work_undone(self):
        """None of it changes a mark."""
        site = self.site
        refresh(site, ID)
        self._edit("trace.md", "answer: 15\n", "answer: 16\n")
        publish_folder(site, self.course, has_consent=True)
        self._preview("homework/trace")
        upload_update(site, self.teacher, ID, live_sources(site, self.teacher, ID))
        grant_extension(site, self.teacher, ID, "homework", ExtensionRequest("A", 7, "A strike"))

    def _begin(self):
        for name, text in MORE_ITEMS.items():
            (self.course / name).write_text(text, encoding="utf-8")
        self._edit("course.yaml", "[trace, mean]", "[trace, mean, essay]")
        self._edit("course.yaml", "[mean, double,", "[mean, recall, double,")
        self._edit("course.yaml", "mode: exam\n", "mode: exam\n    duration: 60 min\n")
        self._edit("trace.md", "answer: 15\n", "answer: 51\n")
        publish_folder(self.site, self.course)
        import_people(self.site, ID, CLASS)
        with self.site.database.reading() as session:
            people = {each.account.login: each.account for each in members_of(session, ID)}
        self.ada, self.bob, self.teacher = people["ada"], people["bob"], people["teacher"]

    def _do_homework(self):
        site, ada = self.site, self.ada
        self._send(ada, "homework/trace", "15,0")
        self._send(self.bob, "homework/trace", "14")
        self._send(self.bob, "practice/double", "√2")
        wrong = self._send(ada, "homework/mean", "def mean(v):\n    return sum(v) // len(v)\n")
        self._send(ada, "homework/mean", "def mean(v):  # Ça marche\n    return sum(v) / len(v)\n")
        self.essay = self._send(ada, "homework/essay", "Pour que l’origine soit la moyenne.")
        behaviour = wrong.result.parts[0].behaviour
        remarks.write_remark(site, self.teacher, at("homework/mean"), behaviour, "Use `/`.")
        student_notices.dismiss(site, ada, ID, 1)
        open_item(site, ada, at("practice/recall"))
        rate(site, open_round(site, ada, ID, "recall", 0), Rating.Good)
        grant_extension(
            site, self.teacher, ID, "homework", ExtensionRequest(self.bob.id, 2, "Was ill")
        )

    def _sit_the_exam(self):
        site = self.site
        set_extra_time(site, self.teacher, ID, self.bob.id, Fraction(1, 3))
        for student in (self.ada, self.bob):
            start_exam(site, student, ID, "exam")
        self._send(self.ada, "exam/determinant", "14")
        save_draft(site, self.bob, at("exam/determinant"), "14")
        add_time(site, self.teacher, ID, "exam", 5)
        site.clock.now += timedelta(days=1)
        collect_exams(site)
        site.grader.wait_until_idle(60)
        release_marks(site, self.teacher, ID, "exam", has_consent=True)

    def _mark(self):
        site, teacher = self.site, self.teacher
        [part] = open_answer(site, teacher, ID, self.essay.id).guide.parts
        marking = Marking(parts={part.id: part.given([Decimal("0.5")], "Bien.")})
        mark_answer(site, teacher, ID, self.essay.id, marking)
        self._edit("trace.md", "answer: 51\n", "answer: 15\n")
        publish_folder(site, self.course, has_consent=True)
        regrade_id = self._preview("homework/trace")
        stamp = open_preview(site, teacher, ID, regrade_id, Options()).stamp
        confirm_regrade(site, teacher, ID, regrade_id, Options(), stamp)
        form = TypedOverride(points="0,75", reason="Shown on paper")
        override(site, teacher, at("homework/mean"), self.bob.id, form)
        with site.database.writing() as session:
            cancel(session, at("exam/largest"), teacher.id, site.clock())

    def _preview(self, path):
        regrade_id = start_preview(self.site, self.teacher, at(path))
        while advance_regrades(self.site):
            pass
        return regrade_id

    def _send(self, student, path, answer):
        sent = submit(
            self.site, student, at(path), answer, wait_seconds=0 if "exam" in path else 60
        )
        self.site.grader.wait_until_idle(60)
        return sent

    def _edit(self, name, old, new):
        text = (self.course / name).read_text(encoding="utf-8")
        assert old in text
        (self.course / name).write_text(text.replace(old, new, 1), encoding="utf-8")
