"""docs/administrator/commands.md has every command and option, and no other."""

import re
from pathlib import Path

import click
import pytest

from ardoise.cli import main

MANUAL = (Path(__file__).parents[3] / "docs/administrator/commands.md").read_text(encoding="utf-8")
OPTION = re.compile(r"--[a-z][a-z-]*")


def commands_under(group, name):
    context = click.Context(group)
    for word in group.list_commands(context):
        command = group.get_command(context, word)
        if isinstance(command, click.Group):
            yield from commands_under(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


COMMANDS = dict(commands_under(main, "ardoise"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_s_synopsis_has_its_options(name):
    [synopsis] = re.findall(rf"(?m)^(?:\| )?`{name}( [^`]*)?`", MANUAL)
    if "SETTING" in synopsis:
        synopsis += MANUAL.partition("An LMS's `SETTING`")[2].replace(
            "`--moodle` and `--canvas`", ""
        )
    options = [each for each in COMMANDS[name].params if isinstance(each, click.Option)]
    taken = {flag for each in options for flag in (*each.opts, *each.secondary_opts)}
    assert set(OPTION.findall(synopsis)) - {"--data"} == taken - {"--data"}
    assert [each.envvar for each in options if each.envvar and each.envvar not in MANUAL] == []
