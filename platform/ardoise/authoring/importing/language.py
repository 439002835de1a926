"""Guesses a bank's language, which neither format records."""

import re
from collections import Counter
from collections.abc import Iterable

from ardoise.authoring.importing.bank import BankQuestion
from ardoise.authoring.importing.prose import tags
from ardoise_graders.base.names import composed
from ardoise_graders.base.translations import Language

# Words that belong to one language only, and that Spanish or a formula does not use either.
_FRENCH = (
    "le les des du une est sont et dans pour avec sur au aux qui quel quelle quels quelles combien "
    "cette ces vous soit parmi vaut calculer calculez donner donnez à"
).split()
_ENGLISH = (
    "the of is are and to in for with what which who how when this that these you write find give"
).split()


def likely_language(questions: Iterable[BankQuestion]) -> Language:
    words: Counter[str] = Counter()
    for question in questions:
        prose = tags.TAG.sub(" ", question.statement.source[:5000])
        words.update(re.findall(r"(?<![\\&])\b\w+", composed(prose).lower()))
    is_french = sum(words[word] for word in _FRENCH) > sum(words[word] for word in _ENGLISH)
    return "fr" if is_french else "en"
