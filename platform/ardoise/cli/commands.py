"""The table of commands. Listing them imports none, and running one imports no other."""

from importlib import import_module
from typing import NamedTuple

import click


class Listed(NamedTuple):
    location: str
    """`module:function`, within this package."""
    summary: str
    """The first sentence of the command's docstring. A test holds the two equal."""

    def load(self) -> click.Command:
        module, _, function = self.location.partition(":")
        command: click.Command = getattr(import_module(f"ardoise.cli.{module}"), function)
        return command


COMMANDS = {
    "account": Listed("account:account", "Make the account LOGIN, or set its password."),
    "answers": Listed(
        "answers:answers", "Save the answers to ASSIGNMENT, or to one EXERCISE of it, as a zip."
    ),
    "backup": Listed("backup:backup", "Save everything to FILE, even while the server runs."),
    "check": Listed("check:check", "Test the item or the course at PATH, and list every problem."),
    "demo": Listed("demo:demo", "Serve the bundled course on this machine, with a sample class."),
    "doctor": Listed("doctor:doctor", "Try the sandbox's protections on this machine."),
    "grade": Listed(
        "grade:grade",
        "Grade FILES, then each --answer, against EXERCISE, with no server or database.",
    ),
    "grades": Listed("grades:grades", "Print the marks of COURSE as CSV."),
    "import": Listed(
        "import_bank:import_bank", "Turn a Moodle XML or GIFT file into exercise files."
    ),
    "lms": Listed("lms:lms", "Connect Moodle, Canvas or another LMS, through LTI 1.3."),
    "new": Listed("new:new", "Write a small working item, or a course, called NAME."),
    "person": Listed("person:person", "Export or erase one person's data."),
    "preview": Listed(
        "preview:preview", "Show FOLDER's items as students will, and reload them on save."
    ),
    "publish": Listed(
        "publish:publish", "Compile the course in FOLDER and make it live, all or nothing."
    ),
    "restore": Listed(
        "backup:restore", "Bring back the backup FILE, on SQLite or PostgreSQL, all or nothing."
    ),
    "roster": Listed("roster:roster", "Enrol in COURSE the people of FILE, a CSV or xlsx file."),
    "serve": Listed("serve:serve", "Run the server."),
    "sign-on": Listed("sign_on:sign_on", "Let people log in with their campus account."),
    "similar": Listed(
        "similar:similar", "Find which FILES are alike: Python, notebooks, C or SQL."
    ),
    "token": Listed("token:token", "Print a new API token for each LOGIN, one a line."),
    "worker": Listed("worker:worker", "Grade for the servers that share a PostgreSQL database."),
}
