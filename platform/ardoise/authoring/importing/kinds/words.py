"""Short answers, essays and descriptions."""

from ardoise.authoring.importing.bank import BankQuestion, number
from ardoise.authoring.importing.kinds.keys import Keys, is_full, require_a_key, share
from ardoise.authoring.importing.prose.writer import Writer

_MAX_LINES = 60


def shortanswer(question: BankQuestion, writer: Writer) -> Keys:
    """Wrong answers stay in the one list, since their place in it decides."""
    answers = [answer for answer in question.answers if answer.text.source]
    require_a_key(answers, writer)
    entries: list[str | Keys] = []
    for answer in answers:
        text, say = " ".join(answer.text.source.split()), writer.markdown(answer.feedback)
        score = None if is_full(answer) else max(0, share(answer.fraction))
        entries.append(
            {"text": text, "score": score, "say": say} if say or score is not None else text
        )
    return {
        "type": "text",
        "answer": entries,
        "match_case": question.is_on("usecase") or None,
        "match_accents": True,
        "wildcards": any("*" in answer.text.source for answer in answers) or None,
    }


def essay(question: BankQuestion, writer: Writer) -> Keys:
    if question.is_on("attachments"):
        writer.note("Students can no longer attach files.")
    if question.is_on("minwordlimit") or question.is_on("maxwordlimit"):
        writer.note("The limits on the number of words are not enforced.")
    if advice := writer.markdown(question.texts.get("graderinfo")):
        writer.note(f"The information for graders is kept only as this comment: {advice}")
    lines = int(number(question.settings.get("responsefieldlines", "15"), "The number of lines"))
    return {"type": "written", "marked_by": "staff", "lines": max(1, min(lines, _MAX_LINES))}


def description(question: BankQuestion, writer: Writer) -> Keys:
    return {"type": "lesson"}
