"""Forecasting from the most alike of the earlier roll calls: Gaussian processes that never look ahead.

The likeness of two roll calls is a weighted sum of terms. A term is a product of simple likenesses,
written as their names: "kind purpose purpose" is the squared cosine of two purposes, within one kind.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy import sparse

NOISE = "noise"  # The name under which the noise is saved beside the terms.
_CHUNK = 192  # This many rows are done at a time, so that the products stay in the processor's cache.
_FEWEST_TO_FIT = 20  # With fewer roll calls than this, every term keeps the same weight.
_FIRST_NOISE, _LEAST_NOISE = 0.3, 0.02  # The noise's share of the variance: at the start, and at least.
_NEGLIGIBLE = 2e-4  # A term with less than this share of the weights is left out.


@dataclass(frozen=True)
class Traits:
    """What roll calls are compared by. Each array has a row for every roll call of the agenda."""

    keys: Mapping[str, np.ndarray]  # Two roll calls are alike if these are equal and not negative.
    vectors: Mapping[str, np.ndarray | sparse.csr_matrix]  # Their likeness is the dot product.
    places: Mapping[str, np.ndarray]  # Their likeness is exp(-distance).

    def likeness(self, name: str, some: np.ndarray, others: np.ndarray) -> np.ndarray:
        if name in self.keys:
            key = self.keys[name]
            return (np.where(key[some] < 0, -2, key[some])[:, None] == key[others].clip(-1)).astype(np.float32)
        if name in self.vectors:
            product = self.vectors[name][some] @ self.vectors[name][others].T
            return (product.toarray() if sparse.issparse(product) else product).astype(np.float32, copy=False)
        place = self.places[name]
        if place.ndim == 1:
            distance = np.abs(place[some, None] - place[others])
        else:
            lengths = (place**2).sum(axis=1)
            distance = lengths[some, None] + lengths[others] - 2 * place[some] @ place[others].T
        # Cut off, since arithmetic on denormal numbers is slow.
        return np.exp(-np.minimum(distance, 20).astype(np.float32))

    def products(self, terms: Sequence[str], some: np.ndarray, others: np.ndarray) -> Iterator[np.ndarray]:
        made = {"": np.ones((len(some), len(others)), np.float32)}

        def product(term: str) -> np.ndarray:
            if term not in made:
                start, _, last = term.rpartition(" ")
                made[term] = product(start) * product(last) if start else self.likeness(last, some, others)
            return made[term]

        try:
            yield from map(product, terms)
        finally:
            made.clear()  # `product` refers to itself, which would keep these until Python next searches for cycles.

    def kernels(self, terms: Sequence[str], weights: np.ndarray, some: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Return a matrix of `some` by `others` for each row of `weights`. Both are in the agenda's order.

        Cells that pair a roll call with a later one are not filled in.
        """
        used = np.flatnonzero((weights > _NEGLIGIBLE * weights.sum(axis=1, keepdims=True)).any(axis=0))
        result = np.zeros((len(weights), len(some), len(others)), np.float32)

        def fill(start: int) -> None:
            part = some[start : start + _CHUNK]
            end = np.searchsorted(others, part[-1], side="right")
            for place, product in zip(
                used, self.products([terms[i] for i in used.tolist()], part, others[:end]), strict=True
            ):
                for kernel, weight in zip(result, weights[:, place].astype(np.float32), strict=True):
                    if weight:
                        kernel[start : start + _CHUNK, :end] += weight * product

        with ThreadPoolExecutor(2) as pool:  # The chunks share no cell, so their order changes nothing.
            list(pool.map(fill, range(0, len(some), _CHUNK)))
        return result


def by_term(saved: Mapping[str, np.ndarray]) -> tuple[list[str], np.ndarray]:
    """Return a saved model's own terms, and their weights with a column for each and the noise's last."""
    terms = sorted(term for term in saved if term != NOISE)
    return terms, np.column_stack([saved[term] for term in (*terms, NOISE)])


def packed(matrices: Iterable[np.ndarray], size: int) -> np.ndarray:
    """Return a row for each symmetric matrix, with the cells on and above its diagonal."""
    upper = _upper(size)
    return np.stack([matrix[upper] for matrix in matrices])


def _upper(size: int) -> np.ndarray:
    return np.triu(np.ones((size, size), bool))


def fit_weights(products: np.ndarray, targets: np.ndarray, steps: int) -> np.ndarray:
    """Return the weights of the `packed` terms, and last the noise's, that make `targets` likeliest.

    Each step multiplies a weight by tr(A' P A) / (m tr(K⁻¹ P)), where P is the term's matrix, K the
    kernel, and A = K⁻¹ Y for m columns of targets. The ratio is 1 at the maximum of the likelihood.
    """
    from scipy.linalg import lapack

    size, upper = len(targets), _upper(len(targets))
    variance = max(float((targets**2).mean()), 1e-3) if size else 1.0
    weights = np.append(np.full(len(products), (1 - _FIRST_NOISE) / len(products)), _FIRST_NOISE) * variance
    times = (2 - np.eye(size, dtype=np.float32))[upper]  # A cell above the diagonal also stands for the one below.
    for _ in range(steps if size >= _FEWEST_TO_FIT else 0):
        kernel = np.zeros((size, size), np.float32)
        kernel[upper] = weights[:-1].astype(np.float32) @ products
        kernel[np.diag_indices(size)] += weights[-1]
        factor = lapack.spotrf(kernel.T, lower=True, overwrite_a=True)[0]
        solved = lapack.spotrs(factor, targets.astype(np.float32), lower=True)[0]
        fitted, inverse = solved @ solved.T / targets.shape[1], lapack.spotri(factor, lower=True)[0].T
        gained, spent = (np.append(products @ (times * each[upper]), each.trace()) for each in (fitted, inverse))
        # The added constant keeps a term that these roll calls say little of near its weight.
        prior = 0.5 / targets.shape[1]
        weights *= (weights * gained.clip(0) + prior) / (weights * spent.clip(0) + prior)
        weights[-1] = max(weights[-1], _LEAST_NOISE * variance)
    return weights


@dataclass(frozen=True)
class Process:
    """A Gaussian process on roll calls in the order held.

    With K = L L' and L lower triangular, the first k rows of L⁻¹ Y depend on the first k roll calls
    alone. So one factorisation gives every forecast, each from exactly the rows that it may read.
    """

    lower: np.ndarray
    surprises: np.ndarray  # This is L⁻¹ Y, or what each roll call added to those before it.

    @classmethod
    def of(cls, kernel: np.ndarray, noise: float, targets: np.ndarray) -> "Process":
        from scipy.linalg import cholesky

        kernel = kernel.astype(np.float64)
        kernel[np.diag_indices_from(kernel)] += noise
        lower = cholesky(kernel, lower=True, overwrite_a=True, check_finite=False)
        return cls(lower, _solve(lower, targets))

    def forecast(self, likeness: np.ndarray | None, readable: np.ndarray) -> np.ndarray:
        """Forecast other roll calls from their likeness to these, or with None these themselves.

        Each may read only its own number of these, which is in `readable`.
        """
        loadings = self.lower if likeness is None else _solve(self.lower, likeness.T).T
        return ((loadings * (np.arange(len(self.lower)) < readable[:, None])) @ self.surprises).astype(np.float32)

    def coefficients(self) -> np.ndarray:
        """Return K⁻¹ Y. A roll call that may read all of these is forecast by its likeness to them times this."""
        return _solve(self.lower, self.surprises, "T").astype(np.float32)


def _solve(lower: np.ndarray, values: np.ndarray, transposed: str = "N") -> np.ndarray:
    from scipy.linalg import solve_triangular

    return solve_triangular(lower, values.astype(np.float64), transposed, lower=True, check_finite=False)
