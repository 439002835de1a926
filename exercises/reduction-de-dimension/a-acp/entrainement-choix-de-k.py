import numpy as np


def draw(rng):
    """The total is round, and no cumulative share falls on the threshold."""
    while True:
        total, threshold = rng.choice([40, 50, 200]), int(rng.choice([80, 90, 95]))
        values = np.sort(rng.multinomial(total - 6, rng.dirichlet(np.ones(6))) + 1)[::-1]
        margins = 100 * np.cumsum(values) / total - threshold
        if np.abs(margins).min() >= 1 and margins[0] < 0 < margins[3]:
            return {"valeurs": values.tolist(), "seuil": threshold}


def solve(parameters):
    sums = np.cumsum(parameters["valeurs"])
    total = sums[-1]
    shares = 100 * sums / total
    k = int(np.sum(shares < parameters["seuil"])) + 1
    kept = sums[k - 1]
    answer = {"k": k, "erreur": total - kept}
    mistakes = {
        "k": [
            (k - 1, "La part cumulée est encore sous le seuil. Il faut l’atteindre."),
            (k + 1, "Le seuil est bien atteint, mais il l’était déjà avec moins de composantes."),
        ],
        "erreur": [
            (kept, "C’est la variance gardée. L’erreur est celle que l’on abandonne."),
            (parameters["valeurs"][k], "Ajoutez toutes les valeurs propres abandonnées."),
            (total - sums[k - 2], "Vous abandonnez une composante de trop."),
        ],
    }
    steps = {"total": total, "sommes": sums, "parts": shares, "gardee": kept}
    return {"answer": answer, "mistakes": mistakes, "values": answer | steps}
