import pytest

from ardoise.accounts.activation import activate
from ardoise.accounts.tokens import account_for_token
from ardoise.policy.courses import open_course

from tests.builders.passwords import authenticate

ON_SQLITE = {"ARDOISE_DATABASE_URL": None}


def test_grades_are_the_documented_csv(command, send):
    send("ada", "homework/trace", "15")
    send("ada", "exam/determinant", "0")
    send("teacher", "homework/trace", "15")
    assert command("grades", "algebra").stdout == (
        "login,name,number,group,practice,homework,exam,total\n"
        "ada,Sample Ada,007,A,,2,0,2\n"
        "bob,Sample Bob,008,B,,,,0\n"
    )


def test_tokens_come_one_a_line_in_order(command, site):
    tokens = command("token", "bob", "ADA", "bob").stdout.splitlines()
    assert [account_for_token(site, token).login for token in tokens] == ["bob", "ada", "bob"]


def test_a_first_teacher_is_made_from_the_command_line(command, site):
    command("account", "first", "--name", "First", "--teaches", "algebra", input="my password\n")
    account = authenticate(site, "first", "my password")
    assert (account.name, open_course(site, account, "algebra").member.role) == ("First", "teacher")


def test_a_forgotten_password_gets_a_new_code(command, site, people):
    code = command("account", "ada", "--code").stdout.strip()
    assert activate(site, code, "my password") == people["ada"]


def test_a_broken_file_is_named_with_its_line(command, course_folder, edit):
    edit("trace.md", "points: 2", "pointz: 2")
    reply = command("publish", course_folder)
    assert reply.exit_code == 1
    assert "trace.md:4:" in reply.stderr


def test_a_publication_that_removes_answered_work_needs_yes(command, course_folder, edit, send):
    send("ada", "homework/trace", "15")
    edit("course.yaml", "[trace, mean]", "[mean]")
    refused = command("publish", course_folder)
    assert (refused.exit_code, "trace is removed" in refused.stderr) == (1, True)
    assert command("publish", course_folder, "--yes").exit_code == 0
    assert command("publish", course_folder).exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grades", "geometry"], "it has: algebra"),
        (["token", "ada", "nobody"], "No account has the login 'nobody'"),
        (["account", "ada"], "A password takes 8"),
        (["account", "a b", "--code"], "cannot be a login"),
    ],
)
def test_an_error_is_a_message(command, arguments, cause):
    reply = command(*arguments)
    assert (reply.exit_code, reply.stdout) == (1, "")
    assert cause in reply.stderr


def test_a_folder_that_cannot_be_made_is_a_message(command):
    reply = command("grades", "algebra", env={"ARDOISE_DATA": f"{__file__}/data", **ON_SQLITE})
    assert "Not a directory" in reply.stderr


def test_a_damaged_database_is_a_message(command, data):
    (data / "ardoise.sqlite3").write_text("Not a database. " * 100)
    reply = command("grades", "algebra", env=ON_SQLITE)
    assert "The database cannot be used" in reply.stderr
