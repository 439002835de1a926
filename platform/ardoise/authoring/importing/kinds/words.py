"""Short answers, essays and descriptions."""

from collections.abc import Sequence

from ardoise.authoring.importing.bank import Answer, BankQuestion, number
from ardoise.authoring.importing.kinds.keys import Keys, is_full, require_a_key, share
from ardoise.authoring.importing.prose.writer import Writer
from ardoise_graders.kinds.spelling import Spelling

_MAX_LINES = 60


def shortanswer(question: BankQuestion, writer: Writer) -> Keys:
    """Wrong answers stay in the one list, since their place in it decides."""
    answers = [answer for answer in question.answers if answer.text.source]
    require_a_key(answers, writer)
    _note_lookalikes(answers, question.is_on("usecase"), writer)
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


def _note_lookalikes(answers: Sequence[Answer], match_case: bool, writer: Writer) -> None:
    """Moodle tells `a,b` from `a, b`."""
    spelling = Spelling(match_case=match_case, match_accents=True)
    firsts: dict[str, Answer] = {}
    for answer in answers:
        first = firsts.setdefault(spelling.plain(answer.text.source), answer)
        earlier, later = first.text.source, answer.text.source
        if first.fraction != answer.fraction and earlier.casefold() != later.casefold():
            writer.note(
                f'"{later:.60}" now earns as much as "{earlier:.60}": '
                "spacing and typography do not count."
            )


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
