"""The method of io::Compressed, and PCA. Arrays are height x width x frames."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.fft

from .common import CORES, dct_matrix, threaded
from .factorizations import on_all_cores


def water_level(energies: np.ndarray, shares: float, budget: float) -> float:
    rising = np.sort(energies, axis=None)
    levels = (budget - (rising.cumsum() - rising)) / np.arange(len(rising), 0, -1)
    return float(levels[np.argmax(rising > levels)]) / shares


def largest_step(step: float, tolerance: float, error: Callable[[float], float]) -> float:
    good, bad, power, before = 0.0, np.inf, 2 / 3, None
    for _ in range(16):
        found = max(error(step), 1e-3)
        good, bad = (step, bad) if found <= 1 else (good, step)
        if 1 - tolerance <= found <= 1 or bad <= good * (1 + tolerance):
            break
        if before:
            power = np.clip(np.log(found / before[1]) / np.log(step / before[0]), 0.2, 3)
        before = step, found
        step *= np.clip(((1 - tolerance / 2) / found) ** (1 / power), 0.5, 2)
        step = step if good < step < bad else np.sqrt(good * bad)
    return good


def whole_steps(x: np.ndarray, step: float) -> np.ndarray:
    return np.trunc(x / step + np.copysign(0.4, x))


def streams(rows: np.ndarray) -> list[np.ndarray]:
    sizes = np.pad(abs(rows), ((1, 0), (4, 0)))
    near = sum(sizes[1:, i : i - 4] for i in range(4)) + 2 * sizes[:-1, 4:]
    context = np.minimum(np.frexp(near + 1)[1] - 1, 10)
    codes = np.where(rows >= 0, 2 * rows, -2 * rows - 1)
    small = np.minimum(codes, 255).astype(np.uint8)
    return [*(small[context == i] for i in range(11)), codes[codes > 254].astype("u2").view("u1")]


def deflated_size(values: np.ndarray, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> int:
    packer = zlib.compressobj(6, zlib.DEFLATED, -15, 9, strategy)
    return len(packer.compress(values.tobytes()) + packer.flush())


@dataclass
class Triplets:
    a: np.ndarray
    axis: int
    is_learned: bool
    budget: float

    def __post_init__(self) -> None:
        x = np.ascontiguousarray(np.moveaxis(self.a, self.axis, 0))
        self.is_wide = x.shape[1] < x.shape[2]
        depth, self.long, short = len(x), max(x.shape[1:]), min(x.shape[1:])
        flat = x.reshape(depth, -1)
        if self.is_learned:
            energies, vectors = np.linalg.eigh(flat @ flat.T)
            basis = vectors.T
        else:
            basis = dct_matrix(depth, flat.dtype)
            flat = basis @ flat
            energies = np.einsum("ij,ij->i", flat, flat)
        useful = energies > water_level(energies, short, self.budget)
        self.basis, self.norms = basis[useful], np.sqrt(energies[useful])
        slices = (self.basis @ flat if self.is_learned else flat[useful]).reshape(-1, *x.shape[1:])
        slices = slices.swapaxes(1, 2) if self.is_wide else slices
        squares, w = on_all_cores(lambda s: tuple(np.linalg.eigh(s.swapaxes(1, 2) @ s)), slices)
        self.level = water_level(squares, 1, self.budget - energies[~useful].sum())
        kept = squares[:, ::-1] > self.level
        w = w[:, :, ::-1][:, :, : kept.sum(axis=1).max()]
        self.energies, self.planes = squares[:, ::-1][kept], np.nonzero(kept)[0]
        kept = kept[:, : w.shape[2]]
        parts = (slices @ w).swapaxes(1, 2)[kept], w.swapaxes(1, 2)[kept]
        parts = parts[0], parts[1] * np.sqrt(self.energies)[:, None]
        self.vectors = np.hstack([scipy.fft.dct(p, norm="ortho", workers=CORES) for p in parts])

    def rounded(self, step: float) -> tuple[np.ndarray, np.ndarray, float]:
        whole = whole_steps(self.vectors, step)
        gap = whole * step - self.vectors
        gains = self.energies - np.einsum("ij,ij->i", gap, gap)
        bits = 2 * np.frexp(whole)[1].sum(axis=1) + 0.3 * whole.shape[1]
        kept = gains > 0.15 * step**2 * bits
        return whole[kept], self.planes[kept], gains[kept].sum()

    def tubes(self, step: float, planes: np.ndarray) -> np.ndarray:
        rows = self.basis[planes] * self.norms[planes, None]
        return whole_steps(scipy.fft.dct(rows, norm="ortho"), step)

    def streams(self, step: float) -> list[np.ndarray]:
        whole, planes, _ = self.rounded(step)
        tubes = streams(self.tubes(step, np.unique(planes))) if self.is_learned else []
        return [*streams(whole), *([np.concatenate(tubes)] if tubes else [])]

    def rebuilt(self, step: float) -> np.ndarray:
        whole, planes, _ = self.rounded(step)
        u, v = (scipy.fft.idct(p, norm="ortho") for p in np.split(whole, [self.long], axis=1))
        u *= (step / np.sqrt(np.linalg.norm(u, axis=1) * np.linalg.norm(v, axis=1)))[:, None]
        u, v = (v, u) if self.is_wide else (u, v)
        used = np.unique(planes)
        slices = np.stack([u[planes == p].T @ v[planes == p] for p in used])
        basis = self.basis[used]
        if self.is_learned:
            basis = scipy.fft.idct(self.tubes(step, used), norm="ortho")
            basis /= np.linalg.norm(basis, axis=1, keepdims=True)
        return np.moveaxis(np.tensordot(basis.T, slices, 1), 0, self.axis)


def compressed_size(values: np.ndarray, error: float) -> int:
    """For whole numbers. It leaves out the comparison with a lossless copy."""
    a = values.astype(float)
    total = np.vdot(a, a)
    budget = error**2 * total

    def promise(triplets: Triplets) -> tuple[float, float, Triplets]:
        usual = np.sqrt(12 * triplets.level / triplets.vectors.shape[1])
        step = largest_step(
            usual, 0.005, lambda q: ((total - triplets.rounded(q)[2]) / budget) ** 0.5
        )
        counts = [n[n > 0] for n in map(np.bincount, triplets.streams(step)) if len(n)]
        return sum(float(n @ np.log2(n.sum() / n)) for n in counts), step, triplets

    choices = (Triplets(a, axis, learns, budget) for axis in range(3) for learns in (False, True))
    _, step, best = min(map(promise, choices), key=lambda found: found[0])
    lowest, highest = a.min(), a.max()

    def true_error(tried: float) -> float:
        return float(
            np.linalg.norm(best.rebuilt(tried).clip(lowest, highest).round() - a) / budget**0.5
        )

    def size(stream: np.ndarray) -> int:
        return min(deflated_size(stream, way) for way in (zlib.Z_RLE, zlib.Z_HUFFMAN_ONLY))

    return sum(threaded(size, best.streams(largest_step(step, 0.004, true_error))))


def pca_size(values: np.ndarray, error: float) -> int:
    """Of the frames or bands, with its scores rounded and deflated, at the best rank."""
    x = values.reshape(-1, values.shape[2]).astype(float)
    mean = x.mean(axis=0)
    u, s, vh = np.linalg.svd(x - mean, full_matrices=False)
    room = error**2 * np.vdot(x, x) - (s @ s - np.cumsum(s**2))
    sizes = []
    for rank in np.flatnonzero(room > 0)[:12] + 1:
        scores = (u[:, :rank] * s[:rank]).T

        def spent(step: float, scores: np.ndarray = scores) -> float:
            return float(
                np.linalg.norm(np.round(scores / step) * step - scores)
                / room[len(scores) - 1] ** 0.5
            )

        step = largest_step(np.sqrt(12 * room[rank - 1] / scores.size), 0.004, spent)
        planes = np.round(scores / step).astype("i2").ravel().view("u1").reshape(-1, 2).T
        sizes.append(deflated_size(planes) + 2 * (vh[:rank].size + mean.size))
    return min(sizes)
