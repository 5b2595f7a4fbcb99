"""examples/deblur.cpp, line for line. A tensor is a stack of its frontal slices."""

from collections.abc import Callable

import numpy as np
import scipy.fft

from .common import CORES, dct_matrix

RADIUS = 3


def mirrored(i: np.ndarray, n: int) -> np.ndarray:
    return np.where(i < 0, -1 - i, np.minimum(i, 2 * n - 1 - i))


def blur(n: int, beyond: Callable) -> np.ndarray:
    a, i = np.zeros((n, n, n)), np.arange(n)
    for dx in range(-RADIUS, RADIUS + 1):
        for k in np.flatnonzero(beyond(i + dx, n) == 0):
            for dy in range(-RADIUS, RADIUS + 1):
                if dx * dx + dy * dy <= RADIUS * RADIUS:
                    a[k, i, mirrored(i + dy, n)] += 1 / 29
    return a


def along_tubes(m: np.ndarray, a: np.ndarray) -> np.ndarray:
    return (m @ a.reshape(len(a), -1)).reshape(a.shape)


def cosine(n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """M, its inverse, and the weights of the slices."""
    c = dct_matrix(n, np.dtype(float))
    return c / c[:, :1], c.T * c[:, 0], c[:, 0] ** 2


def tikhonov(a: np.ndarray, b: np.ndarray, weights: np.ndarray, iterations: int) -> np.ndarray:
    def dot(x: np.ndarray, y: np.ndarray) -> float:
        return np.vdot(x, weights[:, None, None] * y).real

    adjoint = a.conj().swapaxes(1, 2)
    r = adjoint @ b
    x, p = np.zeros_like(r), r.copy()
    for _ in range(iterations):
        q = adjoint @ (a @ p) + 1e-3 * p
        before = dot(r, r)
        alpha = before / dot(p, q)
        x += alpha * p
        r -= alpha * q
        p = r + dot(r, r) / before * p
    return x


def deblur(n: int = 128, iterations: int = 40) -> list[float]:
    """The relative errors under a mirror boundary and a periodic one."""
    x, y, colour = np.ogrid[: n + 16, : n + 16, :3]
    scene = (x + 40 * ((x // 13 + y // 11 + colour) % 3)) / n
    m, back, _ = cosine(n + 16)
    blurred = along_tubes(back, along_tubes(m, blur(n + 16, mirrored)) @ along_tubes(m, scene))
    truth = scene[8:-8, 8:-8]
    seen = blurred[8:-8, 8:-8] + np.random.default_rng(1).uniform(-1, 1, truth.shape) / 300

    m, back, weights = cosine(n)
    a, b = along_tubes(m, blur(n, mirrored)), along_tubes(m, seen)
    mirror = along_tubes(back, tikhonov(a, b, weights, iterations))
    a, b = (scipy.fft.rfft(t, axis=0, workers=CORES) for t in (blur(n, np.mod), seen))
    weights = np.where(np.arange(len(a)) % (n // 2) == 0, 1, 2) / n
    periodic = scipy.fft.irfft(tikhonov(a, b, weights, iterations), n, axis=0)
    return [float(np.linalg.norm(t - truth) / np.linalg.norm(truth)) for t in (mirror, periodic)]
