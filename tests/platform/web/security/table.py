"""Every route, and who may use it. Each address leads to something of Ada's, or of her course's."""

from dataclasses import dataclass, field

VISITOR = "visitor"
ADA, TEACHER = {"ada"}, {"teacher"}
STUDENTS = ADA | {"bob"}
HER_STAFF = TEACHER | {"assistant"}
STAFF = HER_STAFF | {"other_assistant"}
MEMBERS = STUDENTS | STAFF
TEACHERS = TEACHER | {"outsider"}
"""The outsider teaches another course."""
LOGGED_IN = MEMBERS | TEACHERS | {"withdrawn"}
"""The withdrawn person used to teach this one."""
EVERYONE = LOGGED_IN | {VISITOR}


@dataclass(frozen=True)
class Route:
    method: str
    url: str
    allowed: set[str]
    form: dict = field(default_factory=dict)
    writes: bool = False
    """Whether it changes the database when it is allowed: the proof that the form is a real one."""
    refusals: tuple[int, ...] = (403, 404)

    def __str__(self):
        return f"{self.method} {self.url}"

    def filled(self, values):
        def fill(text):
            is_one_value = text[:1] + text[-1:] == "{}" and text[1:-1] in values
            value = values[text[1:-1]] if is_one_value else text.format_map(values)
            return value if isinstance(value, bytes | dict) else str(value)

        form = values[self.form] if isinstance(self.form, str) else self.form
        return fill(self.url), {fill(name): fill(value) for name, value in form.items()}


def get(url, allowed, **options):
    return Route("GET", url, allowed, **options)


def post(url, allowed, form=(), *, writes=True, **options):
    return Route("POST", url, allowed, form or {}, writes, **options)


C = "/courses/algebra"
API = f"/api/v1{C}"
TRACE = f"{C}/assignments/homework/items/trace"
MISTAKE = f"{C}/insight/homework/mean/{{behaviour}}"
NEW_PASSWORD = {"password": "a newer password", "again": "a newer password"}
NOTATION = {"notation": '{{"language": "en"}}'}
OVERRIDE = {"decision": "set", "points": "0.5", "reason": "A sample"}
LTI_LOGIN = {"iss": "{lms}", "client_id": "client", "login_hint": "hint"}
NEWCOMER = {"code": "{join_code}", "first_name": "Sample", "last_name": "New", "number": "11"}
PERSON = {"login": "new", "name": "Sample New", "number": "12", "group": "B", "role": "student"}
EXTENSION = {"who": "student:{ada}", "days": "5", "date": "", "time": "", "reason": "A sample"}
APOGEE = {"assignment": "homework", "absence": "0"}
AS_REPORTED = {"original": "{apogee64}", "stamp": "{apogee_stamps}"}

DOORS = (
    get("/healthz", EVERYONE),
    get("{bundled}", EVERYONE),
    get("/figure-frame", EVERYONE),
    post("/language", EVERYONE, {"language": "fr"}, writes=False),
    get("/login", EVERYONE),
    post("/login", EVERYONE, {"login": "ada", "password": "a sample password", "carried": "[]"}),
    post("/logout", EVERYONE, writes=False),
    get("/activate", EVERYONE),
    post("/activate", EVERYONE, {"code": "{activation_code}"} | NEW_PASSWORD),
    get("/join", EVERYONE),
    post("/join", EVERYONE - {"withdrawn"}, NEWCOMER | NEW_PASSWORD, writes=False, refusals=(400,)),
    get("/sign-on/campus", EVERYONE),
    get("/lti/keys", EVERYONE),
    get("/lti/login?iss={lms}&client_id=client&login_hint=hint", EVERYONE),
    post("/lti/login", EVERYONE, LTI_LOGIN, writes=False),
    # Only a POST carries a launch.
    get("/lti/launch", set(), refusals=(400,)),
    get("/lti/pick", set(), refusals=(400,)),
)
OWN_ACCOUNT = (
    get("/calendar", LOGGED_IN),
    post("/calendar", LOGGED_IN, writes=False),
    post("/calendar/revoke", LOGGED_IN, writes=False),
    get("/calendar.ics?key={feed_key}", EVERYONE),
    get("/", LOGGED_IN),
    get("/welcome", LOGGED_IN),
    get("/account", LOGGED_IN),
    post("/account/tokens", TEACHERS),
    post("/account/tokens/{token_id}/revoke", ADA),
    post("/reading", LOGGED_IN, NOTATION | {"field": "q", "q": "1/2"}, writes=False),
    post("/reading/formula", LOGGED_IN, NOTATION | {"field": "q", "q": "1/2"}, writes=False),
    post("/reading/paste", LOGGED_IN, NOTATION | {"text": "1/2"}, writes=False),
)
WORK = (
    get(f"{C}/assignments/homework", MEMBERS),
    get(TRACE, MEMBERS),
    get(f"{C}/assignments/-/items/spare", STAFF),
    get(f"{C}/assignments/quiz/items/rank", STAFF, refusals=(302, 404)),
    post(
        TRACE,
        MEMBERS,
        {
            "seen": "{trace_stamp}",
            "do": "save",
            "{field}": "3",
            "page": "1",
            "age": "1",
            "key": "k",
        },
    ),
    get(f"{C}/assignments/practice/items/welcome/assets/{{asset}}", MEMBERS),
    get("/submissions/{raised}", ADA | HER_STAFF),
    get("/submissions/{returned}", ADA | HER_STAFF),
    get("/submissions/{essay}", ADA | HER_STAFF),
    get("/submissions/{essay}/history", ADA | HER_STAFF),
    get("/submissions/{report}", ADA | HER_STAFF),
    get("/submissions/{report}/files/1", ADA | HER_STAFF),
    get("/api/v1/submissions/{report}/files/1", ADA | HER_STAFF),
    get(f"{C}/assignments/homework/items/report/files/1", ADA),
    post("/submissions/{raised}/restore", ADA, writes=False),
    get("/drafts/1", ADA | HER_STAFF),
    get("/drafts/2", ADA | HER_STAFF),
    post("/drafts/1/restore", ADA, {"seen": "{draft_stamp}"}),
    post("/drafts/2/accept", HER_STAFF, {"seen": "{late_stamp}"}),
    get(f"{C}/revision", MEMBERS),
    post(f"{C}/revision/recall/0", STUDENTS, {"rating": "Good"}),
    post(f"{C}/assignments/quiz", STUDENTS, {"code": ""}),
    get(f"{C}/exams/exam/clock", MEMBERS),
    post(f"{C}/exams/exam/hand-in", STUDENTS, refusals=(303, 404)),
    post(f"{C}/remarks/1/read", ADA, refusals=(303, 404)),
    post(f"{C}/regrades/{{regraded}}/read", ADA, refusals=(303, 404)),
    post(f"{API}/assignments/homework/exercises/trace/submissions", MEMBERS, {"answer": "1"}),
    post(f"{API}/assignments/quiz/sitting", STUDENTS, {"access_code": ""}),
    get("/api/v1/submissions/{essay}", ADA | HER_STAFF),
    get(f"{API}/assignments/homework", MEMBERS),
    get(f"{API}/grades", MEMBERS),
)
TEAM = f"{C}/assignments/project/team"
TEAMS = (
    get(TEAM, STUDENTS),
    post(TEAM, STUDENTS, {"do": "invite", "login": "shared"}),
    get(f"{TEAM}s", STAFF),
    post(f"{TEAM}s", HER_STAFF, {"student": "{bob}", "to": "new"}),
    post(f"{TEAM}s/random", STAFF),
)
CLASS = (
    get(f"{C}/class", STAFF),
    post(f"{C}/class", TEACHER, {"do": "move", "person": "{ada}", "to": "B"}),
    get(f"{C}/class/add", TEACHER),
    post(f"{C}/class/add", TEACHER, PERSON),
    get(f"{C}/class/import", TEACHER),
    post(f"{C}/class/import", TEACHER, {"pasted": "login,name\nada,Sample"}, writes=False),
    get(f"{C}/class/{{ada}}", TEACHER),
    post(f"{C}/class/{{ada}}", TEACHER, PERSON),
    post(f"{C}/class/{{ada}}/reset", TEACHER),
    post(f"{C}/class/{{shared}}/reset", set()),
    post(f"{C}/class/{{shared}}/lend", TEACHER),
    get(f"{C}/class/codes", TEACHER),
    post(f"{C}/class/codes", TEACHER, {"group": "", "with_unused": "on"}),
    post(f"{C}/class/codes/lend", TEACHER),
    post(f"{C}/class/join-code", TEACHER),
    post(f"{C}/class/join-code/revoke", TEACHER),
)
SCHEDULE = (
    get(f"{C}/schedule", STAFF),
    post(f"{C}/schedule", HER_STAFF, {"student": "{ada}", "share": "1/2"}),
    get(f"{C}/schedule/homework", STAFF),
    post(f"{C}/schedule/homework", HER_STAFF, EXTENSION),
    post(f"{C}/schedule/homework/extensions/1/revoke", HER_STAFF),
    get(f"{C}/schedule/exam", STAFF),
    post(f"{C}/schedule/exam/release", TEACHER, {"consent": "on"}),
    post(f"{C}/schedule/past/withhold", TEACHER),
    get(f"{C}/exams/exam/room", STAFF),
    post(f"{C}/exams/exam/room", HER_STAFF, {"student": "{ada}", "minutes": "5"}),
)
MARKS = (
    get(f"{C}/grades", STAFF),
    get(f"{C}/grades/homework", STAFF),
    get(f"{C}/overrides", STAFF),
    get(f"{C}/marks/{{ada}}", ADA | HER_STAFF),
    get(f"{C}/marks/{{ada}}/homework", ADA | HER_STAFF),
    post(f"{C}/marks/{{ada}}/homework", HER_STAFF, OVERRIDE),
    get(f"{C}/marks/{{ada}}/homework/mean", ADA | HER_STAFF),
    post(f"{C}/marks/{{ada}}/homework/mean", HER_STAFF, OVERRIDE),
    get(f"{C}/exports", STAFF),
    get(f"{C}/exports/file?layout=moodle.csv", STAFF),
    get(f"{C}/exports/answers?of=homework", STAFF),
    post(f"{C}/exports/apogee", STAFF, APOGEE | {"file": "{apogee}"}, writes=False),
    post(f"{C}/exports/apogee/file", STAFF, APOGEE | AS_REPORTED, writes=False),
    get(f"{C}/marking", STAFF),
    get(f"{C}/marking/homework/essay", STAFF),
    get(f"{C}/marking/{{essay}}", HER_STAFF),
    get(f"{C}/marking/{{report}}/files/1", HER_STAFF),
    post(f"{C}/marking/{{essay}}", HER_STAFF, "marking"),
    post(f"{C}/marking", STAFF, {"hide": "yes"}, writes=False),
    get(f"{C}/marking/{{raised}}", HER_STAFF),
    post(f"{C}/marking/{{raised}}/comments", HER_STAFF, {"line": "2", "text": "A sample"}),
    get(f"{C}/regrades", TEACHER),
    post(f"{C}/regrades", TEACHER, {"assignment": "homework", "item": "mean"}),
    get(f"{C}/regrades/{{previewed}}", TEACHER),
    get(f"{C}/regrades/{{regraded}}", TEACHER),
    post(f"{C}/regrades/{{previewed}}", TEACHER, {"confirm": "", "stamp": "{stamp}"}),
    post(f"{C}/regrades/{{previewed}}/retry", TEACHER, writes=False),
    post(f"{C}/regrades/{{previewed}}/drop", TEACHER),
    get(f"{C}/insight", STAFF),
    get(f"{C}/insight/homework", STAFF),
    get(f"{C}/insight/homework/mean", STAFF),
    get(f"{C}/insight/homework/word", STAFF),
    get(f"{C}/insight/practice/mean", STAFF),
    get(MISTAKE, STAFF),
    post(MISTAKE, TEACHER, {"text": "A sample"}),
    get(f"{C}/lab", STAFF),
    get(f"{C}/similar", STAFF),
    post(f"{C}/similar", STAFF, {"assignment": "homework", "item": "mean"}),
    get(f"{C}/similar/practice/mean", STAFF),
    get(f"{C}/similar/practice/mean/{{pair}}", HER_STAFF),
    post(f"{C}/similar/practice/mean/{{pair}}", HER_STAFF),
)
COURSE = (
    get(f"{C}/history?before=99", TEACHER),
    get(f"{C}/history/{{commit}}", TEACHER),
    post(f"{C}/history/{{commit}}", TEACHER, {"path": "trace.md"}),
    get(f"{C}/publish", TEACHER),
    post(f"{C}/publish", TEACHER, {"file": "{zip}"}),
    post(f"{C}/publish/again", TEACHER, {"id": "next-year", "file": "{zip}"}),
    get(f"{C}/publish/sources.zip", TEACHER),
    get("/publish", TEACHERS),
    post("/publish", TEACHERS, {"id": "new", "file": "{zip}"}),
    get("/publish/{upload}", TEACHER, refusals=(409,)),
    post("/publish/{upload}", TEACHER, {"confirmed": "{fingerprint}"}, refusals=(409,)),
    post("/publish/{upload}/discard", TEACHER, refusals=(303,)),
    get(f"{C}/lms", TEACHER),
    post(f"{C}/lms/code", TEACHER),
    post(f"{C}/lms/links/1/pull", TEACHER),
    post(f"{C}/lms/links/1/send", TEACHER, {"column": "1"}),
    post(f"{C}/lms/links/1/unlink", TEACHER),
    get(f"{C}/lms/columns/1", TEACHER),
    post(f"{C}/lms/columns/1/forget", TEACHER),
)
# The form holds Ada's password, which is wrong for the others, and counted as a guess.
PASSWORD = post("/account", ADA, {"current": "a sample password"} | NEW_PASSWORD, refusals=(400,))
NEW_QUESTION = {"original": "---\ntype: number\n---\n", "seen": "", "answer": "1", "title": "A"}
ASSIGNMENT = {"title": "A", "items": "[]", "shown-items": "[]"}
EDITING = (
    *(get(f"{C}/edit{page}", TEACHER) for page in ("", "/add", "/copy", "/import", "/review")),
    *(get(f"{C}/edit/{page}/trace.md", TEACHER) for page in "files raw preview check move".split()),
    get(f"{C}/edit/items/trace", TEACHER),
    get(f"{C}/edit/assets/welcome.md/{{asset_name}}", TEACHER),
    post(f"{C}/edit/files/notes.txt", TEACHER, {"text": "A sample", "seen": ""}),
    post(f"{C}/edit/preview/trace.md", TEACHER, {"do": "submit"}, writes=False),
    post(f"{C}/edit/upload/trace.md", TEACHER, {"file": "{apogee}"}),
    post(f"{C}/edit/add", TEACHER, {"example": "number", "title": "A", "assignment": "practice"}),
    post(f"{C}/edit/copy", TEACHER, {"source": "algebra", "item": "trace", "assignment": ""}),
    post(f"{C}/edit/import", TEACHER, {"file": "{gift}", "assignment": ""}),
    post(f"{C}/edit/move/spare.md", TEACHER, {"name": "moved", "folder": "a"}),
    post(f"{C}/edit/delete/spare.md", TEACHER),
    post(f"{C}/edit/review", TEACHER, writes=False),
    post(f"{C}/edit/discard", TEACHER, {"path": "a.md", "seen": ""}, writes=False),
    post(f"{C}/edit/keep", TEACHER, {"path": "a.md", "seen": ""}, writes=False),
    get(f"{C}/edit/form/trace.md", TEACHER),
    post(f"{C}/edit/form/new.md", TEACHER, NEW_QUESTION),
    *(get(f"{C}/edit/{page}", TEACHER) for page in ("new-assignment", "assignments/exam", "dates")),
    post(f"{C}/edit/new-assignment", TEACHER, ASSIGNMENT),
    post(
        f"{C}/edit/assignments/practice",
        TEACHER,
        ASSIGNMENT | {"shown-title": "A", "attempts": "7"},
    ),
    post(f"{C}/edit/assignments/exam/remove", TEACHER),
    post(f"{C}/edit/dates", TEACHER, {"first_day": "2028-02-28"}),
    get("/new-course", TEACHERS),
    post("/new-course", TEACHERS, {"title": "New", "id": "", "language": "en", "zone": "UTC"}),
    get("/schemas/item.json", EVERYONE),
)
ROUTES = (
    *DOORS,
    *OWN_ACCOUNT,
    PASSWORD,
    *WORK,
    *TEAMS,
    *CLASS,
    *SCHEDULE,
    *MARKS,
    *COURSE,
    *EDITING,
)
