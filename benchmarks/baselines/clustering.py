"""Features and clustering, from uint8 images. Like the classifiers, the expert works in float32."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.linalg
import scipy.optimize
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.decomposition import NMF, PCA, TruncatedSVD
from sklearn.metrics import confusion_matrix, normalized_mutual_info_score

from .algebra import gram_svd, lapack_svd
from .classifiers import image_spectrum
from .common import Job, forward, inverse, threaded


def gram_vectors(face: np.ndarray, rank: int) -> np.ndarray:
    n = face.shape[1]
    gram = face.conj().T @ face
    return scipy.linalg.eigh(gram, subset_by_index=(n - rank, n - 1), check_finite=False)[1]


def svd_vectors(face: np.ndarray, rank: int) -> np.ndarray:
    return lapack_svd(face)[2][:rank].conj().T


def one_side(spectrum: np.ndarray, rank: int, weighted: bool, vectors: Callable) -> np.ndarray:
    """From a width x count x height spectrum, which it centres, to that of (S) V^T."""

    def project(face: np.ndarray) -> np.ndarray:
        face -= face.mean(axis=0)
        along = face @ vectors(face, rank)
        return along if weighted else along / np.linalg.norm(along, axis=0)

    return np.stack(threaded(project, spectrum))


def feature_jobs(kind: str, images: np.ndarray, rank: int, second_rank: int | None) -> list[Job]:
    def spectrum(dtype: type, route: str) -> np.ndarray:
        if route == "matrix":
            return image_spectrum(images)
        return forward(images.transpose(2, 0, 1).astype(dtype, order="C"), route)

    def job(dtype: type, route: str, vectors: Callable) -> np.ndarray:
        first = inverse(
            one_side(spectrum(dtype, route), rank, bool(second_rank), vectors),
            route,
            images.shape[2],
        )
        if not second_rank:
            return first
        swapped = forward(np.ascontiguousarray(first.transpose(2, 1, 0)), route)
        return inverse(one_side(swapped, second_rank, False, vectors), route, rank)

    expert = "matrix" if kind == "dct" else kind
    return [partial(job, float, kind, svd_vectors), partial(job, np.float32, expert, gram_vectors)]


def kmeans_jobs(images: np.ndarray, rank: int, clusters: int) -> list[Job]:
    """Ten restarts on the one-sided features, in double; the transform only rotates them."""
    spectrum = one_side(image_spectrum(images).astype(float), rank, False, gram_vectors)
    width = images.shape[2]
    weights = np.cos(np.pi * np.arange(width) / (2 * width)) * np.where(np.arange(width), 2**0.5, 1)
    points = (spectrum * weights[:, None, None]).transpose(1, 0, 2).reshape(len(images), -1)
    return [
        partial(KMeans(clusters, n_init=10, random_state=0, algorithm=algorithm).fit, points)
        for algorithm in ("lloyd", "elkan")
    ]


def spectral_on_pca(images: np.ndarray, clusters: int, dtype: type = np.float32) -> np.ndarray:
    pca = PCA(min(128, len(images), images[0].size), copy=False, random_state=0)
    points = pca.fit_transform(images.reshape(len(images), -1).astype(dtype))
    model = SpectralClustering(clusters, affinity="nearest_neighbors", random_state=0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Graph is not fully connected")
        return model.fit_predict(points)


def spectral_jobs(images: np.ndarray, clusters: int) -> list[Job]:
    return [partial(spectral_on_pca, images, clusters, dtype) for dtype in (float, np.float32)]


def flat_jobs(task: str, images: np.ndarray, rank: int) -> list[Job]:
    """The thesis's baselines, on flattened images. NMF takes 50 iterations."""

    def nmf(dtype: type) -> np.ndarray:
        model = NMF(rank, init="random", max_iter=50, tol=0, random_state=0)
        return model.fit_transform(images.reshape(len(images), -1).astype(dtype))

    def hosvd(dtype: type) -> np.ndarray:
        x: np.ndarray = images.reshape(len(images), -1).astype(dtype)
        if dtype is float:
            return TruncatedSVD(rank, algorithm="arpack").fit_transform(x)
        return gram_svd(x, rank)[0]

    return [partial(nmf if task == "nmf" else hosvd, dtype) for dtype in (float, np.float32)]


def metric_jobs(truth: np.ndarray) -> list[Job]:
    guesses = np.roll(truth, -1)

    def job() -> tuple:
        counts = confusion_matrix(truth, guesses)
        matched = counts[scipy.optimize.linear_sum_assignment(-counts)].sum()
        recalls = counts.diagonal() / counts.sum(axis=1)
        return recalls.mean(), normalized_mutual_info_score(truth, guesses), matched

    return [job]
