"""One file for Python, C++ and the command."""

import csv
from pathlib import Path

import numpy as np
import pytest

import tubal

NAMES = np.array(["shirt", "10", "bäg", "9"])
METHODS = {
    "auto": tubal.Classifier,
    "nearest": tubal.NearestClassifier,
    "residual": tubal.ResidualClassifier,
    "local": tubal.LocalClassifier,
}


@pytest.fixture(params=["grey", "colour"])
def data(request, labelled, tmp_path):
    X, y = labelled
    X = X if request.param == "grey" else np.stack([X, X[:, ::-1], 255 - X], axis=3)
    np.savez(tmp_path / "data.npz", images=X, labels=NAMES[y])
    return X, NAMES[y], [] if request.param == "grey" else ["--colour"]


@pytest.mark.parametrize("method", METHODS)
def test_classifiers_go_both_ways(method, data, command, tmp_path):
    X, y, flags = data
    ours = METHODS[method]().fit(X, y)
    ours.save(tmp_path / "python.npz")
    rows = csv.DictReader(command("predict", "python.npz", "data.npz").splitlines())
    assert [row["label"] for row in rows] == y.tolist()

    command("fit", "data.npz", "--method", method, *flags, "-o", "command.npz")
    theirs = tubal.load(tmp_path / "command.npz")
    assert type(theirs) is METHODS[method]
    assert np.array_equal(theirs.classes_, ours.classes_)
    assert np.array_equal(theirs.predict(X), y)
    for scores in ("predict_proba", "residuals"):
        if hasattr(ours, scores):
            assert np.allclose(getattr(theirs, scores)(X), getattr(ours, scores)(X), atol=1e-3)


@pytest.mark.parametrize("kind", [tubal.Projection, tubal.TwoSidedFeatures])
def test_features_are_the_commands(kind, data, command, tmp_path):
    X = data[0]
    model = kind(rank=3, tube_transform="fft").fit(X)
    model.save(tmp_path / "model.npz")
    command("features", "model.npz", "data.npz", "-o", "features.npy")
    assert np.array_equal(np.load(tmp_path / "features.npy"), model.transform(X))
    assert "rank: 3" in command("info", "model.npz")
    loaded = tubal.load(tmp_path / "model.npz")
    assert (loaded.rank, loaded.tube_transform) == (3, "fft")
    assert np.array_equal(loaded.transform(X), model.transform(X))


def test_labels_keep_their_type(labelled, command, tmp_path):
    X, y = labelled
    for labels in (y.astype(str), y - 2, (y + 1).astype(object)):
        tubal.NearestClassifier().fit(X, labels).save(tmp_path / "model.npz")
        assert tubal.load(tmp_path / "model.npz").predict(X).tolist() == labels.tolist()
    np.savez(tmp_path / "data.npz", images=X, labels=y + 5)
    command("fit", "data.npz", "-o", "model.npz")
    assert tubal.load(tmp_path / "model.npz").classes_.tolist() == [5, 6, 7, 8]


def test_decompositions_go_both_ways(random, command, tmp_path):
    a = random.random((12, 10, 6))
    f = tubal.svd(a, rank=3)
    f.save(tmp_path / "svd.npz")
    command("expand", "svd.npz", "-o", "expanded.npy")
    assert np.allclose(np.load(tmp_path / "expanded.npy"), f.reconstruct())

    np.save(tmp_path / "video.npy", a)
    command("compress", "video.npy", "-o", "small.npz")
    command("expand", "small.npz", "-o", "expanded.npy")
    assert np.array_equal(tubal.load(tmp_path / "small.npz"), np.load(tmp_path / "expanded.npy"))


def test_the_files_of_every_version_open():
    files = Path(__file__).parents[2].glob("tests/io/models-v*/*.npz")
    files = [path for path in files if path.stem != "results"]
    assert len(files) >= 7
    for path in files:
        with np.load(path) as arrays:
            loaded = tubal.load(path)
            if "classes" in arrays:
                assert len(loaded.classes_) == len(arrays["classes"])
            if "image_size" in arrays and hasattr(loaded, "n_features_in_"):
                assert loaded.n_features_in_ == arrays["image_size"].prod()


def test_errors_are_os_errors(labelled, tmp_path):
    with pytest.raises(FileNotFoundError):
        tubal.load(tmp_path / "none.npz")
    np.savez(tmp_path / "other.npz", a=1)
    with pytest.raises(OSError, match=r"other\.npz: is not a model"):
        tubal.load(tmp_path / "other.npz")
    model = tubal.Projection().fit(labelled[0])
    with pytest.raises(OSError, match="cannot be written"):
        model.save(tmp_path / "none" / "model.npz")
    model.save(tmp_path / "model.npz")
    with pytest.raises(ValueError, match="came from a model's file"):
        tubal.load(tmp_path / "model.npz").partial_fit(labelled[0])
