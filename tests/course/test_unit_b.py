"""Keys are recomputed from the statements' data, never read from the items' files."""

import numpy as np
import pytest

from ardoise_graders.grading import grade

from tests.builders.items import typed

PLACES = {
    "b-line": ["trois-points-alignes"],
    "b-quad": ["variance-selon-l-angle"],
    "b-eig": ["axes-du-nuage-incline"],
    "b-choose-k": ["trois-spectres"],
    "b-nocentre": ["axe-sans-centrage"],
    "b-units": ["deux-echelles"],
    "b-leak": ["ligne-de-test"],
    "b-svd": ["svd-de-trois-points", "variance-d-apres-la-svd"],
    "b-fig-angle": ["ce-que-cherche-l-acp"],
    "b-fig-scree": ["seuil-ou-coude"],
    "b-fig-centre": ["oublier-de-centrer"],
    "b-fig-units": ["le-poids-des-unites"],
    "b-cards": [
        "carte-direction-unitaire",
        "carte-trois-controles",
        "carte-centrage-oublie",
        "carte-quand-reduire",
        "carte-parametres-appris",
        "carte-lire-une-svd",
    ],
}
FIGURES = {
    "b-fig-angle": "variance-par-direction.js",
    "b-fig-scree": "eboulis.js",
    "b-fig-centre": "centrage.js",
    "b-fig-units": "unites.js",
}

LINE = np.array([[1, 2], [2, 3], [3, 4]])
TILT = np.array([[1, 1], [1, 4]])
FIVE = np.array([4.2, 2.6, 1.4, 0.6, 0.2])
UNITS = np.array([[1, 100], [2, 300], [3, 200], [4, 400]])


def spectrum(matrix):
    return np.linalg.eigvalsh(matrix)[::-1]


def first_axis(matrix):
    return np.linalg.eigh(matrix)[1][:, -1]


def first_angle(matrix):
    x, y = first_axis(matrix)
    return np.degrees(np.arctan2(y, x)) % 180


def first_share(matrix):
    return 100 * spectrum(matrix)[0] / np.trace(matrix)


def aligned_points():
    C = np.cov(LINE.T)
    score = (LINE[0] - LINE.mean(axis=0)) @ first_axis(C)
    return {"covariance": C, "variance": spectrum(C)[0], "axe": first_axis(C), "score": score}


def variance_at(degrees):
    direction = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return direction @ TILT @ direction


def three_spectra():
    spectra = {"incline": spectrum(TILT), "aligne": spectrum(np.cov(LINE.T)), "cinq": FIVE}
    counts = {name: np.sum(s.cumsum() < 0.9 * s.sum()) + 1 for name, s in spectra.items()}
    return counts | {"perte": FIVE[counts["cinq"] :].sum()}


def uncentred():
    M = LINE.T @ LINE / (len(LINE) - 1)
    return {"matrice": M, "valeur": spectrum(M)[0], "angle": first_angle(M)}


def singular_values():
    centred = LINE - LINE.mean(axis=0)
    U, sigma, _ = np.linalg.svd(centred)
    return {"singulieres": sigma, "gauche": U[:, 0], "rang": np.linalg.matrix_rank(centred)}


def variance_of_scores(rows, sigma):
    centred = np.arange(rows) - (rows - 1) / 2
    return np.var(sigma * centred / np.linalg.norm(centred), ddof=1)


def two_classes():
    points = np.array([[-10, 1], [10, 1], [-10, -1], [10, -1]])
    C = np.cov(points.T)
    scores = points @ first_axis(C)
    are_alike = np.allclose(scores[:2], scores[2:])
    return {"part": first_share(C), "classes": ["perdues" if are_alike else "presque"]}


KEYS = {
    "trois-points-alignes": aligned_points(),
    "variance-selon-l-angle": {
        "horizontale": variance_at(0),
        "diagonale": variance_at(45),
        "verticale": variance_at(90),
        "oblique": variance_at(73.2),
    },
    "axes-du-nuage-incline": {
        "valeurs": spectrum(TILT),
        "axe": first_axis(TILT),
        "angle": first_angle(TILT),
        "part": first_share(TILT),
    },
    "trois-spectres": three_spectra(),
    "axe-sans-centrage": uncentred(),
    "deux-echelles": {
        "covariance": np.cov(UNITS.T),
        "axe": first_axis(np.cov(UNITS.T)),
        "reduites": spectrum(np.corrcoef(UNITS.T)),
    },
    "ligne-de-test": (UNITS[3] - UNITS[:3].mean(axis=0)) / UNITS[:3].std(axis=0, ddof=1),
    "svd-de-trois-points": singular_values(),
    "variance-d-apres-la-svd": variance_of_scores(rows=26, sigma=15),
    "variance-sans-information": two_classes(),
}


@pytest.fixture(scope="module")
def unit(compiled_course, bundled_course):
    paths = (bundled_course / "b-pieges").glob("*.md")
    return {path.stem: compiled_course.versions[path.stem] for path in paths}


def test_every_entry_of_the_sheet_has_a_place(sheet_ids):
    assert sheet_ids("B") == set(PLACES)


def test_those_places_and_all_other_items_are_assigned(unit, assigned):
    assert {item for items in PLACES.values() for item in items} <= set(unit) <= assigned


@pytest.mark.parametrize("item", KEYS)
def test_recomputed_key_earns_full_marks(unit, sandbox, item):
    assert grade(unit[item].variants[0].question, typed(KEYS[item]), sandbox).score == 1


def test_every_numeric_key_is_recomputed(unit):
    numeric = {"number", "vector", "matrix", "parts"}
    assert {item for item, one in unit.items() if one.kind in numeric} == set(KEYS)


def test_every_graded_item_has_mistakes_hints_and_a_solution(unit):
    for item, one in unit.items():
        if one.points:
            variant = one.variants[0]
            assert variant.hints, item
            assert variant.solution, item
            assert one.kind == "code" or list(variant.question.known_mistakes()), item


@pytest.mark.parametrize("figure", FIGURES)
def test_interactive_figure_is_in_its_lesson(unit, figure):
    (lesson,) = PLACES[figure]
    assert f"](../figures/{FIGURES[figure]})" in unit[lesson].markdown


@pytest.mark.parametrize(
    ("item", "value", "decimals"),
    [
        ("oublier-de-centrer", first_angle(TILT + np.diag([2**2, 0])), 2),
        ("oublier-de-centrer", first_angle(TILT + np.diag([5**2, 0])), 2),
        ("le-poids-des-unites", abs(first_axis([[0.01, 0.6], [0.6, 100]])[0]), 3),
        ("le-poids-des-unites", abs(first_axis([[10_000, 600], [600, 100]])[1]), 3),
        ("le-poids-des-unites", first_share([[10_000, 600], [600, 100]]), 1),
        ("deux-echelles", first_share(np.cov(UNITS.T)), 3),
        ("apprendre-sans-fuite", (12 - 6) / np.std([2, 4, 6, 12], ddof=1), 2),
        ("ligne-de-test", first_angle(np.cov(UNITS[:3].T)), 2),
        ("ligne-de-test", first_angle(np.cov(UNITS.T)), 2),
        ("les-angles-morts", first_share(np.cov([-2, -1, 1, 2, 0], [0, 0, 0, 0, 10])), 0),
    ],
)
def test_prose_quotes_the_recomputed_value(unit, item, value, decimals):
    assert f"{value:.{decimals}f}".replace(".", ",") in unit[item].markdown.replace("{,}", ",")
