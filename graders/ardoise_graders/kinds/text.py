"""A word or a short phrase, compared with a list of expected ones."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Self

from pydantic import BeforeValidator, Field

from ardoise_graders.base.behaviours import Cause, behaviour, by_explanation
from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.invisible import without_invisible
from ardoise_graders.base.messages import Prose
from ardoise_graders.base.results import Result
from ardoise_graders.kinds.entries import MAX_ENTRIES, TextOrKeys, Words, feedback, listed, quoted
from ardoise_graders.kinds.scoring import Scoring, ScoringKeys
from ardoise_graders.kinds.spelling import Spelling
from ardoise_graders.question import (
    Answer,
    Compiling,
    Key,
    KnownMistake,
    Question,
    Unreadable,
)
from ardoise_graders.sandbox.pool import Sandbox


class AcceptedKeys(TextOrKeys):
    text: Words
    score: float = Field(1, ge=0, le=1)
    say: Words | None = None


class TextMistakeKeys(Frozen):
    answer: Words
    say: Words


class TextKeys(Spelling, ScoringKeys):
    answer: Annotated[tuple[AcceptedKeys, ...], BeforeValidator(listed)] = Field(
        min_length=1, max_length=MAX_ENTRIES
    )
    mistakes: tuple[TextMistakeKeys, ...] = Field((), max_length=MAX_ENTRIES)


class Expected(Frozen):
    pattern: str
    score: float
    say: Prose | None = None
    mistake: str | None = None


class TextQuestion(Question):
    kind = "text"
    Schema = TextKeys
    max_length: ClassVar[int] = 1000

    expected: tuple[Expected, ...]
    """The first that fits decides."""
    spelling: Spelling
    scoring: Scoring

    @classmethod
    def compile(cls, keys: TextKeys, context: Compiling) -> Self:
        places, expected = zip(*_compile_expected(keys, context), strict=True)
        spelling = Spelling(**keys.model_dump(include=set(Spelling.model_fields)))
        question = cls(expected=expected, spelling=spelling, scoring=Scoring.compile(keys, context))
        for at, entry in zip(places, expected, strict=True):
            question._check_reachable(entry, at, context)
        if question.right_answer() is None:
            context.report('No answer earns full marks. Give one of them "score: 1".', "answer")
        return question

    def read(self, answer: Answer) -> str:
        text = read_text(answer, self.max_length)
        if not self.spelling.plain(text):
            raise Unreadable("Write your answer first.")
        return text

    def grade(self, reading: str, sandbox: Sandbox) -> Result:
        found = self._first_fit(reading)
        alike = behaviour(Cause.ALIKE, self.spelling.plain(reading))
        if found is None:
            return self.scoring.result(0, behaviour=alike)
        if found.mistake:
            explanations = [one.say.text if one.say else "" for one in self.expected]
            alike = by_explanation(explanations, self.expected.index(found))
        return self.scoring.result(
            found.score, quoted(found.say), mistake=found.mistake, behaviour=alike
        )

    def right_answer(self) -> Answer:
        examples = (self._example(entry) for entry in self.expected if entry.score == 1)
        return next(filter(None, examples), None)

    def known_mistakes(self) -> Iterator[KnownMistake]:
        for entry in self.expected:
            if entry.mistake and (example := self._example(entry)):
                yield KnownMistake(entry.mistake, example)

    def _first_fit(self, text: str) -> Expected | None:
        return next(
            (one for one in self.expected if self.spelling.matches(one.pattern, text)), None
        )

    def _example(self, entry: Expected) -> str | None:
        """A text that this entry decides, unless the earlier ones take them all."""
        texts = (filler.join(self.spelling.pieces(entry.pattern)).strip() for filler in ("", "□"))
        return next((text for text in texts if text and self._first_fit(text) is entry), None)

    def _check_reachable(self, entry: Expected, at: tuple[Key, ...], context: Compiling) -> None:
        earlier = self._first_fit("□".join(self.spelling.pieces(entry.pattern)))
        if earlier and (earlier.score, earlier.say) != (entry.score, entry.say):
            context.report(
                f'"{entry.pattern}" is never reached, because "{earlier.pattern}" fits first. List '
                'it above that one in "answer", with its "score", or set "match_case" or '
                '"match_accents" if that is the difference.',
                *at,
                is_warning=at[0] == "answer",
            )


def read_text(answer: Answer, max_length: int) -> str:
    if not isinstance(answer, str):
        raise Unreadable("The answer must be text.")
    if len(answer) > max_length:
        raise Unreadable("Shorten your answer to {limit} characters.", limit=max_length)
    if not without_invisible(answer).strip():
        raise Unreadable("Write your answer first.")
    return answer


def _compile_expected(
    keys: TextKeys, context: Compiling
) -> Iterator[tuple[tuple[Key, ...], Expected]]:
    written = [
        *((("answer", n), one.text, one.score, one.say) for n, one in enumerate(keys.answer)),
        *((("mistakes", n), one.answer, 0, one.say) for n, one in enumerate(keys.mistakes)),
    ]
    mistakes = 0
    for at, pattern, score, words in written:
        is_mistake = score < 1 and words is not None
        mistakes += is_mistake
        # Numbered, since the pattern itself may be close to the key.
        name = f"mistake_{mistakes}" if is_mistake else None
        prose = feedback(words, context, *at, "say")
        yield at, Expected(pattern=pattern, score=score, say=prose, mistake=name)
