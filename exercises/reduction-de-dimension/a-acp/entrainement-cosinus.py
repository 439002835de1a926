from math import isqrt

import numpy as np

WHOLE_LENGTHS = [(1, 2, 2), (0, 3, 4), (2, 4, 4), (2, 3, 6), (1, 4, 8)]


def draw(rng):
    while True:
        signs = rng.choice([-1, 1, 1], (2, 3))
        a, b = rng.permuted(rng.choice(WHOLE_LENGTHS, 2, replace=False), axis=1) * signs
        parameters = {"a": a.tolist(), "b": b.tolist()}
        if 0.2 < abs(solve(parameters)["answer"]) < 0.99:
            return parameters


def solve(parameters):
    a, b = np.array(parameters["a"]), np.array(parameters["b"])
    dot, length_a, length_b = a @ b, isqrt(a @ a), isqrt(b @ b)
    cosine = dot / (length_a * length_b)
    return {
        "answer": cosine,
        "mistakes": [
            (dot, "C’est le produit scalaire. Il reste à le diviser par les deux normes."),
            (dot / (a @ a * (b @ b)), "Une norme est la racine de la somme des carrés."),
            (dot / (length_a + length_b), "On divise par le produit des normes, pas leur somme."),
            (-cosine, "Le cosinus a le signe du produit scalaire. Vérifiez chaque terme."),
        ],
        "values": {
            "produits": a * b,
            "scalaire": dot,
            "carre_a": a @ a,
            "carre_b": b @ b,
            "norme_a": length_a,
            "norme_b": length_b,
            "cosinus": cosine,
        },
    }
