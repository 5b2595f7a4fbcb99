"""The thesis's classifiers under the DCT, from uint8 images to labels."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.decomposition import IncrementalPCA
from sklearn.neighbors import KNeighborsClassifier

from .algebra import lapack_svd
from .common import Job, dct_matrix, forward, inverse, routes, threaded


def image_spectrum(images: np.ndarray) -> np.ndarray:
    """uint8 images to a float32 width x count x height spectrum, in one matrix product."""
    count, height, width = images.shape
    pixels = images.reshape(-1, width).astype(np.float32)
    return (dct_matrix(width, pixels.dtype) @ pixels.T).reshape(width, count, height)


def leading_vectors(spectrum: np.ndarray, rank: int) -> np.ndarray:
    return np.linalg.eigh(spectrum.transpose(0, 2, 1) @ spectrum)[1][:, :, -rank:].copy()


def stock_spectrum(images: np.ndarray) -> np.ndarray:
    return forward(images.transpose(2, 0, 1).astype(float), "dct", 1)


def stock_basis(spectrum: np.ndarray, rank: int) -> np.ndarray:
    return lapack_svd(spectrum)[2][:, :rank].transpose(0, 2, 1)


def nearest_jobs(train: np.ndarray, labels: np.ndarray, test: np.ndarray, rank: int) -> list[Job]:
    def features(spectrum: Callable, basis: Callable) -> list[np.ndarray]:
        known, unknown = spectrum(train), spectrum(test)
        mean = known.mean(axis=1, keepdims=True)
        known -= mean
        u = basis(known, rank)
        return [(x @ u).transpose(1, 0, 2).reshape(x.shape[1], -1) for x in (known, unknown - mean)]

    def stock() -> np.ndarray:
        a, b = features(stock_spectrum, stock_basis)
        return KNeighborsClassifier(1, algorithm="brute").fit(a, labels).predict(b)

    def tuned() -> np.ndarray:
        a, b = features(image_spectrum, leading_vectors)
        a = np.column_stack([a, (a * a).sum(axis=1) / -2])
        b = np.column_stack([b, np.ones(len(b), b.dtype)])
        blocks = np.array_split(b, max(1, len(b) // 250))
        return labels[np.concatenate(threaded(lambda block: (block @ a.T).argmax(axis=1), blocks))]

    return [stock, tuned]


def residual_jobs(train: np.ndarray, labels: np.ndarray, test: np.ndarray, rank: int) -> list[Job]:
    def job(spectrum: Callable, basis: Callable, each: Callable) -> Job:
        def run() -> np.ndarray:
            unknown = spectrum(test)

            def residual(label: int) -> np.ndarray:
                known = spectrum(train[labels == label])
                mean = known.mean(axis=1, keepdims=True)
                b = unknown - mean
                kept = b @ basis(known - mean, rank)
                return np.einsum("fmi,fmi->m", b, b) - np.einsum("fmi,fmi->m", kept, kept)

            return np.argmin(list(each(residual, np.unique(labels))), axis=0)

        return run

    return [job(stock_spectrum, stock_basis, map), job(image_spectrum, leading_vectors, threaded)]


def local_jobs(train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> list[Job]:
    """The plain local rule on 100 coefficients and 20 neighbours, without our refinements."""

    def job() -> np.ndarray:
        known = image_spectrum(train)
        mean = known.mean(axis=1, keepdims=True)
        known -= mean
        energy, u = np.linalg.eigh(known.transpose(0, 2, 1) @ known)
        faces, places = np.unravel_index(np.argsort(-energy, axis=None)[:100], energy.shape)
        first = places.min()
        a, b = (
            (x @ u[:, :, first:])[faces, :, places - first].T
            for x in (known, image_spectrum(test) - mean)
        )

        def residual(label: int) -> np.ndarray:
            points = a[labels == label]
            k = min(20, len(points))
            scores = (points * points).sum(axis=1) / 2 - b @ points.T
            gaps = points[np.argpartition(scores, k - 1)[:, :k]] - b[:, None]
            gram = gaps @ gaps.transpose(0, 2, 1)
            ridge = 0.3 / k * np.trace(gram, axis1=1, axis2=2)
            gram[:, range(k), range(k)] += ridge[:, None]
            return np.linalg.solve(gram, np.ones(k, gram.dtype)).sum(axis=1)

        return np.argmax(threaded(residual, np.unique(labels)), axis=0)

    return [job]


def projection_jobs(images: np.ndarray, rank: int) -> list[Job]:
    def job(spectrum: Callable, basis: Callable) -> np.ndarray:
        known = spectrum(images)
        known -= known.mean(axis=1, keepdims=True)
        return basis(known, rank)

    return [
        partial(job, stock_spectrum, stock_basis),
        partial(job, image_spectrum, leading_vectors),
    ]


def rebuild_jobs(images: np.ndarray, rank: int) -> list[Job]:
    """project() and then reconstruct(), each to a tensor in double, under a fitted basis."""
    spectrum = stock_spectrum(images)
    mean = spectrum.mean(axis=1, keepdims=True)
    u = leading_vectors(spectrum - mean, rank)
    width = images.shape[2]

    def job(route: str) -> np.ndarray:
        known = forward(images.transpose(2, 0, 1).astype(float, order="C"), route)
        known -= mean
        rebuilt = forward(inverse(known @ u, route, width), route) @ u.transpose(0, 2, 1)
        rebuilt += mean
        return inverse(rebuilt, route, width)

    return [partial(job, route) for route in routes("dct")]


def incremental_pca_jobs(images: np.ndarray, rank: int) -> list[Job]:
    """With as many coefficients as a projection of this rank has."""

    def job(dtype: type) -> IncrementalPCA:
        model = IncrementalPCA(rank * images.shape[2], copy=False)
        for first in range(0, len(images), 1000):
            model.partial_fit(
                images[first : first + 1000].reshape(-1, images[0].size).astype(dtype)
            )
        return model

    return [partial(job, float), partial(job, np.float32)]
