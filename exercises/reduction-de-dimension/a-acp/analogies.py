import numpy as np
from numpy.linalg import norm

from ardoise_graders import mistake, reference

WORDS = {
    "roi": [0.8, 0.5, 0.3, 0],
    "reine": [0.7, 0.5, -0.3, 0.1],
    "homme": [0, 0.9, 0.3, 0.1],
    "femme": [0.1, 0.9, -0.3, 0],
    "prince": [0.6, 0.6, 0.3, 0],
    "pomme": [0, 0, 0, 1],
    "palais": [0.7, 0, 0, 0.1],
}
NAMES = ["chat", "chaton", "chien", "lapin", "vélo", "camion", "mer", "merle", "île", "pin", "or"]


def vector(rng, dimension):
    while True:
        entries = rng.integers(-5, 6, dimension)
        if entries.any():
            return entries


def two_vectors(rng, size):
    dimension, scale = rng.integers(2, size // 2 + 3), 1 if size % 2 else 0.5
    return (vector(rng, dimension) * scale).tolist(), (vector(rng, dimension) * scale).tolist()


@reference(
    examples=[([3, 4], [4, 3]), ([1, 2, 2], [-2, 0, 0])],
    cases=[([1, 0], [1, 1]), ([1, 2], [-2, 1]), ([20], [-3]), ([1, 0, 2, -1, 3], [2, 1, 0, 4, 1])],
    secret=[([0.5], [4]), ([1, 2, 3], [2, 4, 6]), ([0.3, -0.4, 0.1], [0.2, 0.6, -0.5])],
    inputs=two_vectors,
    keeps_arguments=True,
)
def cosinus(a, b):
    """Cosinus de l'angle entre deux vecteurs non nuls de même longueur."""
    return np.dot(a, b) / (norm(a) * norm(b))


@mistake(cosinus, "C’est le produit scalaire. Il reste à le diviser par les deux normes.")
def dot_product_only(a, b):
    return np.dot(a, b)


@mistake(
    cosinus,
    "Il manque des parenthèses : `p / na * nb` divise par la première norme, puis multiplie par "
    "la seconde. Écrivez `p / (na * nb)`.",
)
def missing_brackets(a, b):
    return np.dot(a, b) / norm(a) * norm(b)


@mistake(
    cosinus,
    "Vous divisez par les carrés des normes. La norme est la racine de la somme des carrés.",
)
def no_square_roots(a, b):
    return np.dot(a, b) / (np.dot(a, a) * np.dot(b, b))


@mistake(
    cosinus,
    "Le signe est perdu. Un cosinus est négatif quand l’angle est obtus : pas de valeur absolue.",
)
def absolute_value(a, b):
    return abs(np.dot(a, b)) / (norm(a) * norm(b))


def target(a, b, c, vecteurs):
    return np.array(vecteurs[a]) - vecteurs[b] + vecteurs[c]


def others(a, b, c, vecteurs):
    return [mot for mot in vecteurs if mot not in (a, b, c)]


def nearest(cible, mots, vecteurs):
    return max(mots, key=lambda mot: cosinus(cible, vecteurs[mot]))


def query(rng, size):
    """Any two words differ enough in cosine that rounding cannot rank them."""
    dimension, scale = 2 + size // 3, 1 if size % 2 else 0.5
    while True:
        mots = rng.permutation(NAMES)[: 5 + size // 2].tolist()
        vecteurs = {mot: (vector(rng, dimension) * scale).tolist() for mot in mots}
        a, b, c = rng.permutation(mots)[:3].tolist()
        cible = target(a, b, c, vecteurs)
        if (
            cible.any()
            and np.diff(sorted(cosinus(cible, v) for v in vecteurs.values())).min() > 1e-3
        ):
            return a, b, c, vecteurs


def is_a_nearest_word(arguments, got, expected):
    """Words tied for the best cosine are all right."""
    cible, vecteurs = target(*arguments), arguments[3]
    return (
        isinstance(got, str)
        and got in others(*arguments)
        and cosinus(cible, vecteurs[got]) > cosinus(cible, vecteurs[expected]) - 1e-9
    )


@reference(
    examples=[("roi", "homme", "femme", WORDS), ("roi", "prince", "femme", WORDS)],
    cases=[
        ("roi", "homme", "prince", WORDS),
        ("pomme", "roi", "palais", WORDS),
        ("reine", "femme", "homme", WORDS),
        # The nearest word of all is, in turn, a, b and c; then the only other word is far away.
        ("a", "b", "c", {"a": [5, 0], "b": [0, 1], "c": [1, 2], "d": [1, 1], "e": [0, 3]}),
        ("a", "b", "c", {"a": [3, 0], "b": [1, 1], "c": [0, 3], "d": [-1, 0], "e": [1, 2]}),
        ("a", "b", "c", {"a": [1, 2], "b": [0, 1], "c": [5, 0], "d": [1, 1], "e": [0, 3]}),
        ("a", "b", "c", {"a": [2, 1], "b": [1, 0], "c": [0, 2], "d": [-1, 0]}),
        # Three cosines that are equal to two decimals, with the best in the middle.
        (
            "a",
            "b",
            "c",
            {"a": [1, 3], "b": [2, 1], "c": [1, 0], "d": [1, 12], "e": [1, 30], "f": [1, 11]},
        ),
        (
            "roitelet",
            "nid",
            "palais",
            {"roitelet": [1, 3], "nid": [0, 2], "palais": [3, 0], "roi": [3, 1], "aigle": [0, 1]},
        ),
    ],
    secret=[
        ("x", "y", "z", {"t": [2, 4], "x": [2, 1], "y": [1, 0], "z": [0, 1], "u": [1, 2]}),
        ("x", "y", "z", {"x": [1, 2], "y": [1, 1], "z": [4, 0], "t": [0, 1], "u": [4, 0]}),
        ("x", "y", "z", {"x": [4, 0], "y": [2, 1], "z": [0, 2], "t": [0, -1], "u": [-3, 1]}),
        ("x", "y", "z", {"x": [4, 0], "y": [2, 1], "z": [0, 2], "t": [0, 1], "u": [3, 1]}),
        (
            "x",
            "y",
            "z",
            {"x": [3, 1], "y": [1, 2], "z": [0, 1], "t": [12, 1], "u": [25, 1], "v": [11, 1]},
        ),
        (
            "mer",
            "sel",
            "lac",
            {"mer": [1, 1], "sel": [0, 1], "lac": [2, 0], "la": [5, 1], "b": [1, 4]},
        ),
    ],
    inputs=query,
    compare=is_a_nearest_word,
    keeps_arguments=True,
)
def analogie(a, b, c, vecteurs):
    """Mot, autre que a, b et c, dont le cosinus avec vec(a) - vec(b) + vec(c) est le plus grand."""
    return nearest(target(a, b, c, vecteurs), others(a, b, c, vecteurs), vecteurs)


@mistake(
    analogie,
    "Vous renvoyez l’un des trois mots de la question. Ils sont souvent les plus proches de la "
    "cible : écartez-les des candidats.",
)
def no_exclusion(a, b, c, vecteurs):
    return nearest(target(a, b, c, vecteurs), vecteurs, vecteurs)


@mistake(
    analogie,
    "Seul `a` est écarté. `(a or b or c)` vaut simplement `a` : écrivez `mot not in (a, b, c)`.",
)
def excludes_only_a(a, b, c, vecteurs):
    return nearest(target(a, b, c, vecteurs), [mot for mot in vecteurs if mot != a], vecteurs)


@mistake(
    analogie,
    "Entre deux chaînes, `in` cherche une sous-chaîne : vous écartez aussi les mots contenus "
    "dans ceux de la question. Écrivez `mot not in (a, b, c)`.",
)
def excludes_substrings(a, b, c, vecteurs):
    mots = [mot for mot in vecteurs if mot not in a + b + c]
    return nearest(target(a, b, c, vecteurs), mots, vecteurs)


@mistake(
    analogie,
    "Vous classez les mots par produit scalaire, ce qui favorise les vecteurs longs. Classez-les "
    "par cosinus.",
)
def ranks_by_dot_product(a, b, c, vecteurs):
    cible = target(a, b, c, vecteurs)
    return max(others(a, b, c, vecteurs), key=lambda mot: cible @ vecteurs[mot])


@mistake(
    analogie,
    "Vous choisissez le mot le plus proche en distance. Le cosinus, lui, ne regarde que la "
    "direction.",
)
def ranks_by_distance(a, b, c, vecteurs):
    cible = target(a, b, c, vecteurs)
    return min(others(a, b, c, vecteurs), key=lambda mot: norm(cible - vecteurs[mot]))


@mistake(
    analogie,
    "Votre classement divise par le carré de la norme, ce qui favorise les vecteurs courts. Il "
    "manque une racine carrée.",
)
def ranks_without_square_roots(a, b, c, vecteurs):
    cible = target(a, b, c, vecteurs)
    mots = others(a, b, c, vecteurs)
    return max(mots, key=lambda mot: cible @ vecteurs[mot] / norm(vecteurs[mot]) ** 2)


@mistake(
    analogie,
    "Quand tous les cosinus sont négatifs, aucun mot n’est retenu : votre meilleur score part "
    "de 0. Faites-le partir de `float('-inf')`.",
)
def best_score_starts_at_zero(a, b, c, vecteurs):
    cible = target(a, b, c, vecteurs)
    mot = nearest(cible, others(a, b, c, vecteurs), vecteurs)
    return mot if cosinus(cible, vecteurs[mot]) > 0 else None


@mistake(
    analogie,
    "Vous arrondissez les cosinus avant de les comparer : des mots très proches se retrouvent à "
    "égalité. Comparez-les sans les arrondir.",
)
def ranks_by_rounded_cosine(a, b, c, vecteurs):
    cible = target(a, b, c, vecteurs)
    return max(others(a, b, c, vecteurs), key=lambda mot: round(cosinus(cible, vecteurs[mot]), 2))


@mistake(analogie, "Votre cible est $b - a + c$. On demande $a - b + c$.")
def a_and_b_swapped(a, b, c, vecteurs):
    return nearest(target(b, a, c, vecteurs), others(a, b, c, vecteurs), vecteurs)


@mistake(
    analogie,
    "Vous renvoyez toujours le dernier candidat. Quand un mot fait mieux, mettez aussi à jour le "
    "meilleur score.",
)
def record_never_updated(a, b, c, vecteurs):
    return others(a, b, c, vecteurs)[-1]
