"""Everyday operations, functions of slices, and complex tensors."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.fft
import scipy.linalg

from .common import CORES, Job, forward, inverse, routes, threaded
from .factorizations import adjoint, algebra_jobs, slice_jobs, transposed


def in_halves(fill: Callable, out: np.ndarray, *sources: np.ndarray) -> np.ndarray:
    """fill(out, *sources) on one run of the first axis for each core."""
    threaded(fill, *(np.array_split(x, CORES) for x in (out, *sources)))
    return out


def copy_jobs(source: np.ndarray, dtype: type) -> list[Job]:
    return [
        lambda: np.array(source, dtype, order="C"),
        lambda: in_halves(np.copyto, np.empty(source.shape, dtype), source),
    ]


def random_jobs(a: np.ndarray) -> list[Job]:
    def fill(out: np.ndarray) -> None:
        np.random.Generator(np.random.SFC64(1)).random(dtype=out.dtype, out=out)
        out *= 2
        out -= 1

    return [lambda: fill(np.empty_like(a)), lambda: in_halves(fill, np.empty_like(a).ravel())]


def root_by_eigh(a: np.ndarray) -> np.ndarray:
    values, q = np.linalg.eigh(a)
    return (q * np.sqrt(values)[:, None]) @ adjoint(q)


def cholesky_by_lapack(a: np.ndarray) -> np.ndarray:
    return np.stack([scipy.linalg.cholesky(face.T, check_finite=False).T for face in a])


def complex_jobs(task: str, kind: str, *tensors: np.ndarray) -> list[Job]:
    def along(x: np.ndarray, route: str, is_back: bool, workers: int) -> np.ndarray:
        if route == "fft":
            return (scipy.fft.ifft if is_back else scipy.fft.fft)(x, axis=0, workers=workers)
        parts = np.ascontiguousarray(x).view(x.real.dtype)
        done = inverse(parts, route, len(x), workers) if is_back else forward(parts, route, workers)
        return done.view(x.dtype)

    def solve(*x: np.ndarray) -> tuple:
        return (
            (x[1] @ x[0],) if task == "product" else np.linalg.svd(x[0], full_matrices=False)[::2]
        )

    def job(route: str, workers: int, is_split: bool) -> list:
        spectra = [along(x, route, False, workers) for x in tensors]
        if is_split and len(spectra[0]) >= CORES:
            parts = threaded(solve, *(np.array_split(x, CORES) for x in spectra))
            found = tuple(np.concatenate(pieces) for pieces in zip(*parts, strict=True))
        else:
            found = solve(*spectra)
        return [along(x, route, True, workers) for x in found]

    ways = ((1, False), (CORES, False), (CORES, True))
    return [partial(job, route, *way) for route in routes(kind) for way in ways]


def toolkit_jobs(task: str, kind: str, a: np.ndarray) -> list[Job]:
    b = a.copy()

    def spectral_norm() -> float:
        return float(np.linalg.norm(forward(a, kind), 2, axis=(1, 2)).max())

    match task:
        case "random":
            return random_jobs(a)
        case "constant":
            return copy_jobs(np.broadcast_to(a.dtype.type(1), a.shape), a.dtype.type)
        case "permute":
            return copy_jobs(a.transpose(2, 0, 1), a.dtype.type)
        case "unfold":
            return copy_jobs(a.transpose(0, 2, 1), a.dtype.type)
        case "cast":
            return copy_jobs(a, np.float32 if a.dtype == np.float64 else np.float64)
        case "concatenate":
            shape = (len(a), 2 * a.shape[1], a.shape[2])
            return [
                lambda: np.concatenate((a, b), 1),
                lambda: in_halves(
                    lambda out, *x: np.concatenate(x, 1, out), np.empty(shape, a.dtype), a, b
                ),
            ]
        case "dot":
            return [lambda: np.vdot(a, b)]
        case "equal":
            halves = [np.array_split(x.ravel(), CORES) for x in (a, b)]
            return [lambda: np.array_equal(a, b), lambda: threaded(np.array_equal, *halves)]
        case "tube":
            return slice_jobs(kind, [np.multiply], a, b[:, :1, :1].copy())
        case "slices":
            return slice_jobs(kind, [lambda x: x - x.mean(axis=2, keepdims=True)], a)
        case "weighted":
            return algebra_jobs("shrink", kind, a)
        case "exp":
            return slice_jobs(kind, [scipy.linalg.expm], 4 / spectral_norm() * a)
        case "cholesky" | "sqrt":
            spectrum = forward((a + transposed(kind, a)) / spectral_norm(), kind)
            definite = inverse(spectrum + 3 * np.eye(a.shape[1], dtype=a.dtype), kind, len(a))
            solvers: list[Callable] = [np.linalg.cholesky, cholesky_by_lapack]
            return slice_jobs(kind, [root_by_eigh] if task == "sqrt" else solvers, definite)
    return algebra_jobs(task, kind, a)
