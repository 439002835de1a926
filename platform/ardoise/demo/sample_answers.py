"""What a sample student answers. Whether it is right is for the real grader to say."""

import math
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ardoise.coursework.item_state import open_item
from ardoise.demo.simulation import Actor, Simulation
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise_graders.kinds.numeric import NumberQuestion
from ardoise_graders.question import Answer, Question

_LONG_DECIMALS = re.compile(r"(?<=\d[.,]\d{5})\d+")


@dataclass(frozen=True)
class SampleAnswers:
    right: Answer
    wrong: Sequence[Answer]
    """The likeliest first."""


@dataclass
class Guesser:
    stage: Simulation
    _known: dict[tuple[str, bytes | None], SampleAnswers] = field(default_factory=dict)

    def tries(self, site: Site, actor: Actor, place: ItemRef, most: int = 5) -> list[Answer]:
        """The abler succeed sooner, and give up less. Each exercise has its own difficulty."""
        repertoire, chance = self._repertoire(site, actor, place), actor.chance(place.item_id)
        ease = random.Random(place.item_id).uniform(0, 1.5)
        tries: list[Answer] = []
        untried = list(repertoire.wrong)
        while len(tries) < most:
            odds = math.exp(1.5 * actor.ability + ease + 0.6 * len(tries))
            if not untried or chance.random() < odds / (1 + odds):
                return [*tries, repertoire.right]
            [index] = chance.choices(range(len(untried)), [0.45**n for n in range(len(untried))])
            tries.append(untried.pop(index))
            if chance.random() < 0.15 - 0.1 * actor.ability:
                break
        return tries

    def _repertoire(self, site: Site, actor: Actor, place: ItemRef) -> SampleAnswers:
        version = site.course_cache.version(self.stage.course.items[place.item_id].version_id)
        is_drawn = len(version.variants) > 1
        variant = open_item(site, actor.account, place).variant if is_drawn else version.variants[0]
        key = (version.id, variant.parameters)
        if key not in self._known:
            self._known[key] = _repertoire_of(variant.question)
        return self._known[key]


def _repertoire_of(question: Question) -> SampleAnswers:
    wrong = [mistake.answer for mistake in question.known_mistakes()]
    if isinstance(question, NumberQuestion):
        # A slip that the author did not foresee.
        wrong.insert(1, question.notation.write((2 * question.marking.key.values[0],)))
    if question.can_run:
        return SampleAnswers(question.right_answer(), wrong)
    return SampleAnswers(_as_typed(question.right_answer()), [_as_typed(each) for each in wrong])


def _as_typed(answer: Answer) -> Answer:
    """Nobody types sixteen decimals."""
    if isinstance(answer, dict):
        return {part: _as_typed(each) for part, each in answer.items()}
    return _LONG_DECIMALS.sub("", answer) if isinstance(answer, str) else answer
