"""Threads and transforms. A tensor is n3 x n2 x n1 in C order: the same bytes as tubal::Tensor."""

import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import scipy.fft
import scipy.linalg  # loads SciPy's BLAS before the controller looks for it
from threadpoolctl import ThreadpoolController

CORES = len(os.sched_getaffinity(0))
POOL = ThreadPoolExecutor(CORES)
BLAS = ThreadpoolController()
Job = Callable[[], object]


def best_seconds(job: Job) -> float:
    """The best of at least two runs and about a second: the rule of the C++ side."""
    times: list[float] = []
    while len(times) < 2 or (sum(times) < 1 and len(times) < 2000):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def threaded(function: Callable, *items: Iterable) -> list:
    with BLAS.limit(limits=1):
        return list(POOL.map(function, *items))


@cache
def dct_matrix(n: int, dtype: np.dtype) -> np.ndarray:
    return scipy.fft.dct(np.eye(n, dtype=dtype), axis=0, norm="ortho")


def routes(kind: str) -> list[str]:
    return ["dct", "matrix"] if kind == "dct" else ["fft"]


def forward(a: np.ndarray, route: str, workers: int = CORES) -> np.ndarray:
    if route == "matrix":
        return (dct_matrix(len(a), a.dtype) @ a.reshape(len(a), -1)).reshape(a.shape)
    if route == "dct":
        return scipy.fft.dct(a, axis=0, norm="ortho", workers=workers)
    return scipy.fft.rfft(a, axis=0, workers=workers)


def inverse(a: np.ndarray, route: str, n: int, workers: int = CORES) -> np.ndarray:
    if route == "matrix":
        return (dct_matrix(n, a.dtype).T @ a.reshape(n, -1)).reshape(a.shape)
    if route == "dct":
        return scipy.fft.idct(a, axis=0, norm="ortho", workers=workers)
    return scipy.fft.irfft(a, n, axis=0, workers=workers)
