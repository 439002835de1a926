import csv
import io
from datetime import timedelta

import pytest

from ardoise.accounts.activation import activate
from ardoise.accounts.people import members_of


@pytest.fixture
def roster(command, tmp_path):
    def roster(text, *options):
        (tmp_path / "class.csv").write_text(text, encoding="utf-8")
        return command("roster", "algebra", tmp_path / "class.csv", *options)

    return roster


@pytest.fixture
def members(site):
    def members():
        with site.database.reading() as session:
            return {member.account.login: member for member in members_of(session, "algebra")}

    return members


def test_a_first_import_needs_no_yes_and_prints_working_codes(roster, site, members):
    reply = roster("login,name,role\nzoe,Zoé,\nleo,Léo,teacher\n")
    assert (members()["zoe"].role, members()["leo"].role) == ("student", "teacher")
    codes = {row["login"]: row["code"] for row in csv.DictReader(io.StringIO(reply.stdout))}
    assert activate(site, codes["leo"], "my password").login == "leo"


def test_importing_again_changes_nothing_and_keeps_the_codes(roster):
    roster("login,name\nzoe,Zoé\n")
    reply = roster("login,name\nZOE,ZOE\n")
    assert "0 enrolled, 0 updated, 1 unchanged" in reply.stderr
    assert reply.stdout == ""


def test_our_own_export_changes_nothing(roster, command, members):
    roster('login,name,number,group\n-x,=1+1;@A1,01,"+A, B"\n')
    before = members()
    assert (
        "0 enrolled, 0 updated, 3 unchanged" in roster(command("grades", "algebra").stdout).stderr
    )
    assert members() == before


def test_overwriting_needs_yes(roster, members):
    text = "login,name,role,group\nada,Sample Ada,teacher,B\nzoe,Zoé,,\n"
    reply = roster(text)
    assert reply.exit_code == 1
    assert "ada: role 'student' becomes 'teacher'" in reply.stderr
    assert "zoe" not in members()
    assert roster(text, "--yes").exit_code == 0
    assert (members()["ada"].role, members()["ada"].groups) == ("teacher", ("B",))


def test_silence_erases_nothing(roster, members):
    before = members()
    assert roster("login,name,role,number,group\nteacher,,,,\nada,,,7,\n").exit_code == 0
    assert members() == before


def test_a_name_and_number_are_the_same_person_under_another_login(roster, members):
    assert "keeps that login" in roster("Nom;Prénom;Code étudiant\nADA;Sample;007\n").stderr
    assert "007" not in members()


def test_two_people_never_share_a_number(roster, members):
    reply = roster("login,name,number\nzoe,Zoé,007\n", "--yes")
    assert "Line 2: the student number 007 is also ada's" in reply.stderr
    assert "zoe" not in members()


def test_real_layouts_give_one_class(command, members, outside_files):
    before = set(members())
    for name in ("moodle-fr", "moodle-en", "canvas", "registrar-excel-fr"):
        options = ["--encoding", "cp1252"] if name.startswith("registrar") else []
        file = outside_files / "rosters" / f"{name}.csv"
        assert command("roster", "algebra", file, *options).exit_code == 0
        numbers = [each.number for login, each in members().items() if login not in before]
        assert sorted(numbers) == ["00123456", "00123457", "00123458", "00123459"]
    assert "9 enrolled" in command("roster", "algebra", file.with_name("apogee.csv")).stderr


def test_an_expired_code_is_replaced(roster, site, clock):
    roster("login\nzoe\n")
    clock.now += timedelta(days=61)
    code = roster("login\nzoe\n").stdout.split(",")[-1]
    assert activate(site, code, "my password").login == "zoe"
