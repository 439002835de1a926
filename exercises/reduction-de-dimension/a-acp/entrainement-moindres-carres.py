import numpy as np


def draw(rng):
    """The factor has two decimals at most, and the prediction is a possible rating."""
    while True:
        notes = rng.integers(1, 6, 4).tolist()
        notes[rng.integers(4)] = None
        facteurs, gamma = rng.integers(1, 4, 4).tolist(), int(rng.integers(1, 4))
        parameters = {"notes": notes, "facteurs": facteurs, "gamma": gamma}
        solved = solve(parameters)
        steps = solved["values"]
        is_round = 100 % (steps["carres"] + gamma) == 0
        if is_round and 1 <= steps["prediction"] <= 5 and answers_are_apart(solved):
            return parameters


def answers_are_apart(solved):
    return all(
        np.diff(sorted([key, *(answer for answer, _ in solved["mistakes"][part])])).min() > 0.03
        for part, key in solved["answer"].items()
    )


def solve(parameters):
    notes, facteurs, gamma = parameters["notes"], parameters["facteurs"], parameters["gamma"]
    gap = notes.index(None)
    seen, fixed, q = np.delete(notes, gap).astype(int), np.delete(facteurs, gap), facteurs[gap]
    top, squares = seen @ fixed, fixed @ fixed
    p = top / (squares + gamma)
    answer = {"facteur": p, "prediction": p * q}
    wrong = [
        (top / squares, "$\\gamma$ manque au dénominateur de $p$."),
        (top / (squares + q * q + gamma), "Le film non noté ne compte pas dans le calcul de $p$."),
        (top / (squares + 3 * gamma), "$\\gamma$ ne s’ajoute qu’une fois, pas une fois par film."),
        (top / (fixed.sum() + gamma), "Au dénominateur de $p$, les facteurs sont au carré."),
    ]
    carried_over = [(factor * q, say) for factor, say in wrong]
    unscaled = (p, "C’est $p$. Il reste à le multiplier par le facteur du film.")
    steps = {"vues": seen, "fixes": fixed, "numerateur": top, "carres": squares, "q": q}
    return {
        "answer": answer,
        "mistakes": {"facteur": wrong, "prediction": [unscaled, *carried_over]},
        "values": answer | steps | table_cells(notes, facteurs) | {"inconnu": gap + 1},
    }


def table_cells(notes, facteurs):
    ratings = {f"r{film}": "?" if r is None else r for film, r in enumerate(notes, 1)}
    return ratings | {f"q{film}": q for film, q in enumerate(facteurs, 1)}
