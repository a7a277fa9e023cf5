"""Group vectors by direction."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.floating]


def unit(rows: Matrix) -> Matrix:
    unit: Matrix = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return unit


def cluster(vectors: Matrix, count: int) -> list[NDArray[np.intp]]:
    """Spherical k-means, merged down from twice the centres, so that one start will do.

    Gives the row numbers of each group, largest group first and most typical row first.
    """
    starts = np.random.default_rng(0).permutation(len(vectors))[: 2 * count]
    sums = _settle(vectors, vectors[starts])
    while len(sums) > count:
        # A sum's length is its group's total cosine to its centre: merge where least is lost.
        lengths = np.linalg.norm(sums, axis=1)
        loss = lengths[:, None] + lengths - np.linalg.norm(sums[:, None] + sums, axis=2)
        np.fill_diagonal(loss, np.inf)
        kept, merged = np.unravel_index(loss.argmin(), loss.shape)
        sums[kept] += sums[merged]
        sums = np.delete(sums, merged, axis=0)
    cosines = vectors @ unit(_settle(vectors, sums)).T
    order = np.argsort(-cosines.max(axis=1), kind="stable")
    nearest = cosines.argmax(axis=1)[order]
    return sorted((order[nearest == group] for group in np.unique(nearest)), key=len, reverse=True)


def _settle(vectors: Matrix, sums: Matrix) -> Matrix:
    for _ in range(15):
        nearest = (vectors @ unit(sums).T).argmax(axis=1)
        sums = np.array([vectors[nearest == group].sum(axis=0) for group in np.unique(nearest)])
    return sums
