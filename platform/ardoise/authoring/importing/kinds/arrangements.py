"""Matching and ordering."""

from ardoise.authoring.importing.bank import BankQuestion, BankText, NotCarried, number
from ardoise.authoring.importing.kinds.keys import Keys, entry_id, overall_feedback
from ardoise.authoring.importing.prose.writer import Writer


def matching(question: BankQuestion, writer: Writer) -> Keys:
    """A match with no prompt is a distractor."""
    rows = [(writer.markdown(a.text), writer.markdown(BankText(a.match))) for a in question.answers]
    if any(prompt and not match for prompt, match in rows):
        raise NotCarried("A prompt has no match.")
    texts = dict.fromkeys(match for _, match in rows if match)
    matches = {text: {"id": f"m{index}", "text": text} for index, text in enumerate(texts, 1)}
    pairs = [(prompt, match) for prompt, match in rows if prompt]
    paired = {match for _, match in pairs}
    return {
        "type": "matching",
        "shuffle": None if question.is_on("shuffleanswers", default=True) else False,
        "pairs": [
            {"id": entry_id(index), "text": prompt, "match": matches[match]}
            for index, (prompt, match) in enumerate(pairs)
        ],
        "distractors": [match for text, match in matches.items() if text not in paired],
        **overall_feedback(question, writer),
    }


def ordering(question: BankQuestion, writer: Writer) -> Keys:
    """The order of the file is the key: Moodle ignores the fractions."""
    steps = list(filter(None, (writer.markdown(answer.text) for answer in question.answers)))
    is_strict = question.settings.get("gradingtype", "").upper() in ("ALL_OR_NOTHING", "-1")
    if not is_strict:
        writer.note("A partly right order is scored by its misplaced steps, not by Moodle's rule.")
    if 0 < _shown_count(question) < len(steps):
        writer.note("Moodle drew some of the steps for each student. All are now shown.")
    if any(answer.feedback.source for answer in question.answers):
        writer.note("The feedback of single steps is left out.")
    return {
        "type": "ordering",
        "in_order": True,
        "partial_credit": False if is_strict else None,
        "steps": [{"id": entry_id(index), "text": text} for index, text in enumerate(steps)],
        **overall_feedback(question, writer),
    }


def _shown_count(question: BankQuestion) -> int:
    """Zero for all. `logical` and `studentsee` are the settings' former names."""
    settings = question.settings
    if settings.get("selecttype", settings.get("logical", "")).upper() in ("ALL", "EXACT", "0"):
        return 0
    return int(number(settings.get("selectcount", settings.get("studentsee", "6")), "The count"))
