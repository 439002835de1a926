import numpy as np


def acp(points, k):
    """By the SVD, with every other axis reversed."""
    _, sigma, axes = np.linalg.svd(points - np.mean(points, axis=0))
    return sigma[:k] ** 2 / (len(points) - 1), [(-1) ** j * axes[j] for j in range(k)]
