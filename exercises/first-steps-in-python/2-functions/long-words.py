from ardoise_graders import mistake, reference

WORDS = ["a", "an", "owl", "sees", "seven", "hidden", "rabbits"]


def sentences(rng, size):
    return " ".join(rng.choice(WORDS, size + 1)), int(rng.integers(1, 7))


@reference(
    examples=[("the tide comes in", 4)],
    cases=[("", 1)],
    inputs=sentences,
    draws=20,
    require=["comprehension"],
)
def long_words(sentence, length):
    """The words that have at least `length` letters."""
    return [word for word in sentence.split() if len(word) >= length]


@mistake(long_words, "*At least* includes a word of exactly that length. Compare with `>=`.")
def strictly_longer(sentence, length):
    return [word for word in sentence.split() if len(word) > length]


@mistake(long_words, "A loop over a text visits its letters. Loop over `sentence.split()`.")
def letters(sentence, length):
    return [word for word in sentence if len(word) >= length]
