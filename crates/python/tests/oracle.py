"""Life-like rules in plain NumPy, which shares nothing with the engines."""

import numpy as np


def stepped(cells, generations, rule="B3/S23", edges="wrap"):
    birth, survival = ([int(count) for count in part[1:]] for part in rule.split("/"))
    cells = np.asarray(cells, np.uint8)
    height, width = cells.shape
    for _ in range(generations):
        padded = np.pad(cells, 1, "wrap" if edges == "wrap" else "constant")
        counts = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3)) - cells
        cells = np.where(cells, np.isin(counts, survival), np.isin(counts, birth)).astype(np.uint8)
    return cells


def random_cells(*shape, states=2):
    return np.random.default_rng(sum(shape)).integers(states, size=shape, dtype=np.uint8)
