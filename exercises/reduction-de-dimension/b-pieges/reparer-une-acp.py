import numpy as np

from ardoise_graders import Close, mistake, reference

MEAN = "Les colonnes de `Xc` ne sont pas de somme nulle : regardez ce que vaut `X.mean()`."
DIVISOR = "Comparez le diviseur de `C` à celui de l’énoncé."
ORDER = "Affichez `valeurs` : les $k$ premières sont-elles les plus grandes ?"


def cloud_and_count(rng, size):
    """The eigenvalues are well apart, so that each axis is defined up to its sign."""
    dimension = min(2 + size // 3, 5)
    while True:
        points = rng.integers(-9, 10, (dimension + rng.integers(1, 4), dimension))
        values = np.linalg.eigvalsh(np.cov(points.T))
        if np.diff(values, prepend=0).min() > 0.01 * values[-1]:
            return (points if size % 3 else points / 4).tolist(), int(rng.integers(dimension)) + 1


def same_axes(arguments, got, expected):
    """Each row may be reversed, as a whole."""
    got, expected = np.array(got), np.array(expected)
    return got.shape == expected.shape and all(
        np.allclose(axis, wanted, atol=1e-6) or np.allclose(axis, -wanted, atol=1e-6)
        for axis, wanted in zip(got, expected, strict=True)
    )


@reference(
    examples=[([[1, 2], [2, 3], [3, 4]], 1), ([[1, -1], [3, 1], [3, 5], [5, 3]], 2)],
    cases=[
        ([[1], [4]], 1),
        ([[0, 5], [3, 1]], 1),
        ([[1, 0, 2], [2, 1, 0], [4, -1, 1], [0, 3, 2]], 2),
    ],
    secret=[
        ([[0.5], [2], [-3]], 1),
        ([[3, 1, -2], [0, 2, 5]], 1),
        ([[1, 4, 0, -2, 3], [2, 0, 5, 1, 1], [4, 1, 2, 0, -3]], 2),
    ],
    inputs=cloud_and_count,
    compare=(Close(), same_axes),
    keeps_arguments=True,
)
def acp(points, k):
    """Couple (variances, axes) des k premières composantes. Diviseur : n - 1."""
    centres = points - np.mean(points, axis=0)
    valeurs, vecteurs = np.linalg.eigh(centres.T @ centres / (len(points) - 1))
    return np.flip(valeurs)[:k], np.flipud(vecteurs.T)[:k]


def starter_with(points, k, *repaired):
    """What the starter gives once some of its three faults are repaired."""
    centres = points - np.mean(points, axis=0 if MEAN in repaired else None)
    divisor = len(points) - 1 if DIVISOR in repaired else len(points)
    valeurs, vecteurs = np.linalg.eigh(centres.T @ centres / divisor)
    step = -1 if ORDER in repaired else 1
    return valeurs[::step][:k], vecteurs.T[::step][:k]


@mistake(acp, f"Les trois erreurs sont encore là. {MEAN}")
def nothing_repaired(points, k):
    return starter_with(points, k)


@mistake(acp, f"Le centrage est réparé. Il reste deux erreurs. {ORDER}")
def mean_repaired(points, k):
    return starter_with(points, k, MEAN)


@mistake(acp, f"Le diviseur est réparé. Il reste deux erreurs. {MEAN}")
def divisor_repaired(points, k):
    return starter_with(points, k, DIVISOR)


@mistake(acp, f"L’ordre est réparé. Il reste deux erreurs. {MEAN}")
def order_repaired(points, k):
    return starter_with(points, k, ORDER)


@mistake(acp, f"Plus qu’une erreur. {MEAN}")
def mean_left(points, k):
    return starter_with(points, k, DIVISOR, ORDER)


@mistake(acp, f"Plus qu’une erreur. {DIVISOR}")
def divisor_left(points, k):
    return starter_with(points, k, MEAN, ORDER)


@mistake(acp, f"Plus qu’une erreur. {ORDER}")
def order_left(points, k):
    return starter_with(points, k, MEAN, DIVISOR)


@mistake(
    acp,
    "Les variances sont justes, mais les axes sont restés dans l’ancien ordre. Chaque axe doit "
    "suivre sa valeur propre.",
)
def axes_not_reordered(points, k):
    valeurs, _ = starter_with(points, k, MEAN, DIVISOR, ORDER)
    _, axes = starter_with(points, k, MEAN, DIVISOR)
    return valeurs, axes


@mistake(
    acp,
    "Vous gardez les bonnes composantes, mais par ordre croissant. La plus grande variance doit "
    "venir en premier.",
)
def largest_last(points, k):
    valeurs, axes = starter_with(points, k, MEAN, DIVISOR, ORDER)
    return valeurs[::-1], axes[::-1]
