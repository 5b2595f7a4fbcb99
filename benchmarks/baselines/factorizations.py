"""The rest of the algebra. Each function takes a stack of slices, which are transposed."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.linalg

from .algebra import lapack_svd
from .common import CORES, Job, forward, inverse, routes, threaded


def adjoint(a: np.ndarray) -> np.ndarray:
    return a.conj().swapaxes(-1, -2)


def short_gram(a: np.ndarray) -> np.ndarray:
    return adjoint(a) @ a if a.shape[-2] >= a.shape[-1] else a @ adjoint(a)


def shrink_by_svd(a: np.ndarray, threshold: float) -> np.ndarray:
    u, s, vh = lapack_svd(a)
    rank = (s > threshold).sum(axis=-1).max()
    return u[..., :rank] * np.maximum(s[..., None, :rank] - threshold, 0) @ vh[..., :rank, :]


def shrink_by_gram(a: np.ndarray, threshold: float) -> np.ndarray:
    """Unguarded, like the other Gram routes here."""
    squares, w = np.linalg.eigh(short_gram(a))
    first = (squares <= threshold**2).sum(axis=-1).min()
    w = w[..., first:]
    shares = 1 - threshold / np.sqrt(np.maximum(squares[..., None, first:], threshold**2))
    if a.shape[-2] >= a.shape[-1]:
        return (a @ (w * shares)) @ adjoint(w)
    return (w * shares) @ (adjoint(w) @ a)


def qr_by_lapack(a: np.ndarray) -> tuple:
    pairs = [scipy.linalg.qr(face.T, mode="economic", check_finite=False) for face in a]
    return tuple(np.stack([x.T for x in factor]) for factor in zip(*pairs, strict=True))


def inverse_by_lapack(a: np.ndarray) -> np.ndarray:
    return np.stack([scipy.linalg.inv(face.T, check_finite=False).T for face in a])


def on_all_cores(solve: Callable, *spectra: np.ndarray) -> list[np.ndarray]:
    """solve() on one run of the slices for each core; a single slice is left to the BLAS."""
    if len(spectra[0]) < CORES:
        parts = [solve(*spectra)]
    else:
        parts = threaded(solve, *(np.array_split(x, CORES) for x in spectra))
    tuples = [part if isinstance(part, tuple) else (part,) for part in parts]
    return [np.concatenate(pieces) for pieces in zip(*tuples, strict=True)]


def slice_jobs(kind: str, solvers: list[Callable], *tensors: np.ndarray) -> list[Job]:
    """The first solver is the stock one. Results of three axes are transformed back."""

    def job(solve: Callable, route: str, workers: int) -> list:
        spectra = [forward(a, route, workers) for a in tensors]
        found = on_all_cores(solve, *spectra) if workers > 1 else solve(*spectra)
        results = found if isinstance(found, list | tuple) else [found]
        return [inverse(x, route, len(tensors[0]), workers) if x.ndim == 3 else x for x in results]

    tuned = [partial(job, solve, route, CORES) for solve in solvers for route in routes(kind)]
    serial = [partial(job, solvers[0], route, 1) for route in routes(kind)]
    return [*serial, *tuned]


def leading_by_gram(a: np.ndarray, rank: int) -> tuple:
    """(a W, W^H) for the leading right vectors W of each slice's tall side."""
    x = a if a.shape[-2] >= a.shape[-1] else adjoint(a)
    w = np.linalg.eigh(short_gram(x))[1][..., -rank:]
    return x @ w, adjoint(w)


def randomized(a: np.ndarray, rank: int) -> tuple:
    """With our defaults: ten more columns, and two power iterations."""
    sketch = np.random.default_rng(0).standard_normal((a.shape[-1], rank + 10), a.real.dtype)
    q = np.linalg.qr(a @ sketch)[0]
    for _ in range(2):
        q = np.linalg.qr(a @ np.linalg.qr(adjoint(adjoint(q) @ a))[0])[0]
    u, s, vh = lapack_svd(adjoint(q) @ a)
    return q @ u[..., :rank], s[..., :rank], vh[..., :rank, :]


def low_rank_jobs(task: str, kind: str, a: np.ndarray, rank: int) -> list[Job]:
    """For an energy of 0.9 the expert is told the largest rank, and saves the search for it."""
    if task == "randomized":
        return slice_jobs(kind, [partial(randomized, rank=rank)], a)
    if task == "energy":
        squares = np.linalg.svd(forward(a, kind), compute_uv=False) ** 2
        falling = np.sort(squares, axis=None)[::-1]
        least = falling[np.searchsorted(falling.cumsum(), 0.9 * falling.sum())]
        rank = int((squares >= least).sum(axis=1).max())

    def by_svd(x: np.ndarray) -> tuple:
        u, s, vh = lapack_svd(x)
        return u[..., :rank] * s[..., None, :rank], vh[..., :rank, :]

    def solve(factor: Callable, x: np.ndarray) -> tuple | np.ndarray:
        return factor(x) if task == "energy" else np.matmul(*factor(x))

    factors: list[Callable] = [by_svd, partial(leading_by_gram, rank=rank)]
    return slice_jobs(kind, [partial(solve, factor) for factor in factors], a)


def least_squares_by_gram(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The normal equations, for slices that are stored transposed."""
    return np.linalg.solve(short_gram(a), a @ adjoint(b))


def least_squares_by_lapack(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.stack([np.linalg.lstsq(x.T, y.T)[0] for x, y in zip(a, b, strict=True)])


def transposed(kind: str, a: np.ndarray) -> np.ndarray:
    order = -np.arange(len(a)) if kind == "fft" else slice(None)
    return np.ascontiguousarray(a.transpose(0, 2, 1)[order])


SOLVERS: dict[str, list[Callable]] = {
    "spectrum": [lambda a: a],
    "gram": [lambda a: adjoint(a.swapaxes(1, 2)) @ a.swapaxes(1, 2)],
    "values": [
        partial(np.linalg.svd, compute_uv=False),
        lambda a: np.sqrt(abs(np.linalg.eigvalsh(short_gram(a)))),
    ],
    "qr": [lambda a: tuple(np.linalg.qr(a.swapaxes(1, 2))), qr_by_lapack],
    "pinv": [np.linalg.pinv],
    "inverse": [np.linalg.inv, inverse_by_lapack],
    "solve": [np.linalg.solve],
    "eigen": [lambda a: tuple(np.linalg.eigh(a))],
}


def algebra_jobs(task: str, kind: str, a: np.ndarray) -> list[Job]:
    match task:
        case "transpose":
            return [partial(transposed, kind, a)]
        case "add":
            return [lambda: a + a]
        case "norm":
            return [lambda: np.linalg.norm(a)]
        case "shrink":
            threshold = float(np.median(np.linalg.svd(forward(a, kind), compute_uv=False)))
            return slice_jobs(
                kind,
                [
                    partial(shrink, threshold=threshold)
                    for shrink in (shrink_by_svd, shrink_by_gram)
                ],
                a,
            )
        case "lstsq":
            sides = np.ascontiguousarray(a[:, :3])
            return slice_jobs(kind, [least_squares_by_lapack, least_squares_by_gram], a, sides)
        case "eigen":
            return slice_jobs(kind, SOLVERS[task], a + transposed(kind, a))
    return slice_jobs(kind, SOLVERS[task], *[a] * (2 if task == "solve" else 1))
