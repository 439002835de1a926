"""Why a file does not compile, in plain words."""

import re
import unicodedata

from ardoise_graders.base.messages import Message, say, storable
from ardoise_graders.base.results import Raised
from ardoise_graders.code.explanations import stopped_by
from ardoise_graders.sandbox.python_file import SyntaxFault

_CODE_POINT = re.compile(r"invalid .*character.*U\+([0-9A-F]{4,6})")
_LOOKALIKES = {
    **dict.fromkeys("’‘′´", "'"),
    **dict.fromkeys("“”„«»″", '"'),
    **dict.fromkeys("−–—‑", "-"),
    **dict.fromkeys("×·∗", "*"),
    **{"÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "²": "**2", "³": "**3", "…": "..."},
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
    if fault.error_type in ("MemoryError", "RecursionError") or "too many" in text:
        return say("The code is nested too deep for Python to read.")
    if fault.error_type == "TabError":
        return say("The indentation mixes tabs and spaces. Use only one of the two.")
    if "expected an indented block" in text:
        return say("An indented block is missing. Indent the lines that follow a colon.")
    if fault.error_type == "IndentationError":
        return say("This line's indentation does not match that of the lines above.")
    if text == "expected ':'":
        return say("A colon `:` is missing at the end of this line.")
    if "was never closed" in text:
        return say("A bracket is opened here and never closed.")
    if "unmatched" in text or "does not match opening" in text:
        return say("A closing bracket matches no opening one.")
    if "unterminated" in text:
        return say("A string is opened here and never closed. Check its quotes and apostrophes.")
    if "'=='" in text:
        return say("`=` assigns a value. To compare two, write `==`.")
    if "call to 'print'" in text:
        return say("`print` needs parentheses, as in `print(x)`.")
    if "outside function" in text:
        return say("This line is outside any function. Check its indentation.")
    return say("Python cannot read this code: `{reason}`.", reason=text)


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
