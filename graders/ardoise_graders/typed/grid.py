"""From a page's boxes to the one text that is stored, and back."""

import re
from contextlib import suppress

from ardoise_graders.question import Answer, FormData, Unreadable
from ardoise_graders.typed.notation import Notation


def text_in_form(notation: Notation, form: FormData, field: str) -> str:
    """A number's input is named `field`; the boxes of an array `field-0`, `field-1`…, by rows."""
    if not notation.shape:
        return form.get(field, "")
    boxes = [form.get(f"{field}-{index}", "").strip() for index in range(notation.size)]
    if not any(boxes):
        return ""
    if not any(boxes[1:]) and _is_whole_array(notation, boxes[0]):
        return boxes[0]
    return notation.join([" ".join(box.split()).replace(" ;", ";") for box in boxes])


def _is_whole_array(notation: Notation, text: str) -> bool:
    """Without JavaScript, a paste lands in one box. A lone `0,8` is only a first entry."""
    with suppress(Unreadable):
        return bool(re.search(r"[;[(]", text) and notation.read(text))
    return False


def boxes_of(notation: Notation, answer: Answer) -> list[str]:
    """What each box shows, row by row. Nothing typed is lost, readable or not."""
    try:
        text = notation.as_text(answer)
    except Unreadable:
        text = ""
    if not notation.shape:
        return [text]
    boxes = [box for line in text.split("\n") for box in line[1:-1].split(" ; ")]
    if len(boxes) == notation.size and notation.join(boxes) == text:
        return boxes
    try:
        return [entry.text for entry in notation.entries(text)]
    except Unreadable:
        return [" ".join(text.split())] + [""] * (notation.size - 1)
