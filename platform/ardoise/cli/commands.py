"""The table of commands. Listing them imports none, and running one imports no other."""

from importlib import import_module

import click

COMMANDS = {
    "account": "Make the account LOGIN, or set its password.",
    "answers": "Save the answers to ASSIGNMENT, or to one EXERCISE of it, as a zip.",
    "backup": "Save everything to FILE, even while the server runs.",
    "check": "Test the item or the course at PATH, and list every problem.",
    "demo": "Serve the bundled course on this machine, with a sample class.",
    "doctor": "Try the sandbox's protections on this machine.",
    "grade": "Grade FILES, then each --answer, against EXERCISE, with no server or database.",
    "grades": "Print the marks of COURSE as CSV.",
    "import": "Turn a Moodle XML or GIFT file into exercise files.",
    "lms": "Connect Moodle, Canvas or another LMS, through LTI 1.3.",
    "new": "Write a small working item, or a course, called NAME.",
    "person": "Export or erase one person's data.",
    "preview": "Show FOLDER's items as students will, and reload them on save.",
    "publish": "Compile the course in FOLDER and make it live, all or nothing.",
    "restore": "Bring back the backup FILE, on SQLite or PostgreSQL, all or nothing.",
    "roster": "Enrol in COURSE the people of FILE, a CSV or xlsx file.",
    "serve": "Run the server.",
    "sign-on": "Let people log in with their campus account.",
    "similar": "Find which FILES are alike: Python, notebooks, C or SQL.",
    "token": "Print a new API token for each LOGIN, one a line.",
    "worker": "Grade for the servers that share a PostgreSQL database.",
}
"""The first sentence of each one's docstring. A test holds the two equal."""
_MODULES = {"import": "import_bank", "restore": "backup", "sign-on": "sign_on"}
"""Of those that have none of their own name."""


def load(name: str) -> click.Command:
    defined = vars(import_module(f"ardoise.cli.{_MODULES.get(name, name)}")).values()
    return next(each for each in defined if isinstance(each, click.Command) and each.name == name)
