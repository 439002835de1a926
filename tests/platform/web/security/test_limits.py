"""The refusals of `docs/administrator/limits.md` that no feature's own tests reach."""

import io
import zipfile

import pytest

from ardoise.accounts.identities import Identity, IdentityRefused, account_for_identity
from ardoise.coursework.actions import run_freely
from ardoise.coursework.submitting import submit
from ardoise.lms.messages import GRADES
from ardoise.runtime.course import ItemRef
from ardoise.teaching.classlist.roster import tables
from ardoise.web.shared.input_checks import MAX_FORM_FIELDS
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.question import Unreadable
from ardoise_graders.sandbox import limits

from .table import TRACE, VISITOR, C
from tests.builders.lms import LmsVisitor


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("who", "url", "size", "told"),
    [
        ("ada", TRACE, 2_000_000, 2),
        (VISITOR, "/login", 2_000_000, 2),
        (VISITOR, f"{C}/class/import", 2_000_000, 2),
        ("teacher", f"{C}/class/import", 20_000_000, 5),
        ("ada", f"{C}/publish", 2_000_000, 2),
        ("teacher", f"{C}/publish", 200_000_000, 50),
    ],
)
def test_a_request_too_large_is_refused_unread(world, who, url, size, told):
    declared = {"CONTENT_LENGTH": str(size + 1)}
    reply = world.ask(who, "POST", url, {"file": b""}, environ_overrides=declared)
    assert (reply.status_code, f"the limit of {told} MB" in reply.text) == (413, True)


@pytest.mark.parametrize(("count", "status"), [(MAX_FORM_FIELDS, 303), (MAX_FORM_FIELDS + 1, 413)])
def test_a_form_has_only_so_many_fields(world, count, status):
    form = {"language": "fr", "a": [""] * (count - 2)}
    assert world.ask(VISITOR, "POST", "/language", form).status_code == status


def test_a_form_with_a_file_has_fewer(world):
    # Not empty: the test client writes those unlike a visitor, and two may then be read as one.
    form = {"file": b"a", "a": ["a"] * 999}
    reply = world.ask("teacher", "POST", f"{C}/publish", form)
    assert (reply.status_code, "at most 1000 fields" in reply.text) == (413, True)


@pytest.mark.parametrize(("length", "is_followed"), [(1000, True), (1001, False)])
def test_a_way_back_that_is_too_long_leads_home(world, length, is_followed):
    wanted = "/".ljust(length, "a")
    reply = world.ask(VISITOR, "POST", f"/language?next={wanted}", {"language": "fr"})
    assert reply.location == (wanted if is_followed else "/")


def test_nul_in_a_field_becomes_a_replacement_character(world):
    assert 'value="a\ufffdb"' in world.ask("teacher", "GET", f"{C}/grades?search=a%00b").text


@pytest.mark.parametrize(
    ("url", "form", "told"),
    [
        (f"{C}/schedule", {"share": "201 %"}, "at most twice"),
        (f"{C}/class/add", {"login": "new", "name": "a" * 255}, "254"),
        (f"{C}/class/import", {"pasted": "login\n" + "\n" * 100_000}, "10000 people"),
        (f"{C}/publish", {"file": zipped("a" * 148 + ".md", "")}, "use short names"),
        (f"{C}/publish", {"file": zipped("a.md", " " * 1_000_001)}, "200 times its size"),
        ("/publish", {"id": "a" * 101, "file": zipped("a.md", "")}, "at most 100 characters"),
    ],
    ids=["extra time", "name", "rows", "file name", "ratio", "course id"],
)
def test_a_teacher_is_told_the_limit(world, url, form, told):
    reply = world.ask("teacher", "POST", url, form | {"student": world.values["bob"]})
    assert reply.status_code in (400, 422)
    assert told in reply.text
    assert world.undo() == []


def test_a_workbook_is_weighed_before_it_is_unzipped(monkeypatch):
    monkeypatch.setattr(tables, "MAX_UNZIPPED_BYTES", 1000)
    with pytest.raises(tables.BadRoster, match="too large"):
        tables.read_tables(zipped("xl/workbook.xml", " " * 1001), "class.xlsx", None)


def test_columns_past_the_limit_are_not_read():
    read = tables.read_tables(b"a," * 2000 + b"b", "class.csv", None)
    assert next(each for each in read if each.separator == ",").lines[0].cells == ("a",) * 2000


def own_call(world, expression):
    place = ItemRef("algebra", "practice", "mean")
    run = run_freely(world.site, world.people["ada"], place, "def mean(v): pass", expression)
    return run.model_dump_json()


def test_a_student_s_own_call_has_limits(world):
    with pytest.raises(Unreadable) as refusal:
        own_call(world, "1+" + " " * 20_000 + "1")
    assert "20000" in refusal.value.message.to("en").text
    assert "too large" in own_call(world, "bytes(256 * 1024)")
    assert "too large" not in own_call(world, "bytes(250 * 1024)")
    raised = own_call(world, "exec('raise ValueError(600 * chr(122))')")
    assert ("z" * 500 in raised, "z" * 501 in raised) == (True, False)


def test_code_that_takes_too_long_to_compile_is_unreadable(world, monkeypatch):
    monkeypatch.setattr(limits, "COMPILE_SECONDS", 0)
    monkeypatch.setattr(limits, "OVERRUN_SECONDS", 0)
    monkeypatch.setattr(limits, "SOURCE_CHARACTERS", 200_000)
    # Python compares each keyword with every other, which takes seconds.
    code = f"f({','.join(f'a{n}=1' for n in range(22_000))})"
    place = ItemRef("algebra", "practice", "mean")
    sent = submit(world.site, world.people["ada"], place, code, wait_seconds=60)
    assert sent.state == "invalid"


@pytest.mark.parametrize(
    ("python", "told"),
    [
        ("def draw(rng):\n while True: pass\ndef solve(a): pass", "does not end"),
        ("def draw(rng): return {'a': 'a' * 2000}\ndef solve(a): pass", "too large"),
    ],
    ids=["time", "value"],
)
def test_an_author_s_python_has_limits(sandbox, tmp_path, monkeypatch, python, told):
    monkeypatch.setattr(limits, "AUTHORS_VALUE_BYTES", 1000)
    if "while" in python:
        monkeypatch.setattr(limits, "AUTHORS_SECONDS", 0.05)
    (tmp_path / "item.md").write_text("---\ntype: number\n---\n<<a>>?")
    (tmp_path / "item.py").write_text(python)
    with pytest.raises(BrokenFiles, match=told):
        compile_item(tmp_path / "item.md", sandbox)


def test_an_author_s_batch_is_limited_though_each_value_fits(sandbox, tmp_path):
    (tmp_path / "item.md").write_text("---\ntype: number\n---\n<<a>>?")
    (tmp_path / "item.py").write_text("def draw(rng): return {'a': 'a' * 2_300_000}\nsolve = len")
    with pytest.raises(BrokenFiles, match="draw returns too much data over all its calls"):
        compile_item(tmp_path / "item.md", sandbox)


def test_a_subject_too_long_makes_no_account(world):
    with world.site.database.writing() as session, pytest.raises(IdentityRefused):
        account_for_identity(session, Identity("sample", "s" * 256), may_create=True)
    assert world.undo() == []


def test_a_launch_with_an_address_too_long_is_refused(world):
    visitor = LmsVisitor(world.app, world.lms, world.site.clock)
    for length, is_let_in in ((2001, False), (2000, True)):
        columns = {"lineitems": f"{world.lms.url}/".ljust(length, "a")}
        visitor.launch("zoe", more={GRADES: columns})
        assert visitor.is_logged_in == is_let_in


def test_no_code_or_token_is_stored_as_it_is(world):
    stored = repr(list(world.rows.values()))
    codes = [world.values[f"{kind}_code"] for kind in ("activation", "join", "link")]
    for secret in (*codes, *world.values["tokens"].values()):
        assert secret not in stored
        assert secret.replace("-", "") not in stored
