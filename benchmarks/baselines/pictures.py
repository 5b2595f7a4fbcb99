"""Restoration of pictures in NumPy. A picture is height x width x depth, from 0 to 1."""

import numpy as np
import scipy.fft
from skimage.restoration import inpaint_biharmonic


def shrink(a: np.ndarray, threshold: float) -> np.ndarray:
    """Under the orthonormal DCT, from Gram matrices."""
    slices = scipy.fft.dct(np.moveaxis(a, 2, 0), axis=0, norm="ortho")
    squares, u = np.linalg.eigh(slices @ slices.transpose(0, 2, 1))
    kept = np.maximum(1 - threshold / np.sqrt(np.maximum(squares, 1e-30)), 0)
    slices = (u * kept[:, None, :]) @ u.transpose(0, 2, 1) @ slices
    return np.moveaxis(scipy.fft.idct(slices, axis=0, norm="ortho"), 0, 2)


def tctv(a: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Least nuclear norms of the differences (t-CTV; Wang, Peng, Qin, Wang and Meng, 2023)."""
    axes = (0, 1) if a.shape[2] <= 3 else (0, 1, 2)
    given, x = np.where(known, a, 0), np.where(known, a, a[known].mean())
    cosines = np.ix_(*(2 - 2 * np.cos(2 * np.pi * np.arange(n) / n) for n in a.shape))
    divisor = (1 + sum(cosines[k] for k in axes) + np.zeros(a.shape)).astype(a.dtype)
    steps = {k: np.roll(x, -1, k) - x for k in axes}
    duals = {k: np.zeros_like(x) for k in axes}
    dual, mu = np.zeros_like(x), 0.01
    for done in range(500):
        pulls = {k: steps[k] - duals[k] / mu for k in axes}
        right = np.where(known, given + dual / mu, x)
        right += sum(np.roll(pull, 1, k) - pull for k, pull in pulls.items())
        before, x = x, scipy.fft.ifftn(scipy.fft.fftn(right, workers=-1) / divisor, workers=-1).real
        for k in axes:
            step = np.roll(x, -1, k) - x
            steps[k] = shrink(step + duals[k] / mu, 1 / len(axes) / mu)
            duals[k] += mu * (step - steps[k])
        residual = np.where(known, given - x, 0)
        dual += mu * residual
        mu *= 1.15
        if done > 5 and max(abs(x - before).max(), abs(residual).max()) < 1e-3:
            break
    return np.where(known, a, x)


def biharmonic(a: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Of whole pixels."""
    return inpaint_biharmonic(np.where(known, a, 0), ~known[..., 0], channel_axis=2)


def linear(a: np.ndarray, known: np.ndarray, axis: int) -> np.ndarray:
    """A line with nothing known gets the mean."""

    def fill(line: np.ndarray) -> np.ndarray:
        places = np.flatnonzero(~np.isnan(line))
        return np.interp(np.arange(len(line)), places, line[places]) if len(places) else line

    filled = np.apply_along_axis(fill, axis, np.where(known, a, np.nan))
    return np.nan_to_num(filled, nan=a[known].mean())


def pca_at_each_rank(a: np.ndarray, most: int) -> list[np.ndarray]:
    tubes = a.reshape(-1, a.shape[2])
    mean = tubes.mean(axis=0)
    u, sigma, vt = np.linalg.svd(tubes - mean, full_matrices=False)
    return [((u[:, :k] * sigma[:k]) @ vt[:k] + mean).reshape(a.shape) for k in range(1, most)]
