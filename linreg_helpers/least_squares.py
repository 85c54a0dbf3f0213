"""Least squares and ridge that hold whatever the units, offsets and rank of X.

`compress` shrinks m rows to a triangle, `independent_columns` finds which features
carry information, and `fit` solves the small system that remains.
X holds features only. X and y are finite float64 arrays, and are never changed.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from linreg_helpers.arrays import Matrix, Vector

EPS = np.finfo(float).eps
BLOCK_ROWS = 2048  # a block stays in the cache, and X is never copied whole
GRAM_CONDITION_LIMIT = 1e8  # the normal equations lose up to 8 digits
GRAM_CONDITION_TO_REFINE = 1e4


class Compressed(NamedTuple):
    """‖Rθ − z‖² differs by a constant from the squared error on the centred data."""

    R: Matrix
    z: Vector
    means: Vector  # of each feature, then of y
    noise: Vector  # the length of the rounding error that each column may carry


class Fit(NamedTuple):
    coef: Vector
    intercept: float
    rank: int


def column_norms(A: Matrix) -> Vector:
    """The length of each column, with no squares to overflow or underflow."""
    return np.hypot.reduce(A, axis=0, initial=0.0)


def _blocks(X: Matrix, y: Vector, shift: Vector) -> Iterator[Matrix]:
    """The table [1, X, y] with `shift` taken from X and y, some rows at a time."""
    m, n = X.shape
    rows = max(BLOCK_ROWS, 8 * n)
    for start in range(0, m, rows):
        block = np.empty((min(rows, m - start), n + 2), order="F")
        block[:, 0] = 1
        block[:, 1:-1] = X[start : start + rows]
        block[:, -1] = y[start : start + rows]
        block[:, 1:] -= shift
        yield block


def _triangle_by_qr(blocks: Iterator[Matrix]) -> Matrix:
    triangle = np.linalg.qr(next(blocks), mode="r")
    for block in blocks:
        triangle = np.linalg.qr(np.vstack([triangle, block]), mode="r")
    return triangle[: triangle.shape[1] - 1]  # one more row holds only the residual


def _triangle_by_cholesky(blocks: Callable[[], Iterator[Matrix]]) -> Matrix | None:
    """The same triangle several times sooner, or None if it would be inaccurate."""
    with np.errstate(over="ignore", invalid="ignore"):
        gram = np.asarray(sum(block.T @ block for block in blocks()))
    if not (np.isfinite(gram).all() and gram.diagonal().min() > 1e-250):
        return None
    lengths = np.sqrt(gram.diagonal()[:-1])
    eigenvalues = np.linalg.eigvalsh(gram[:-1, :-1] / np.outer(lengths, lengths))
    if eigenvalues[-1] > GRAM_CONDITION_LIMIT * eigenvalues[0]:
        return None
    R = np.linalg.cholesky(gram[:-1, :-1], upper=True)
    unit_R = R / lengths
    z = np.linalg.solve(unit_R.T, gram[:-1, -1] / lengths)
    if eigenvalues[-1] > GRAM_CONDITION_TO_REFINE * eigenvalues[0]:
        # Fitting the residuals too wins back the digits that squaring lost.
        to_residuals = np.append(-np.linalg.solve(R, z), 1)
        leftover = np.sum([(b @ to_residuals) @ b for b in blocks()], axis=0)
        z += np.linalg.solve(unit_R.T, leftover[:-1] / lengths)
    return np.column_stack([R, z])


def compress(X: Matrix, y: Vector, fit_intercept: bool = True) -> Compressed:
    """Centre the data, and reduce it to at most n rows with the same best fit."""
    m, n = X.shape
    shift = np.zeros(n + 1)
    if fit_intercept:  # a rough mean will do: the column of ones takes out the rest
        sample = slice(None, None, 1 + m // 512)
        shift = np.append(X[sample].mean(axis=0), y[sample].mean())

    def blocks() -> Iterator[Matrix]:
        return (b if fit_intercept else b[:, 1:] for b in _blocks(X, y, shift))

    triangle = _triangle_by_cholesky(blocks) if m > max(BLOCK_ROWS, n) else None
    if triangle is None:
        triangle = _triangle_by_qr(blocks())
    means = shift
    if fit_intercept:
        means, triangle = shift + triangle[0, 1:] / triangle[0, 0], triangle[1:, 1:]
    R, z = triangle[:, :-1], triangle[:, -1]
    # Values were rounded at their full size, so centring leaves the offset's share.
    noise = 64 * EPS * column_norms(R) + EPS * np.sqrt(m) * np.abs(means[:-1])
    return Compressed(R, z, means, noise)


def independent_columns(data: Compressed, largest_first: bool) -> tuple[Vector, Matrix]:
    """Indices `kept` and `recipes` with R = R[:, kept] @ recipes, up to rounding.

    This is Gram–Schmidt. A column is redundant once all that is left of it could be
    rounding error, its own or that of the columns in its recipe.
    """
    lengths = column_norms(data.R)
    undecided = lengths > data.noise
    lengths[~undecided] = 1
    remainders, noise = undecided * data.R / lengths, data.noise / lengths
    recipes = np.zeros(data.R.shape)
    kept: list[int] = []
    while len(kept) < len(recipes):
        used = recipes[: len(kept)]
        left = np.linalg.norm(remainders, axis=0)
        undecided &= left > noise + noise[kept] @ np.abs(used)
        if not undecided.any():
            break
        pivot = np.argmax(undecided * left * lengths if largest_first else undecided)
        shares = undecided * (remainders[:, pivot] @ remainders) / left[pivot] ** 2
        shares[pivot], undecided[pivot] = 1, False
        remainders -= np.outer(remainders[:, pivot], shares)
        used -= np.outer(used[:, pivot], shares)
        recipes[len(kept)] = shares
        kept.append(int(pivot))
    return np.array(kept, int), recipes[: len(kept)] * lengths / lengths[kept, None]


def _is_clearly_full_rank(data: Compressed) -> bool:
    rows, n = data.R.shape
    if rows < n or not data.noise.all():
        return False
    return bool(np.linalg.svd(data.R / data.noise, compute_uv=False)[-1] > np.sqrt(n))


def _share_out(kept: Vector, recipes: Matrix, units: Vector) -> Matrix:
    """Map weights on the kept columns to the equivalent θ with least ‖units · θ‖."""
    others = np.setdiff1d(np.arange(len(units)), kept)
    scaled = recipes[:, others] * units[kept, None] / units[others]
    Q, R = np.linalg.qr(np.vstack([np.eye(len(kept)), scaled.T]))
    shares = np.linalg.solve(R, Q[len(kept) :].T).T
    sharing = np.empty(recipes.T.shape)
    sharing[others] = shares * units[kept] / units[others, None]
    sharing[kept] = np.eye(len(kept)) - recipes[:, others] @ sharing[others]
    return sharing


def fit(
    data: Compressed,
    lam: float,
    solve: Callable[[Matrix, Vector], Vector] = np.linalg.solve,
) -> Fit:
    """Minimise ‖Rθ − z‖² + λ‖θ‖². `solve` is given an invertible triangular system."""
    n = data.R.shape[1]
    if _is_clearly_full_rank(data):
        kept, sharing = np.arange(n), np.eye(n)
    else:
        # Without a penalty, left to right: a new column never displaces an old one.
        # With one, largest first: a large column's rounding error would otherwise
        # pass for a cheap copy of a small column.
        kept, recipes = independent_columns(data, largest_first=lam > 0)
        spreads = np.where(recipes.any(axis=0), column_norms(data.R), 1)
        sharing = _share_out(kept, recipes, np.ones(n) if lam > 0 else spreads)
    rank = len(kept)
    system = np.column_stack([data.R[:, kept], data.z])
    if lam > 0:  # on top, where QR keeps the digits of heavily shrunk coefficients
        penalty = np.sqrt(lam) * np.linalg.qr(sharing, mode="r")
        system = np.vstack([np.column_stack([penalty, np.zeros(rank)]), system])
    if lam > 0 or rank < n:
        system = np.linalg.qr(system, mode="r")[:rank]
    coef = sharing @ solve(system[:, :-1], system[:, -1]) if rank else np.zeros(n)
    return Fit(coef, float(data.means[-1] - data.means[:-1] @ coef), rank)
