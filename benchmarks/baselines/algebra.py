"""Products and SVDs."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.fft
import scipy.linalg

from .common import CORES, Job, dct_matrix, forward, inverse, routes, threaded


def product_jobs(kind: str, a: np.ndarray, b: np.ndarray) -> list[Job]:
    def job(route: str, workers: int) -> Job:
        return lambda: inverse(
            forward(b, route, workers) @ forward(a, route, workers), route, len(a), workers
        )

    def by_slices(route: str) -> np.ndarray:
        left, right = forward(b, route), forward(a, route)
        out = np.empty((len(left), left.shape[1], right.shape[2]), left.dtype)
        threaded(np.matmul, *(np.array_split(x, CORES) for x in (left, right, out)))
        return inverse(out, route, len(a))

    return [
        job(kind, 1),
        *(job(route, CORES) for route in routes(kind)),
        *(partial(by_slices, route) for route in routes(kind)),
    ]


def round_trip_jobs(kind: str, a: np.ndarray, first_axis: int | None) -> list[Job]:
    """To the spectrum and back: over two axes of a tube, or else by a dense matrix."""
    if not first_axis:
        return [lambda: inverse(forward(a, "matrix"), "matrix", len(a))]
    x = a.reshape(-1, first_axis, a[0].size)

    def by_fft(workers: int) -> np.ndarray:
        there, back = (
            (scipy.fft.rfftn, scipy.fft.irfftn)
            if kind == "fft"
            else (scipy.fft.dctn, scipy.fft.idctn)
        )
        options = {"s": (first_axis, len(x)), "axes": (1, 0), "workers": workers}
        return back(there(x, **options), **options)

    def by_matrices() -> np.ndarray:
        short = dct_matrix(first_axis, a.dtype)
        return inverse(short.T @ (short @ forward(x, "matrix")), "matrix", len(x))

    return [partial(by_fft, 1), partial(by_fft, CORES), *([by_matrices] if kind == "dct" else [])]


def lapack_svd(a: np.ndarray) -> tuple:
    return np.linalg.svd(a, full_matrices=False)


def decaying(kind: str, rows: int, cols: int) -> np.ndarray:
    """Hilbert's matrix, or one whose singular values fall geometrically from 1 to 1e-16."""
    if kind == "hilbert":
        return 1 / (np.add.outer(np.arange(cols), np.arange(rows)) + 1)
    u, s, vh = lapack_svd(np.random.default_rng(rows).normal(size=(cols, rows)))
    return u * np.logspace(0, -16, len(s)) @ vh


def gram_svd(a: np.ndarray, rank: int) -> tuple:
    """Unguarded, so faster than a safe routine may be."""
    n = a.shape[1]
    if len(a) < n:
        v, s, uh = gram_svd(a.conj().T, rank)
        return uh.conj().T, s, v.conj().T
    w, v = scipy.linalg.eigh(a.conj().T @ a, subset_by_index=(n - rank, n - 1), check_finite=False)
    s = np.sqrt(w)
    return a @ (v / s), s, v.conj().T


def svd_jobs(kind: str, a: np.ndarray, rank: int | None) -> list[Job]:
    depth = len(a)
    solve: Callable = lapack_svd if rank is None else partial(gram_svd, rank=rank)

    def stock() -> list:
        u, s, vh = lapack_svd(forward(a, kind, 1))
        return [inverse(x, kind, depth, 1) for x in (u[:, :, :rank], s[:, :rank], vh[:, :rank])]

    def tuned(route: str) -> list:
        factors = zip(*threaded(solve, forward(a, route)), strict=True)
        return [inverse(np.stack(x), route, depth) for x in factors]

    def batched(route: str) -> list:
        """For small slices, whose time would go to Python."""
        spectrum = forward(a, route)
        is_wide = spectrum.shape[1] < spectrum.shape[2]
        x = spectrum.conj().swapaxes(1, 2) if is_wide else spectrum
        squares, w = np.linalg.eigh(x.conj().swapaxes(1, 2) @ x)
        s, w = np.sqrt(abs(squares[:, -(rank or 0) :])), w[:, :, -(rank or 0) :]
        return [inverse(y, route, depth) for y in (x @ (w / s[:, None]), s, w)]

    ways = [tuned, batched] if rank else [tuned]
    return [stock, *(partial(way, route) for way in ways for route in routes(kind))]
