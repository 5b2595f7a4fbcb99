"""The classifiers that a scikit-learn user would try first. Images are grey, from 0 to 255."""

import time

import numpy as np
from skimage.feature import hog
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

PIPELINES = ("PCA, SVM", "PCA, logistic", "ridge", "HOG, SVM", "HOG, logistic")


def run_pipelines(
    train: np.ndarray, labels: np.ndarray, test: np.ndarray, names: tuple[str, ...] = PIPELINES
) -> tuple[dict[str, np.ndarray], float]:
    """The guesses of each pipeline, and the seconds that all took."""
    start = time.perf_counter()
    cell = max(2, min(train.shape[1:3]) // 4)
    inputs = {False: [x.reshape(len(x), -1) / 255 for x in (train, test)]}
    if any(name.startswith("HOG") for name in names):
        inputs[True] = [
            np.array([hog(image, 9, (cell, cell), (2, 2)) for image in x]) for x in (train, test)
        ]
    kept = min(100, len(train) - 1, train[0].size)
    models = {
        "PCA, SVM": make_pipeline(PCA(kept, random_state=0), SVC(C=10)),
        "PCA, logistic": make_pipeline(PCA(kept, random_state=0), LogisticRegression(max_iter=300)),
        "ridge": RidgeClassifierCV(),
        "HOG, SVM": SVC(C=10),
        "HOG, logistic": LogisticRegression(C=10, max_iter=300),
    }
    guesses = {}
    for name in names:
        known, unknown = inputs[name.startswith("HOG")]
        guesses[name] = models[name].fit(known, labels).predict(unknown)
    return guesses, time.perf_counter() - start
