import numpy as np

from ardoise_graders import mistake, reference


def descending(valeurs):
    return sorted(valeurs, reverse=True)


def cumulative_shares(valeurs):
    return np.cumsum(valeurs) / sum(valeurs)


def count_to_reach(cumuls, seuil):
    return int(np.searchsorted(cumuls, seuil)) + 1


def spectrum_and_threshold(rng, size):
    """No share is so near the threshold that rounding could decide."""
    while True:
        valeurs = (rng.integers(1, 10, rng.integers(2, size + 3)) ** 2 / 10).tolist()
        seuil = float(rng.choice([0.5, 0.7, 0.8, 0.9, 0.95, 0.99]))
        if np.abs(cumulative_shares(descending(valeurs)) - seuil).min() > 1e-3:
            return valeurs, seuil


@reference(
    examples=[([4.2, 2.6, 1.4, 0.6, 0.2], 0.9), ([1, 6, 3], 0.8)],
    cases=[
        ([3], 0.5),
        ([2, 0], 0.9),
        ([1, 3], 0.7),
        ([2, 2, 2], 0.6),
        ([0.3, 0.2, 0.1], 0.95),
        ([897, 103], 0.9),
    ],
    secret=[([0.2], 0.99), ([0, 5, 0, 4], 0.95), ([1, 1, 1, 1, 1], 0.7), ([52, 948], 0.95)],
    inputs=spectrum_and_threshold,
    keeps_arguments=True,
)
def choisir_k(valeurs, seuil):
    """Plus petit nombre de composantes dont la part de variance atteint le seuil."""
    return count_to_reach(cumulative_shares(descending(valeurs)), seuil)


@mistake(
    choisir_k,
    "Il manque chaque fois une composante : vous renvoyez un indice, compté à partir de 0, ou le "
    "dernier $k$ qui reste sous le seuil.",
)
def index_for_count(valeurs, seuil):
    return count_to_reach(cumulative_shares(descending(valeurs)), seuil) - 1


@mistake(
    choisir_k,
    "Vous prenez les valeurs dans l’ordre de la liste. Rangez-les d’abord de la plus grande à la "
    "plus petite.",
)
def not_sorted(valeurs, seuil):
    return count_to_reach(cumulative_shares(valeurs), seuil)


@mistake(
    choisir_k,
    "Vous commencez par les plus petites valeurs : un tri est croissant par défaut. Écrivez "
    "`sorted(valeurs, reverse=True)`.",
)
def sorted_upwards(valeurs, seuil):
    return count_to_reach(cumulative_shares(sorted(valeurs)), seuil)


@mistake(
    choisir_k,
    "Vous comparez au seuil une somme de valeurs propres. Le seuil est une part : divisez cette "
    "somme par le total.",
)
def not_divided(valeurs, seuil):
    return min(count_to_reach(np.cumsum(descending(valeurs)), seuil), len(valeurs))


@mistake(
    choisir_k,
    "Vous élevez les valeurs au carré, comme pour des valeurs singulières. Les valeurs propres "
    "sont déjà des variances.",
)
def squared(valeurs, seuil):
    return count_to_reach(cumulative_shares(np.square(descending(valeurs))), seuil)


@mistake(
    choisir_k,
    "Vous arrondissez les parts avant de les comparer au seuil. Or 89,7 % n’atteint pas 90 %.",
)
def rounded_shares(valeurs, seuil):
    return count_to_reach(cumulative_shares(descending(valeurs)).round(2), seuil)


@mistake(
    choisir_k,
    "Les valeurs égales ne sont comptées qu’une fois. Une valeur propre double porte deux "
    "composantes : gardez les répétitions.",
)
def repeats_dropped(valeurs, seuil):
    return count_to_reach(cumulative_shares(descending(set(valeurs))), seuil)
