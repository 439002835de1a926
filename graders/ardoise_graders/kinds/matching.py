"""Prompts, each to be paired with one of a shared list of matches."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from pydantic import Field

from ardoise_graders.base.behaviours import Cause, behaviour
from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.messages import Prose, say
from ardoise_graders.base.names import suggestion
from ardoise_graders.base.results import Result
from ardoise_graders.kinds.entries import (
    MAX_ENTRIES,
    Entry,
    EntryKeys,
    Words,
    assign_ids,
    compile_entries,
    is_id,
    quoted,
    require_known,
    shuffled,
)
from ardoise_graders.kinds.scoring import Scoring, ScoringKeys
from ardoise_graders.question import (
    Answer,
    Compiling,
    FormData,
    Key,
    KnownMistake,
    Question,
    Unreadable,
)
from ardoise_graders.sandbox.pool import Sandbox


class WrongPairKeys(Frozen):
    match: Words
    say: Words


class PairKeys(Frozen):
    id: Words | None = None
    text: Words
    match: EntryKeys
    mistakes: tuple[WrongPairKeys, ...] = ()


class MatchingKeys(ScoringKeys):
    pairs: tuple[PairKeys, ...] = Field(min_length=1, max_length=MAX_ENTRIES)
    distractors: tuple[EntryKeys, ...] = Field((), max_length=MAX_ENTRIES)
    shuffle: bool = True


class Prompt(Entry):
    match: str
    mistakes: Mapping[str, Prose] = {}
    """Feedback, by the id of a wrong match."""


class MatchingQuestion(Question):
    kind = "matching"
    Schema = MatchingKeys

    prompts: tuple[Prompt, ...]
    matches: tuple[Entry, ...]
    shuffle: bool
    scoring: Scoring

    @classmethod
    def compile(cls, keys: MatchingKeys, context: Compiling) -> Self:
        by_text = _compile_matches(keys, context)
        matches = tuple(dict.fromkeys(by_text.values()))
        if len(matches) < 2:
            context.report('There is only one match to choose. Add "distractors".', "pairs")
        prompts = tuple(_compile_prompts(keys.pairs, by_text, context))
        _check_twins(prompts, context)
        return cls(
            prompts=prompts,
            matches=matches,
            shuffle=keys.shuffle,
            scoring=Scoring.compile(keys, context),
        )

    @property
    def fits_a_menu(self) -> bool:
        """A drop-down list shows no maths, image or other markup."""
        return not any("<" in match.text.html for match in self.matches)

    def shown_prompts(self, id_mask: IdMask) -> Sequence[Entry]:
        return shuffled(self.prompts, id_mask) if self.shuffle else self.prompts

    def shown_matches(self, id_mask: IdMask) -> list[tuple[str, Entry]]:
        """With their tokens, which differ from the prompts' even where a pair shares an id."""
        apart = id_mask.within("matches")
        return [(apart.token(match.id), match) for match in shuffled(self.matches, apart)]

    @property
    def is_instant(self) -> bool:
        return True

    def from_form(self, form: FormData, field: str, id_mask: IdMask) -> Answer:
        ids = {token: match.id for token, match in self.shown_matches(id_mask)}
        sent = {one.id: form.get(f"{field}-{id_mask.token(one.id)}", "") for one in self.prompts}
        return {prompt: ids[token] for prompt, token in sent.items() if token in ids}

    def read(self, answer: Answer) -> Mapping[str, str]:
        if not isinstance(answer, dict) or not all(
            match is None or is_id(match) for match in answer.values()
        ):
            raise Unreadable("The answer must be an object that gives each prompt an id.")
        chosen = {prompt: str(match) for prompt, match in answer.items() if match not in (None, "")}
        require_known(answer, [prompt.id for prompt in self.prompts])
        require_known(chosen.values(), [match.id for match in self.matches])
        if not chosen:
            raise Unreadable("Make at least one pair.")
        return chosen

    def grade(self, reading: Mapping[str, str], sandbox: Sandbox) -> Result:
        prompts = sorted(self.prompts, key=lambda prompt: prompt.look)
        wrong = [(one, reading.get(one.id)) for one in prompts if reading.get(one.id) != one.match]
        if not wrong:
            return self.scoring.result(1)
        right = len(prompts) - len(wrong)
        known = [(prompt, match) for prompt, match in wrong if match and match in prompt.mistakes]
        lines = [say("Right pairs: {right} of {total}.", right=right, total=len(prompts))] + [
            say(
                "“{option}”: {feedback}", option=quoted(one.text), feedback=quoted(one.mistakes[to])
            )
            for one, to in known
        ]
        return self.scoring.result(
            right / len(prompts),
            *lines,
            mistake=self._pair_name(*known[0]) if known else None,
            behaviour=behaviour(
                Cause.DECLARED if known else Cause.ALIKE,
                sorted((prompt.id, match or "") for prompt, match in known or wrong),
            ),
        )

    def right_answer(self) -> dict[str, Answer]:
        return {prompt.id: prompt.match for prompt in self.prompts}

    def known_mistakes(self) -> Iterator[KnownMistake]:
        for prompt in self.prompts:
            for match in prompt.mistakes:
                answer = self.right_answer() | {prompt.id: match}
                yield KnownMistake(self._pair_name(prompt, match), answer)

    def _pair_name(self, prompt: Prompt, match_id: str | None) -> str:
        chosen = next((match.text.text for match in self.matches if match.id == match_id), "")
        return f"{prompt.text.text} → {chosen}"


def _compile_matches(keys: MatchingKeys, context: Compiling) -> dict[str, Entry]:
    """By their text as written. Those that look the same are one entry."""
    written: list[tuple[EntryKeys, tuple[Key, ...]]] = [
        *((pair.match, ("pairs", index, "match")) for index, pair in enumerate(keys.pairs)),
        *((extra, ("distractors", index)) for index, extra in enumerate(keys.distractors)),
    ]
    proses = {match.text: context.inline(match.text, *at) for match, at in written}
    firsts: dict[str, tuple[str | None, str, tuple[Key, ...]]] = {}
    for match, at in sorted(written, key=lambda entry: entry[0].id is None):
        given, _, _ = firsts.setdefault(proses[match.text].html, (match.id, match.text, at))
        if match.id not in (None, given):
            context.report(f'This match already has the id "{given}". Use that one.', *at)
    entries = {
        look: Entry(id=id_, text=proses[firsts[look][1]])
        for look, id_ in zip(firsts, assign_ids(firsts.values(), context), strict=True)
    }
    return {text: entries[prose.html] for text, prose in proses.items()}


def _compile_prompts(
    pairs: Sequence[PairKeys], matches: Mapping[str, Entry], context: Compiling
) -> Iterator[Prompt]:
    for index, entry in enumerate(compile_entries(context, pairs=pairs)):
        mistakes = dict(_compile_mistakes(pairs[index], matches, context.within("pairs", index)))
        yield Prompt(**dict(entry), match=matches[pairs[index].match.text].id, mistakes=mistakes)


def _compile_mistakes(
    pair: PairKeys, matches: Mapping[str, Entry], context: Compiling
) -> Iterator[tuple[str, Prose]]:
    named = {match.id: match for match in matches.values()} | dict(matches)
    for index, mistake in enumerate(pair.mistakes):
        match = named.get(mistake.match)
        if match is None:
            remedy = suggestion(mistake.match, matches)
            context.report(f'"{mistake.match}" is not a match. {remedy}', "mistakes", index)
        elif match == matches[pair.match.text]:
            context.report("This mistake is the right match. Name another.", "mistakes", index)
        else:
            yield match.id, context.inline(mistake.say, "mistakes", index, "say")


def _check_twins(prompts: Sequence[Prompt], context: Compiling) -> None:
    first: dict[str, Prompt] = {}
    for index, prompt in enumerate(prompts):
        if first.setdefault(prompt.look, prompt).match != prompt.match:
            text = f'Two prompts read "{prompt.text.text}", with different matches. Reword one.'
            context.report(text, "pairs", index)
