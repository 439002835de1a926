from math import dist, hypot


def cosinus(a, b):
    """From the chord between the two unit vectors."""
    return 1 - dist([x / hypot(*a) for x in a], [x / hypot(*b) for x in b]) ** 2 / 2


def analogie(a, b, c, words):
    target = [x - y + z for x, y, z in zip(words[a], words[b], words[c], strict=True)]
    return max((cosinus(target, words[word]), word) for word in set(words) - {a, b, c})[1]
