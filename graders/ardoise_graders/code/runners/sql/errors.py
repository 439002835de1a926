"""SQLite's errors, in plain words."""

import re

from ardoise_graders.base.messages import N_, Message, say
from ardoise_graders.base.results import Raised
from ardoise_graders.code.explanations import first_that_fits, stopped_by

_COMMON = {
    "syntax error$": N_(
        "SQL cannot be read from `{name}` on. Look just before it for a missing or extra comma, a "
        "misspelt word, or clauses in the wrong order."
    ),
    "^incomplete input": N_(
        "The statement stops too early. Finish its last clause, or close a bracket."
    ),
    "^unrecognized token:": N_("SQL cannot read `{name}`. Check that each quote is closed."),
    "^no such table:": N_("No table is named `{name}`. Check its spelling."),
    "^no such column:": N_(
        "No column is named `{name}` in the tables that are used. Check its spelling. A text goes "
        "between single quotes."
    ),
    "^no such function:": N_("SQLite has no function named `{name}`."),
    "^ambiguous column name:": N_(
        "Several tables have a column `{name}`. Put its table's name and a dot before it."
    ),
    "^misuse of aggregate": N_(
        "An aggregate such as `COUNT` cannot be used here. A condition on groups goes in `HAVING`, "
        "not in `WHERE`."
    ),
    "one statement at a time": N_(
        "Write one statement only: nothing but a comment may follow its `;`."
    ),
    "not authorized|authorization denied": N_(
        "Only `SELECT`, `INSERT`, `UPDATE` and `DELETE` can be run, with no extension and no "
        "random numbers."
    ),
    "constraint failed": N_("The change breaks a constraint of the schema: `{text}`."),
}


def explain_error(text: str, source: str = "") -> Raised:
    named = re.search(r'"(.*)"|: (.*)', text, re.DOTALL)
    name = (named[1] or named[2] or "")[:80] if named else ""
    # SQLite gives no position, so a line is named only if no other holds those words.
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    lines = [n for n, line in enumerate(source.split("\n"), 1) if name and word.search(line)]
    return stopped_by(_cause(text, name), lines[0] if len(lines) == 1 else None, text)


def _cause(text: str, name: str) -> Message:
    if re.search("[‘’“”«»]", name):
        return say("Curly quotes come from a word processor. Write a text between straight ones.")
    if "\xa0" in name:
        return say("This SQL holds a no-break space. Replace it with an ordinary space.")
    known = first_that_fits(_COMMON, text, name=name, text=text)
    return known or say("SQLite refuses this statement: `{text}`.", text=text)
