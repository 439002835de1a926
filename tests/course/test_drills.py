"""Every variant's key is recomputed with numpy, by another route than the drill's own."""

import numpy as np
import pytest
from numpy.linalg import norm

from ardoise_graders.grading import grade
from ardoise_graders.values.codec import decode

from tests.builders.items import typed


def eigenpairs(S):
    values, vectors = np.linalg.eigh(S)
    assert values[0] > 0
    return {"grande": values[1], "petite": values[0], "axe": vectors[:, 1]}


def projected_variance(S, u):
    spread = np.sqrt(2) * np.linalg.cholesky(S).T
    cloud = np.vstack([spread, -spread])
    return np.var(cloud @ u / norm(u))


def fewest_components(valeurs, seuil):
    shares = np.array([100 * sum(valeurs[:k]) / sum(valeurs) for k in range(len(valeurs) + 1)])
    assert valeurs == sorted(valeurs, reverse=True)
    assert np.abs(shares - seuil).min() > 0.5
    k = np.argmax(shares >= seuil)
    return {"k": k, "erreur": sum(valeurs[k:])}


def cosine(a, b):
    return np.dot(a, b) / norm(a) / norm(b)


def ridge_step(notes, facteurs, gamma):
    """The penalty is one more row of an ordinary least-squares problem."""
    ratings, factors = np.array(notes, dtype=float), np.array(facteurs)
    seen = ~np.isnan(ratings)
    design = np.append(factors[seen], np.sqrt(gamma))[:, None]
    (p,) = np.linalg.lstsq(design, np.append(ratings[seen], 0))[0]
    return {"facteur": p, "prediction": p * factors[~seen].item()}


DRILLS = {
    "entrainement-valeurs-propres": eigenpairs,
    "entrainement-variance-projetee": projected_variance,
    "entrainement-choix-de-k": fewest_components,
    "entrainement-cosinus": cosine,
    "entrainement-moindres-carres": ridge_step,
}


def test_every_randomised_item_is_recomputed_and_assigned(compiled_course, assigned):
    versions = compiled_course.versions.items()
    assert {item for item, one in versions if one.variants[0].parameters} == set(DRILLS)
    assert set(DRILLS) <= assigned


@pytest.mark.parametrize("drill", DRILLS)
def test_recomputed_key_of_every_variant_earns_full_marks(compiled_course, sandbox, drill):
    variants = compiled_course.versions[drill].variants
    assert len(variants) >= 20
    for variant in variants:
        parameters = decode(variant.parameters)
        answer = typed(DRILLS[drill](**parameters))
        assert grade(variant.question, answer, sandbox).score == 1, parameters


@pytest.mark.parametrize("drill", [name for name in DRILLS if name != "entrainement-cosinus"])
def test_keys_have_two_decimals_at_most(compiled_course, drill):
    for variant in compiled_course.versions[drill].variants:
        key = DRILLS[drill](**decode(variant.parameters))
        for number in filter(np.isscalar, key.values() if isinstance(key, dict) else [key]):
            assert number == pytest.approx(round(number, 2))


@pytest.mark.parametrize("drill", DRILLS)
def test_each_variant_has_mistakes_hints_and_its_own_solution(compiled_course, drill):
    variants = compiled_course.versions[drill].variants
    assert all(one.hints and list(one.question.known_mistakes()) for one in variants)
    assert len({one.solution.html for one in variants}) > 0.8 * len(variants)
