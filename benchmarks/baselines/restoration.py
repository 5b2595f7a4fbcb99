"""The library's ADMM, step for step, under the FFT: half the spectrum, and slices on all cores."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .common import Job, forward, inverse
from .factorizations import on_all_cores, short_gram, shrink_by_gram, shrink_by_svd


def admm(a: np.ndarray, split: Callable, shrink: Callable) -> np.ndarray:
    def low_rank(x: np.ndarray) -> np.ndarray:
        return inverse(
            on_all_cores(partial(shrink, threshold=1 / mu), forward(x, "fft"))[0], "fft", len(a)
        )

    size = np.linalg.norm(a)
    mu = 1.25 / np.sqrt(np.linalg.eigvalsh(short_gram(forward(a, "fft"))).max())
    growth = 1.2
    e, u = np.zeros_like(a), np.zeros_like(a)
    for _ in range(5000):
        shifted = a + u
        found = low_rank(shifted - e)
        z = np.subtract(shifted, found, out=shifted)
        next_u = split(z, mu)
        z -= next_u
        e -= z
        u -= next_u
        primal, change = float(np.linalg.norm(u) / size), float(np.linalg.norm(e) / size)
        if max(primal, change) <= 1e-8:
            return found
        dual = change * size / np.linalg.norm(next_u)
        mu *= growth
        next_u /= growth
        e, u = z, next_u
        growth = 1.2 if dual < max(0.01, 3 * primal) else 1
    raise RuntimeError("the baseline did not converge")


def robust_pca_jobs(a: np.ndarray) -> list[Job]:
    price = (len(a) * max(a.shape[1:])) ** -0.5

    def clip(z: np.ndarray, mu: float) -> np.ndarray:
        return np.clip(z, -price / mu, price / mu)

    return [partial(admm, a, clip, shrink) for shrink in (shrink_by_svd, shrink_by_gram)]


def completion_jobs(a: np.ndarray) -> list[Job]:
    known = ~np.isnan(a)
    return [
        partial(admm, np.nan_to_num(a), lambda z, _: z * known, shrink)
        for shrink in (shrink_by_svd, shrink_by_gram)
    ]


def spoiled_low_rank(rows: int, cols: int, depth: int) -> np.ndarray:
    """Of a tenth of the full tubal rank, with a tenth of the entries off by 1."""
    random = np.random.default_rng(0)
    rank = max(1, min(rows, cols) // 10)
    left, right = (
        forward(random.normal(0, n**-0.5, (depth, rank, n)), "fft") for n in (rows, cols)
    )
    a = inverse(right.swapaxes(1, 2) @ left, "fft", depth)
    return a + random.choice([-1, 0, 1], a.shape, p=[0.05, 0.9, 0.05])


def thinned(a: np.ndarray) -> np.ndarray:
    return np.where(np.random.default_rng(0).random(a.shape) < 0.2, a, np.nan)
