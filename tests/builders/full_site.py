"""Two courses with the same files, and a real object behind every address of the first.

Whatever a person can type holds markup, so that any page is also a test of escaping.
"""

import io
import re
import shutil
import zipfile
from base64 import b64encode
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

from sqlalchemy import delete, select

from ardoise.accounts.activation import issue_code
from ardoise.accounts.calendar_feeds import feed_key, start_feed
from ardoise.accounts.passwords import set_password
from ardoise.accounts.people import members_of
from ardoise.accounts.signon.administration import register
from ardoise.accounts.signon.providers import Protocol, Provider
from ardoise.accounts.tokens import issue_tokens
from ardoise.coursework.drafts.saving import SavingPage, receive_draft
from ardoise.coursework.drafts.shown import find_shown
from ardoise.coursework.exams.sitting import start_exam
from ardoise.coursework.files.submitting import submit_files
from ardoise.coursework.item_state import open_item
from ardoise.coursework.submitting import submit
from ardoise.lms import registry
from ardoise.lms.links import issue_link_code
from ardoise.lms.platforms import moodle_at
from ardoise.publishing.confirming import review_upload
from ardoise.publishing.history.log import open_history
from ardoise.publishing.publish import publish_folder
from ardoise.publishing.uploading import live_sources, upload_update
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.answers import answer_stamp
from ardoise.storage.models import ActivationCodeRow, Role, SubmissionRow, TokenRow, lms
from ardoise.storage.models.similarity import AnalysisRow, SimilarPairRow
from ardoise.teaching.classlist.editing import BulkAction, change_people
from ardoise.teaching.classlist.joining import open_joining
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.gradebook.overriding import TypedOverride, override
from ardoise.teaching.insight.remarks import write_remark
from ardoise.teaching.marking.answers import mark_answer, open_answer
from ardoise.teaching.marking.line_comments import TypedComment, save_comment
from ardoise.teaching.marking.rubrics import Marking
from ardoise.teaching.regrading.confirming import confirm_regrade
from ardoise.teaching.regrading.effects import Options
from ardoise.teaching.regrading.previews import open_preview, start_preview
from ardoise.teaching.regrading.running import advance_regrades
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension
from ardoise.teaching.schedule.extra_time import set_extra_time
from ardoise.teaching.schedule.releases import release_marks
from ardoise.teaching.similarity.findings import Evidence, Side
from ardoise.teaching.teams.forming import invite
from ardoise.web.marking.forms import field_name
from ardoise.web.question import block

from tests.builders.courses import COURSE
from tests.builders.mock_lms import LEARNER, Reply

PASSWORD = "a sample password"
CAS = '<r xmlns="http://www.yale.edu/tp/cas">{}</r>'
APOGEE = (
    b"XX_ETUDIANTS_XX\nCode_etudiant;Nom_patronymique;Prenom;Note;Bareme\n"
    b"007;SAMPLE;A;;\n<x-file>;<x-file>;B;;\n"
)
MORE_ITEMS = {
    "essay": "type: written\nmarked_by: staff",
    "report": "type: file",
    "recall": "type: card\nsolution: Its sum.",
    "word": "type: text\nanswer: trace",
    "rank": "type: number\nanswer: 2",
    "size": "type: number\nanswer: 2",
    "joint": "type: number\nanswer: 2",
}
MORE_EXAMS = """\
  - {id: quiz, mode: exam, duration: 30 min, due: 2027-03-11, items: [rank]}
  - {id: past, mode: exam, due: 2027-03-01, items: [size]}
  - {id: project, mode: homework, teams: {size: 3, formed_by: students}, items: [joint]}
"""


def markup(source):
    """It breaks out of text, a text area and either kind of attribute, and names its source."""
    return f"'\"></textarea><x-{source}>"


def at(path):
    return ItemRef("algebra", *path.split("/"))


def build(site, scratch, mock_lms):
    """Returns the accounts by login, and the values that addresses and forms need."""
    folder = _course_folder(scratch)
    people = _enrol(site, folder)
    values = {login: account.id for login, account in people.items()}
    values |= _work(site, people)
    values |= _similar_pair(site, people["bob"], values["returned"])
    invite(site, people["ada"], "algebra", "project", markup("login"))
    values |= _kept_drafts(site, people["ada"])
    values |= _regrade(site, people["teacher"], folder)
    _link(site, people["ada"], mock_lms)
    values |= _secrets(site, people) | _files() | {"group": markup("group")}
    return people, values


def _course_folder(scratch):
    folder = shutil.copytree(COURSE, scratch / "algebra")
    for name, keys in MORE_ITEMS.items():
        (folder / f"{name}.md").write_text(f"---\n{keys}\ntitle: {name}\n---\nWell?\n")
    _edit(folder / "course.yaml", r"\[trace, mean\]", "[trace, mean, essay, report, word]")
    _edit(folder / "course.yaml", r"\[mean, double,", "[mean, recall, double,")
    _edit(folder / "course.yaml", "mode: exam\n", "mode: exam\n    duration: 60 min\n")
    _edit(folder / "course.yaml", r"\Z", MORE_EXAMS)
    return folder


def _edit(file, pattern, new):
    text, count = re.subn(pattern, new, file.read_text(encoding="utf-8"))
    assert count == 1
    file.write_text(text, encoding="utf-8")


def _enrol(site, folder):
    group, name = markup("group"), markup("name")
    classes = {
        "algebra": [
            RosterPerson(1, "ada", f"Sample Ada {name}", "007", (group,)),
            RosterPerson(2, "bob", "Sample Bob", markup("number"), (group,)),
            RosterPerson(3, markup("login"), "Sample Cleo", "009", ("B",)),
            RosterPerson(4, "assistant", f"Sample Assistant {name}", "", (group,), Role.ASSISTANT),
            RosterPerson(5, "other_assistant", "Sample Other", "", ("B",), Role.ASSISTANT),
            RosterPerson(6, "teacher", f"Sample Teacher {name}", role=Role.TEACHER),
            RosterPerson(7, "withdrawn", "Sample Withdrawn", role=Role.TEACHER),
            RosterPerson(8, "shared", "Sample Shared", "010", ("B",)),
        ],
        "geometry": [
            RosterPerson(1, "outsider", "Sample Outsider", role=Role.TEACHER),
            RosterPerson(2, "shared", "Sample Shared"),
        ],
    }
    people = {}
    for course_id, listed in classes.items():
        publish_folder(site, folder, course_id=course_id)
        import_people(site, course_id, listed)
        with site.database.reading() as session:
            people |= {each.account.login: each.account for each in members_of(session, course_id)}
    change_people(site, people["teacher"], "algebra", [people["withdrawn"].id], BulkAction.WITHDRAW)
    return people


def _work(site, people):
    ada, teacher = people["ada"], people["teacher"]

    def send(path, answer):
        return submit(site, ada, at(path), answer, wait_seconds=60)

    send("homework/trace", "14")
    send("homework/word", markup("answer"))
    essay = send("homework/essay", markup("answer"))
    file = (f"{markup('file')}.txt", io.BytesIO(markup("content").encode()))
    report = submit_files(site, ada, at("homework/report"), [file])
    site.grader.wait_for(report.id, 60)
    start = f"def mean(v):  # {markup('code')}\n    print({markup('print')!r})\n    "
    raised = send("homework/mean", f"{start}raise ValueError({markup('exception')!r})")
    returned = send("practice/mean", f"{start}return {markup('value')!r}")
    behaviour = raised.result.parts[0].behaviour
    site.clock.now += timedelta(minutes=1)
    write_remark(site, teacher, at("homework/mean"), behaviour, markup("message"))
    [part] = open_answer(site, teacher, "algebra", essay.id).guide.parts
    marking = {field_name(part): markup("comment"), field_name(part, part.criteria[0]): "1"}
    given = Marking(parts={part.id: part.given([Decimal(1)], markup("comment"))})
    mark_answer(site, teacher, "algebra", essay.id, given)
    code = open_answer(site, teacher, "algebra", raised.id)
    save_comment(site, code, TypedComment(1, markup("aside")))
    for place in (at("homework/mean"), ItemRef("algebra", "homework", "")):
        override(site, teacher, place, ada.id, TypedOverride(points="1", reason=markup("reason")))
    grant_extension(
        site, teacher, "algebra", "homework", ExtensionRequest(ada.id, 2, markup("excuse"))
    )
    set_extra_time(site, teacher, "algebra", ada.id, Fraction(1, 3))
    release_marks(site, teacher, "algebra", "past", has_consent=True)
    for student in (ada, people["bob"]):
        start_exam(site, student, "algebra", "exam")
        open_item(site, student, at("practice/recall"))
    item_state = open_item(site, ada, at("homework/trace"))
    return {
        "essay": essay.id,
        "report": report.id,
        "raised": raised.id,
        "returned": returned.id,
        "behaviour": behaviour,
        "marking": marking | {"seen": "1", field_name(part): "Again"},
        "trace_stamp": answer_stamp(item_state.draft),
        "field": block.field_name(item_state.id_mask),
    }


def _similar_pair(site, bob, adas_id):
    bobs = submit(site, bob, at("practice/mean"), "def mean(v):\n    return 0", wait_seconds=60)
    times = {"sent_at": site.clock(), "started_at": site.clock()}
    side = Side(shared_lines=[(1, 2)], earlier_attempts=0, appeared_whole=False, **times)
    evidence = Evidence(first=side, second=side, comments=[markup("code")], wrong_results=1)
    pair = {"first_id": adas_id, "second_id": bobs.id, "evidence": evidence.model_dump_json()}
    with site.database.writing() as session:
        analysis = AnalysisRow(**vars(bobs.place), other_courses="[]", tries=0)
        analysis.finished_at = site.clock()
        session.add(analysis)
        session.flush()
        session.add(SimilarPairRow(**pair, analysis_id=analysis.id, likeness=0.9))
        work_ids = [session.get(SubmissionRow, each).work_id for each in (adas_id, bobs.id)]
    return {"pair": "-".join(map(str, work_ids))}


def _kept_drafts(site, ada):
    """One that another page's draft kept out, then one that came after an exam."""
    for path in ("homework/essay", "past/size"):
        shown = find_shown(site, ada, at(path), None, None)
        receive_draft(site, shown, markup("answer") + " Again.", SavingPage(page=1))
    return {
        "draft_stamp": answer_stamp(markup("answer")),
        "late_stamp": answer_stamp(markup("answer") + " Again."),
    }


def _regrade(site, teacher, folder):
    def preview(path):
        regrade_id = start_preview(site, teacher, at(path))
        while advance_regrades(site):
            pass
        return regrade_id, open_preview(site, teacher, "algebra", regrade_id, Options()).stamp

    _edit(folder / "welcome.md", r"\Z", "Not in geometry.\n")
    _edit(folder / "word.md", "answer: trace", "answer: rank")
    _edit(folder / "trace.md", "answer: 15\n", "answer: 14\n")
    _edit(folder / "trace.md", "{answer: 14,", "{answer: 13,")
    publish_folder(site, folder, has_consent=True)
    regraded, stamp = preview("homework/trace")
    confirm_regrade(site, teacher, "algebra", regraded, Options(), stamp)
    previewed, stamp = preview("homework/word")
    sources = live_sources(site, teacher, "algebra")
    key = upload_update(site, teacher, "algebra", sources)
    version = open_item(site, teacher, at("practice/welcome")).version
    return {
        "regraded": regraded,
        "previewed": previewed,
        "stamp": stamp,
        "upload": key,
        "commit": open_history(site, teacher, "algebra").entries[-1].commit_id,
        "fingerprint": review_upload(site, teacher, key).fingerprint,
        "asset_name": next(iter(version.assets)),
        "gift": b"::<x-bank>::1 + 1? {#2}\n\n::<x-bank>::Which? {=a",
        "asset": f"{version.id}/{next(iter(version.assets))}",
    }


def _link(site, ada, mock_lms):
    """Link 1 and column 1 are `algebra`'s, and link 2 is `geometry`'s."""
    url, now = mock_lms.url, site.clock()
    registry.register(
        site, replace(moodle_at("moodle", url), client_id="client", deployment_ids=("1",))
    )
    mock_lms.members = [{"user_id": "7", "name": markup("lms"), "roles": [LEARNER]}]
    success = "<authenticationSuccess><user>bob</user></authenticationSuccess>"
    mock_lms.routes["/p3/serviceValidate"] = lambda _: Reply(CAS.format(success))
    register(site, Provider("campus", "Sample", Protocol.CAS_3, url, "user"))
    link = {"platform_id": "moodle", "deployment_id": "1", "linked_at": now, "title": markup("lms")}
    column = {"url": f"{url}/column", "assignment_id": "homework", "title": markup("lms")}
    score = {"progress": lms.GradingProgress.GRADED, "points": "1", "out_of": "4", "sent_at": now}
    with site.database.writing() as session:
        for row in (
            lms.LmsLinkRow(
                **link, context_id="c1", course_id="algebra", members_url=f"{url}/members"
            ),
            lms.LmsLinkRow(**link, context_id="c2", course_id="geometry"),
            lms.LmsMemberRow(link_id=1, account_id=ada.id, role=Role.STUDENT),
            lms.LmsColumnRow(**column, link_id=1),
            lms.LmsScoreRow(**score, column_id=1, account_id=ada.id),
        ):
            session.add(row)
            session.flush()


def _secrets(site, people):
    set_password(site, people["ada"], PASSWORD)
    start_feed(site, people["ada"])
    tokens = dict(zip(people, issue_tokens(site, list(people.values())), strict=True))
    with site.database.writing() as session:
        session.execute(delete(ActivationCodeRow))
        code = issue_code(session, people["bob"].id, site.clock())
        token_id = session.scalar(select(TokenRow.id).filter_by(account_id=people["ada"].id))
    return {
        "tokens": tokens,
        "token_id": token_id,
        "feed_key": feed_key(site, people["ada"]),
        "activation_code": code,
        "join_code": open_joining(site, people["teacher"], "algebra").code,
        "link_code": issue_link_code(site, people["teacher"], "algebra"),
    }


def _files():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("course.yaml", "title: Sample\nassignments: [{id: a, items: [one]}]\n")
        archive.writestr("one.md", "---\ntype: number\ntitle: One\nanswer: 1\n---\nOne?\n")
    return {"zip": content.getvalue(), "apogee": APOGEE, "apogee64": b64encode(APOGEE).decode()}
