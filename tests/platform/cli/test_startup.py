import subprocess
import sys

import pytest

from ardoise.authoring.scaffold import new_item
from ardoise.cli import main
from ardoise.cli.commands import COMMANDS

_RUN = """\
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from ardoise.cli import main
main()
"""


def modules_loaded_by(*arguments):
    command = [sys.executable, "-c", _RUN, *arguments]
    return set(subprocess.run(command, check=True, capture_output=True, text=True).stderr.split())


@pytest.mark.parametrize("name", COMMANDS)
def test_the_list_of_commands_says_what_each_says_of_itself(name):
    command = main.get_command(None, name)
    assert (command.name, command.get_short_help_str(500)) == (name, COMMANDS[name])


def test_help_imports_no_command():
    ours = {name for name in modules_loaded_by("--help") if name.startswith("ardoise")}
    assert ours == {"ardoise", "ardoise.cli", "ardoise.cli.commands", "ardoise.cli.process"}


@pytest.mark.slow
def test_grading_a_function_loads_no_markdown_and_no_other_runner(tmp_path):
    exercise = new_item("code", tmp_path / "item")[0].with_suffix(".md")
    loaded = modules_loaded_by("grade", exercise, "--answer", "pass")
    assert "ardoise_graders.code.judging" in loaded
    assert not loaded & {"markdown", "sqlalchemy", "ardoise_graders.code.runners.c"}


@pytest.mark.slow
def test_publishing_an_edit_reads_no_question_of_the_other_items(tmp_path):
    course = tmp_path / "course"
    new_item("number", course / "untouched")
    (edited,) = new_item("choice", course / "edited")
    publish = "publish", course, "--data", tmp_path / "data"
    assert "ardoise_graders.kinds.numeric" in modules_loaded_by(*publish)
    edited.write_text(edited.read_text() + "One more sentence.\n")
    loaded = modules_loaded_by(*publish)
    assert "ardoise_graders.kinds.choice" in loaded
    assert not loaded & {"ardoise_graders.kinds.numeric", "alembic", "flask"}
