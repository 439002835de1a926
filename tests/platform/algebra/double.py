def draw(rng):
    return {"n": int(rng.integers(1, 1000))}


def solve(parameters):
    return {"answer": 2 * parameters["n"]}
