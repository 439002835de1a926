"""Moodle's four text formats, as the HTML that it would show."""

import html
import re

from markdown import markdown

from ardoise.authoring.importing.bank import BankText, Format
from ardoise.authoring.importing.prose import tags
from ardoise.authoring.importing.prose.attachments import PLUGIN_FILE
from ardoise.authoring.importing.prose.formulas import Formulas

_PASTED_IMAGE = re.compile(r"""(?<=["'(])data:image/[\w.+-]+;base64,([\w+/=\s]*)""")
_BLOCK = "|".join(sorted(tags.BLOCKS | {"br"}))
_LINE_END = re.compile(
    rf"(?is)(<pre\b(?>(?:(?!</?pre\b).)*)|\n?</?(?:{_BLOCK})\b[^<>]*>\s*|{tags.TAG.pattern})|\n"
)


def as_html(text: BankText, formulas: Formulas) -> str:
    source = re.sub(r"\r\n?", "\n", text.source)
    if text.format is Format.MARKDOWN:
        # Moodle's users double a formula's backslashes, or not: look before and after.
        extensions = ["tables", "fenced_code", "sane_lists"]
        source = markdown(formulas.out_of_markdown(source), extensions=extensions)
    elif text.format is Format.PLAIN:
        source = html.escape(source, quote=False)
    source = tags.with_text_escaped(formulas.out_of_html(source))
    if text.format is Format.PLAIN:
        source = re.sub("(?m)^ +", lambda indent: "&nbsp;" * len(indent[0]), source)
    if text.format in (Format.AUTO, Format.PLAIN):
        source = _LINE_END.sub(lambda found: found[1] or "<br>", source)
    return source


def with_pasted_images_attached(text: BankText) -> BankText:
    files = dict(text.files)

    def attach(image: re.Match[str]) -> str:
        name = f"pasted/{len(files)}/image"
        files[name] = image[1]
        return PLUGIN_FILE + name

    if text.format is Format.PLAIN:
        return text
    return BankText(_PASTED_IMAGE.sub(attach, text.source), text.format, files)
