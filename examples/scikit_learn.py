"""What scikit-learn scores on a set, and what the library's own rules score on plain PCA."""

import argparse
import sys
from pathlib import Path

import numpy as np
import scipy.linalg
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from baselines.clustering import spectral_on_pca
from datasets import read_idx


def flat(images: np.ndarray) -> np.ndarray:
    return images.reshape(len(images), -1).astype(np.float32)


def toned(images: np.ndarray, train: np.ndarray) -> np.ndarray:
    low, high = float(train.min()), float(train.max())
    level = (train.mean() - low) / (high - low)
    dark, bright = (low, high) if level <= 0.5 else (high, low)
    t = (images.astype(np.float32) - dark) / (bright - dark)
    return t + float(min(1, abs(level - 0.5) / 0.2)) * (np.sign(t) * np.sqrt(abs(t)) - t)


def tangents(images: np.ndarray) -> list[np.ndarray]:
    padded = np.pad(images, ((0, 0), (1, 1), (1, 1)), "edge")
    across = padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2]
    down = padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1]
    y, x = (np.linspace(-1, 1, size) for size in images.shape[1:])
    return [gradient * weight for gradient in (across, down) for weight in (1, x, y[:, None])]


def local_on_pca(train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> np.ndarray:
    """LocalClassifier, less its correction for the sizes of the classes."""
    train, test = toned(train, train), toned(test, train)
    pca = PCA(100, random_state=0).fit(flat(train))
    axes = pca.components_.T * pca.singular_values_**-0.3
    known, queries = flat(train) @ axes, flat(test) @ axes
    moves = np.stack([normalize(flat(tangent) @ axes) for tangent in tangents(test)], axis=1)

    def residual(members: np.ndarray) -> np.ndarray:
        nearest = NearestNeighbors(n_neighbors=20).fit(members).kneighbors(queries)[1]
        gaps = members[nearest] - queries[:, None]
        ridge = np.full((len(gaps), 26), 0.2)
        ridge[:, 6:] = 0.3 * (gaps**2).sum(axis=2).mean(axis=1, keepdims=True)
        x = np.concatenate([moves, gaps], axis=1)
        inverse = np.linalg.inv(x @ x.transpose(0, 2, 1) + ridge[:, None] * np.eye(26))
        return 1 / inverse[:, 6:, 6:].sum(axis=(1, 2))

    classes = np.unique(labels)
    return classes[np.argmin([residual(known[labels == label]) for label in classes], axis=0)]


def graph_on_pca(images: np.ndarray, clusters: int) -> np.ndarray:
    """The graph of tubal::cluster on pixels, with a dense eigensolver."""
    count = len(images)
    pca = PCA(min(128, count - 1, images[0].size), random_state=0)
    points = pca.fit_transform(flat(toned(images, images))) * pca.singular_values_**-0.75
    search = NearestNeighbors(n_neighbors=int(np.clip(count // clusters - 1, 2, 10)))
    distances, nearest = search.fit(normalize(points)).kneighbors()
    d = distances**2 + 1e-12
    weights = np.exp(3 * (d[:, :1] - d) / ((d - d[:, :1]).mean(axis=1, keepdims=True) + 1e-12))
    graph = np.zeros((count, count))
    np.put_along_axis(graph, nearest, weights * np.clip(d[nearest, -1] / d, 0.01, 1) ** 5, axis=1)
    graph += graph.T
    scale = graph.sum(axis=0) ** -0.5
    leading = (count - clusters, count - 1)
    vectors = scipy.linalg.eigh(scale[:, None] * graph * scale, subset_by_index=leading)[1]
    return KMeans(clusters, n_init=10, random_state=0).fit_predict(normalize(vectors))


def report_clustering(images: np.ndarray, truth: np.ndarray) -> None:
    methods = {"spectral clustering on PCA": spectral_on_pca, "our graph on PCA": graph_on_pca}
    for name, method in methods.items():
        score = normalized_mutual_info_score(truth, method(images, len(np.unique(truth))))
        print(f"{name:30}NMI {score:.3f}", flush=True)


def report_mnist(folder: Path) -> None:
    train, labels, test, truth = (
        read_idx(folder / f"{split}-{part}-ubyte")
        for split in ("train", "t10k")
        for part in ("images-idx3", "labels-idx1")
    )
    report_clustering(test[:2000], truth[:2000])
    print(f"{'our local rule on PCA':30}{np.mean(local_on_pca(train, labels, test) == truth):.2%}")
    svm = make_pipeline(PCA(100, random_state=0), SVC(C=10)).fit(flat(train), labels)
    print(f"{'PCA with an RBF SVM':30}{svm.score(flat(test), truth):.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="examples/run scikit-learn", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds images.npy and labels.npy, or MNIST")
    folder = parser.parse_args().folder
    try:
        if (folder / "images.npy").exists():
            report_clustering(np.load(folder / "images.npy"), np.load(folder / "labels.npy"))
        else:
            report_mnist(folder)
    except OSError as error:
        sys.exit(f"scikit-learn: {error}")


if __name__ == "__main__":
    main()
