"""SQLite's errors, in plain words."""

import re

from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Raised
from ardoise_graders.code.explanations import stopped_by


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
    if text.endswith("syntax error"):
        return say(
            "SQL cannot be read from `{name}` on. Look just before it for a missing or extra "
            "comma, a misspelt word, or clauses in the wrong order.",
            name=name,
        )
    match text.partition(":")[0]:
        case "incomplete input":
            return say("The statement stops too early. Finish its last clause, or close a bracket.")
        case "unrecognized token":
            return say("SQL cannot read `{name}`. Check that each quote is closed.", name=name)
        case "no such table":
            return say("No table is named `{name}`. Check its spelling.", name=name)
        case "no such column":
            return say(
                "No column is named `{name}` in the tables that are used. Check its spelling. "
                "A text goes between single quotes.",
                name=name,
            )
        case "no such function":
            return say("SQLite has no function named `{name}`.", name=name)
        case "ambiguous column name":
            return say(
                "Several tables have a column `{name}`. Put its table's name and a dot before it.",
                name=name,
            )
    if text.startswith("misuse of aggregate"):
        return say(
            "An aggregate such as `COUNT` cannot be used here. A condition on groups goes in "
            "`HAVING`, not in `WHERE`."
        )
    if "one statement at a time" in text:
        return say("Write one statement only: nothing but a comment may follow its `;`.")
    if "not authorized" in text or "authorization denied" in text:
        return say(
            "Only `SELECT`, `INSERT`, `UPDATE` and `DELETE` can be run, with no extension and "
            "no random numbers."
        )
    if "constraint failed" in text:
        return say("The change breaks a constraint of the schema: `{text}`.", text=text)
    return say("SQLite refuses this statement: `{text}`.", text=text)
