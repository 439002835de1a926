def choisir_k(values, threshold):
    """Drops the smallest value for as long as the rest is enough."""
    kept = sorted(values)
    while sum(kept[1:]) > threshold * sum(values):
        del kept[0]
    return len(kept)
