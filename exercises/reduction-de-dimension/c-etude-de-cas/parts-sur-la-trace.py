import numpy as np

from ardoise_graders import mistake, reference

JOBS = [
    [1.005, -0.083, 0.048, 0.030, 0.516],
    [-0.083, 1.005, -0.201, -0.276, 0.095],
    [0.048, -0.201, 1.005, 0.794, 0.084],
    [0.030, -0.276, 0.794, 1.005, 0.040],
    [0.516, 0.095, 0.084, 0.040, 1.005],
]


def covariance_and_count(rng, size):
    dimension = min(2 + size // 3, 5)
    factor = rng.integers(-3, 4, (dimension, dimension))
    matrix = factor @ factor.T + np.eye(dimension, dtype=int)
    return (matrix if size % 3 else matrix / 8).tolist(), int(rng.integers(dimension)) + 1


def spectrum(C):
    return np.flip(np.linalg.eigvalsh(C))


@reference(
    examples=[([[7, 2], [2, 4]], 1), (JOBS, 2)],
    cases=[
        ([[4]], 1),
        ([[1, 0], [0, 3]], 2),
        ([[1, -1], [-1, 1]], 2),
        ([[4, 1, 0], [1, 3, -1], [0, -1, 2]], 2),
    ],
    secret=[([[0.5]], 1), ([[2, 0, 0], [0, 5, 0], [0, 0, 5]], 2), (JOBS, 4)],
    inputs=covariance_and_count,
    keeps_arguments=True,
)
def parts_de_variance(C, k):
    """Parts de la variance totale portées par chacune des k premières composantes."""
    return spectrum(C)[:k] / np.trace(C)


@mistake(
    parts_de_variance,
    "C’est l’erreur de la bibliothèque : vous divisez par la somme des seules valeurs gardées, et "
    "le total vaut toujours 1. Divisez par la trace.",
)
def over_the_kept_values(C, k):
    return spectrum(C)[:k] / spectrum(C)[:k].sum()


@mistake(
    parts_de_variance,
    "Vous gardez les plus petites valeurs propres : `eigvalsh` les range par ordre croissant.",
)
def smallest_first(C, k):
    return np.linalg.eigvalsh(C)[:k] / np.trace(C)


@mistake(parts_de_variance, "Ce sont les bonnes parts, mais la plus grande doit venir en premier.")
def largest_last(C, k):
    return np.linalg.eigvalsh(C)[-k:] / np.trace(C)


@mistake(
    parts_de_variance,
    "La diagonale donne les variances des variables. Celles des composantes sont les valeurs "
    "propres.",
)
def diagonal_for_spectrum(C, k):
    return np.sort(np.diag(C))[::-1][:k] / np.trace(C)


@mistake(
    parts_de_variance,
    "Vous divisez par $d$. La trace ne vaut $d$ que pour une matrice de corrélation : calculez-la.",
)
def over_the_dimension(C, k):
    return spectrum(C)[:k] / len(C)


@mistake(
    parts_de_variance,
    "Vous divisez par la somme de toutes les cases. La trace est celle de la seule diagonale.",
)
def over_every_entry(C, k):
    return spectrum(C)[:k] / np.sum(C)


@mistake(parts_de_variance, "Ce sont les parts cumulées. On attend celle de chaque composante.")
def cumulative(C, k):
    return np.cumsum(spectrum(C)[:k]) / np.trace(C)


@mistake(parts_de_variance, "Ce sont des pourcentages. On attend des nombres entre 0 et 1.")
def percentages(C, k):
    return 100 * spectrum(C)[:k] / np.trace(C)


@mistake(parts_de_variance, "Vous renvoyez les $d$ parts. Ne gardez que les $k$ premières.")
def count_ignored(C, k):
    return spectrum(C) / np.trace(C)
