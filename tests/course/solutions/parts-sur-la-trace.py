import numpy as np


def parts_de_variance(matrix, k):
    values = np.linalg.svd(matrix, compute_uv=False)
    return tuple(value / sum(values) for value in values[:k])
