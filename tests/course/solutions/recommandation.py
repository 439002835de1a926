import numpy as np


def mise_a_jour(notes, fixes, gamma):
    table = np.array(notes, dtype=float)
    return np.nan_to_num(table) @ fixes / (~np.isnan(table) @ np.square(fixes) + gamma)
