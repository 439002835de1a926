from datetime import UTC, datetime, timedelta

import pytest

RIGHT = "def mean(values):\n    return sum(values) / len(values)\n"
GRADES = "/api/v1/courses/algebra/grades"


def address(path):
    assignment, item = path.split("/")
    return f"/api/v1/courses/algebra/assignments/{assignment}/exercises/{item}/submissions"


@pytest.fixture
def post(api):
    def post(login, path, answer, **options):
        return api(login).post(address(path), json={"answer": answer}, **options)

    return post


def test_a_submission_gets_its_verdict_and_can_be_read_again(api, post):
    source = RIGHT.replace("/", "//")
    reply = post("ada", "homework/mean", source)
    assert (reply.status_code, reply.json["status"], reply.json["score"]) == (201, "graded", 0)
    assert reply.json["parts"][0]["mistake"] == "floor_division"
    assert api("ada").get(reply.location).json == {**reply.json, "answer": source}


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer ardoise_0", "Bearer é", "Basic YTpi"])
def test_no_valid_token_is_401(app, header):
    client, headers = app.test_client(), {"Authorization": header}
    for reply in (
        client.get(GRADES, headers=headers),
        client.get("/api/v1/submissions/1", headers=headers),
        client.post(address("homework/trace"), headers=headers),
    ):
        assert (reply.status_code, reply.json["error"]) == (401, "unauthorized")


@pytest.mark.parametrize(
    ("item", "answer"), [("trace", "1O"), ("trace", {"a": []}), ("mean", "def mean(:")]
)
def test_an_unreadable_answer_is_422_and_spends_no_attempt(api, post, item, answer):
    replies = [post("ada", f"homework/{item}", answer) for _ in range(3)]
    assert [(reply.status_code, reply.json["status"]) for reply in replies] == [
        (422, "invalid")
    ] * 3
    assert replies[0].json["message"]
    assert api("ada").get(GRADES).json["students"][0]["marks"]["homework"] is None


def test_attempts_run_out(post):
    replies = [post("ada", "homework/trace", "15") for _ in range(3)]
    assert [reply.status_code for reply in replies] == [201, 201, 403]
    assert replies[-1].json["error"] == "no_attempts"


@pytest.mark.parametrize(
    ("now", "error"),
    [
        (datetime(2027, 3, 1, 6, 59, 59, tzinfo=UTC), "not_open"),
        (datetime(2027, 3, 1, 7, tzinfo=UTC), None),
        (datetime(2027, 3, 12, 17, 0, 59, tzinfo=UTC), None),
        (datetime(2027, 3, 12, 17, 1, tzinfo=UTC), "closed"),
    ],
)
def test_answers_are_taken_between_the_dates(post, clock, now, error):
    clock.now = now
    reply = post("ada", "homework/trace", "15")
    assert (reply.status_code, reply.json.get("error")) == (403 if error else 201, error)


def test_a_repeated_key_returns_that_students_first_submission(post, clock):
    key = {"headers": {"Idempotency-Key": "one"}}
    first = post("ada", "homework/trace", "14", **key)
    assert post("bob", "homework/trace", "15", **key).json["score"] == 1
    clock.now += timedelta(days=30)
    again = post("ada", "homework/trace", "15", **key)
    assert (again.status_code, again.json) == (201, first.json)


def test_an_exam_tells_a_student_nothing(api, post, clock):
    post("ada", "homework/trace", "15")
    reply = post("ada", "exam/determinant", "14")
    assert reply.json == {"id": reply.json["id"], "status": "received"}
    assert post("ada", "exam/largest", "def largest(:").status_code == 422
    clock.now += timedelta(days=30)
    assert api("ada").get(reply.location).json == {**reply.json, "answer": "14"}
    assert api("teacher").get(reply.location).json["score"] == 1
    own, staffs = (api(login).get(GRADES).json["students"][0] for login in ("ada", "teacher"))
    assert (own["marks"], own["total"]) == ({"practice": None, "homework": 2, "exam": None}, 2)
    assert (staffs["marks"]["exam"], staffs["total"]) == (1, 3)


@pytest.mark.parametrize(
    ("viewer", "students"),
    [("ada", ["ada"]), ("bob", ["bob"]), ("assistant", ["ada"]), ("teacher", ["ada", "bob"])],
)
def test_each_sees_only_their_own_students(api, post, viewer, students):
    sent = {login: post(login, "homework/trace", "15").location for login in ("ada", "bob")}
    assert [row["login"] for row in api(viewer).get(GRADES).json["students"]] == students
    for login, location in sent.items():
        assert api(viewer).get(location).status_code == (200 if login in students else 404)


def test_a_body_too_large_is_told_both_limits(api):
    reply = api("ada").post(address("homework/trace"), json={"answer": "1" * 2_000_001})
    assert "limit of 2 MB. An answer takes at most 200000 characters." in reply.text


def test_a_bad_request_is_refused_in_json(api):
    client, trace = api("ada"), address("homework/trace")
    replies = [
        (400, client.post(trace, data="15")),
        (400, client.post(trace, data=b"\xff")),
        (400, client.post(trace, json={"anwser": "15"})),
        (400, client.post(trace, data="[" * 100_000)),
        (413, client.post(trace, data='{"answer": ' + "[" * 50 + "]" * 50 + "}")),
        (413, client.post(trace, json={"answer": "1" * 200_001})),
        (413, client.post(trace, json={"answer": "1" * 2_000_001})),
        (403, client.post(address("practice/welcome"), json={"answer": ""})),
        (404, client.post(address("practice/determinant"), json={"answer": "14"})),
        (404, client.post(address("-/spare"), json={"answer": "1"})),
        (404, client.get(f"/api/v1/submissions/{10**30}")),
        (404, client.get("/api/v1/courses/%00/grades")),
        (404, client.get("/api/v1/nothing")),
        (405, client.get(trace)),
    ]
    assert [reply.status_code for _, reply in replies] == [status for status, _ in replies]
    assert all(reply.json["message"] for _, reply in replies)


def test_nul_and_lone_surrogates_are_stored(api, post):
    reply = post("ada", "homework/mean", f"{RIGHT}print('\\0\\ud800')  # \0\ud800")
    assert reply.json["score"] == 1
    assert api("ada").get(reply.location).json["answer"].endswith("# \ufffd\ufffd")
