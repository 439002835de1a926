import numpy as np

# Squared lengths of 5, 10 and 25 give a key with two decimals at most.
DIRECTIONS = [(1, 2), (2, 1), (1, 3), (3, 1), (3, 4), (4, 3)]


def draw(rng):
    while True:
        a, c = rng.integers(4, 16, 2).tolist()
        b = int(rng.choice([-5, -4, -3, -2, 2, 3, 4, 5]))
        u = rng.choice(DIRECTIONS) * [1, rng.choice([-1, 1])]
        parameters = {"S": [[a, b], [b, c]], "u": u.tolist()}
        if a * c > b * b and answers_are_apart(solve(parameters)):
            return parameters


def answers_are_apart(solved):
    answers = [solved["answer"], *(answer for answer, _ in solved["mistakes"])]
    return np.diff(sorted(answers)).min() > 0.05


def solve(parameters):
    S, u = np.array(parameters["S"]), np.array(parameters["u"])
    form, square = u @ S @ u, u @ u
    variance, cross = form / square, S[0, 1] * u[0] * u[1] / square
    return {
        "answer": variance,
        "mistakes": [
            (form, "Le vecteur $u$ n’est pas unitaire : divisez par $\\lVert u \\rVert^2$."),
            (form / square**0.5, "$u$ figure deux fois : divisez par le carré de sa norme."),
            (variance - 2 * cross, "Il manque le terme croisé, celui qui contient $s_{12}$."),
            (variance - cross, "Le terme croisé compte deux fois, comme $s_{12}$ dans $S$."),
            (variance - 4 * cross, "Vérifiez le signe du terme croisé."),
            (S.trace() - variance, "C’est la variance que cette droite perd."),
            (abs(variance) ** 0.5, "C’est l’écart type. La variance en est le carré."),
        ],
        "values": {
            "Su": S @ u,
            "forme": form,
            "norme2": square,
            "variance": variance,
            "trace": S.trace(),
        },
    }
