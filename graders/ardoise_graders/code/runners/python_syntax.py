"""Why a file does not compile, in plain words."""

import re
import unicodedata

from ardoise_graders.base.messages import N_, Message, say, storable
from ardoise_graders.base.results import Raised
from ardoise_graders.code.explanations import first_that_fits, stopped_by
from ardoise_graders.sandbox.python_file import SyntaxFault

_CODE_POINT = re.compile(r"invalid .*character.*U\+([0-9A-F]{4,6})")
_LOOKALIKES = {
    **dict.fromkeys("’‘′´", "'"),
    **dict.fromkeys("“”„«»″", '"'),
    **dict.fromkeys("−–—‑", "-"),
    **dict.fromkeys("×·∗", "*"),
    **{"÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "²": "**2", "³": "**3", "…": "..."},
}
_COMMON = {
    "^(Memory|Recursion)Error|too many": N_("The code is nested too deep for Python to read."),
    "^TabError": N_("The indentation mixes tabs and spaces. Use only one of the two."),
    "expected an indented block": N_(
        "An indented block is missing. Indent the lines that follow a colon."
    ),
    "^IndentationError": N_("This line's indentation does not match that of the lines above."),
    "Error: expected ':'$": N_("A colon `:` is missing at the end of this line."),
    "was never closed": N_("A bracket is opened here and never closed."),
    "unmatched|does not match opening": N_("A closing bracket matches no opening one."),
    "unterminated": N_(
        "A string is opened here and never closed. Check its quotes and apostrophes."
    ),
    "'=='": N_("`=` assigns a value. To compare two, write `==`."),
    "call to 'print'": N_("`print` needs parentheses, as in `print(x)`."),
    "outside function": N_("This line is outside any function. Check its indentation."),
}


def explain_syntax(fault: SyntaxFault) -> Raised:
    summary = storable(f"{fault.error_type}: {fault.text}") if fault.text else ""
    return stopped_by(_cause(fault), fault.line, summary)


def _cause(fault: SyntaxFault) -> Message:
    text = fault.text
    if found := _CODE_POINT.search(text):
        return _character(chr(int(found[1], 16)))
    if "null bytes" in text:
        return _character("\0")
    known = first_that_fits(_COMMON, f"{fault.error_type}: {text}")
    return known or say("Python cannot read this code: `{reason}`.", reason=text)


def _character(character: str) -> Message:
    code = f"U+{ord(character):04X}"
    if character in _LOOKALIKES:
        return say(
            "The character “{character}” comes from a word processor. Replace it with `{plain}`.",
            character=character,
            plain=_LOOKALIKES[character],
        )
    if unicodedata.category(character) == "Zs":
        return say(
            "This line holds a no-break or special space ({code}). Type an ordinary space instead.",
            code=code,
        )
    if not character.isprintable():
        return say("The code holds an invisible character ({code}). Retype that line.", code=code)
    return say("Python does not know the character “{character}”.", character=character)
