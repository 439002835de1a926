import subprocess
import sys

import pytest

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
    assert (command.name, command.get_short_help_str(500)) == (name, COMMANDS[name].summary)


def test_help_imports_no_command():
    ours = {name for name in modules_loaded_by("--help") if name.startswith("ardoise")}
    assert ours == {"ardoise", "ardoise.cli", "ardoise.cli.commands", "ardoise.cli.process"}
