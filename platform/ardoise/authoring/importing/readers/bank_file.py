"""Opens a bank, and tells its format."""

import codecs
import re
from itertools import islice
from pathlib import Path

from ardoise.authoring.importing import limits
from ardoise.authoring.importing.bank import BankQuestion
from ardoise.authoring.importing.readers.gift import read_gift
from ardoise.authoring.importing.readers.moodle_xml import read_xml
from ardoise.base.errors import CannotProceed
from ardoise_graders.base.names import composed

_XML_START = re.compile(rb"<(\?xml|quiz|!--|!DOCTYPE)")
_ARCHIVE_STARTS = (b"PK\x03\x04", b"\x1f\x8b")
_EXPORT = "Export the questions from Moodle as Moodle XML or GIFT."


def read_bank(path: Path) -> list[BankQuestion]:
    content = _content(path)
    bare = content.removeprefix(codecs.BOM_UTF8).lstrip()
    is_xml = path.suffix.lower() == ".xml" or _XML_START.match(bare)
    found = read_xml(bare, path.name) if is_xml else read_gift(_gift_text(content, path))
    questions = list(islice(found, limits.QUESTIONS + 1))
    if len(questions) > limits.QUESTIONS:
        raise CannotProceed(
            f"{path.name} holds over {limits.QUESTIONS:,} questions. Export it by category."
        )
    if not questions:
        raise CannotProceed(f"{path.name} holds no question. {_EXPORT}")
    return questions


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(limits.BANK_BYTES + 1)
    if len(content) > limits.BANK_BYTES:
        limit = limits.BANK_BYTES // 1_000_000
        raise CannotProceed(f"{path.name} is over {limit} MB. Export it by category.")
    if content.startswith(_ARCHIVE_STARTS):
        raise CannotProceed(f"{path.name} is an archive or an office document. {_EXPORT}")
    return content


def _gift_text(content: bytes, path: Path) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CannotProceed(f"{path.name}:{line}: this is not UTF-8. Save it as UTF-8.") from None
    if "\0" in text:
        raise CannotProceed(f"{path.name} is not UTF-8 text. Save it as UTF-8.")
    # Any prose is valid GIFT, as a run of descriptions.
    if path.suffix.lower() != ".gift" and "{" not in text and "::" not in text:
        raise CannotProceed(f"{path.name} is neither Moodle XML nor GIFT. {_EXPORT}")
    return composed(text)
