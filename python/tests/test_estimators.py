import pickle

import definitions
import joblib
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import tubal
import tubal.estimators

ESTIMATORS = [getattr(tubal, name) for name in tubal.estimators.__all__]
CLASSIFIERS = [kind for kind in ESTIMATORS if hasattr(kind, "predict")]


def outcome(estimator, X, y):
    if hasattr(estimator, "predict"):
        return estimator.fit(X, y).predict(X)
    return (getattr(estimator, "fit_transform", None) or estimator.fit_predict)(X)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", ESTIMATORS)
def test_the_checks_of_scikit_learn(kind):
    results = check_estimator(kind())
    assert sum(result["status"] == "passed" for result in results) >= 40
    assert "{shared}" not in kind.__doc__
    assert all(name in kind.__doc__ for name in kind().get_params())


@pytest.mark.parametrize("transform", ["dct", "fft"])
def test_the_thesis_against_its_definitions(transform, random):
    train, others = random.normal(size=(40, 9, 6)), random.normal(size=(25, 9, 6))
    labels = np.arange(40) % 4
    known, unknown = (definitions.projected(train, x, 3, transform) for x in (train, others))

    projection = tubal.Projection(rank=3, tube_transform=transform).fit(train)
    features = projection.transform(others)
    assert np.allclose(projection.inverse_transform(features), unknown)
    assert np.allclose(
        np.tensordot(features, projection.components_, 1) + projection.mean_, unknown
    )

    nearest = tubal.NearestClassifier(3, tube_transform=transform).fit(train, labels)
    distances = np.linalg.norm(unknown[:, None] - known, axis=(2, 3))
    assert np.array_equal(nearest.predict(others), labels[distances.argmin(axis=1)])

    residual = tubal.ResidualClassifier(2, tube_transform=transform).fit(train, labels)
    rebuilt = [definitions.projected(train[labels == c], others, 2, transform) for c in range(4)]
    assert np.allclose(residual.residuals(others), np.linalg.norm(rebuilt - others, axis=(2, 3)).T)

    two_sided = tubal.TwoSidedFeatures(4, 2, tube_transform=transform)
    assert np.allclose(two_sided.fit_transform(train), two_sided.transform(train))
    wanted = definitions.two_sided(train, others, 4, 2, transform)
    assert np.allclose(two_sided.transform(others), wanted.reshape(25, -1))


def test_a_table_gets_pca(random):
    X = random.normal(size=(50, 7)) * np.arange(1, 8)
    ours, theirs = tubal.Projection(3).fit(X), PCA(3).fit(X)
    assert np.allclose(abs(ours.transform(X)), abs(theirs.transform(X)))
    assert np.allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)
    assert np.allclose(ours.singular_values_, theirs.singular_values_)
    assert ours.inverse_transform(ours.transform(X)).shape == X.shape
    assert tubal.Projection(0.9).fit(X).n_components_ == PCA(0.9).fit(X).n_components_


def test_partial_fit_gives_the_whole_fit(labelled):
    X = labelled[0]
    wanted = tubal.Projection(rank=5).fit_transform(X)
    stream = tubal.Projection(rank=5).partial_fit(X[:1]).partial_fit(X[1:3])
    stream = pickle.loads(pickle.dumps(stream)).partial_fit(X[3:])
    assert np.allclose(stream.transform(X), wanted)
    assert np.allclose(
        tubal.Projection(rank=5).fit(X[:30]).partial_fit(X[30:]).transform(X), wanted
    )


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_every_form_of_the_same_images_gives_one_result(kind, labelled, tmp_path, monkeypatch):
    X, y = labelled
    wanted = outcome(kind(), X, y)
    np.save(tmp_path / "images.npy", X)
    mapped = np.load(tmp_path / "images.npy", mmap_mode="r")
    monkeypatch.setattr(tubal._images, "BATCH_VALUES", 3000)
    for same in (mapped, np.asfortranarray(X, np.int16), X.astype(">f8"), X[..., None], X.tolist()):
        assert np.allclose(outcome(kind(), same, y), wanted)
    assert np.allclose(outcome(kind(image_shape=(12, 10)), X.reshape(80, -1), y), wanted)
    assert kind().fit(X[:, :10].reshape(80, -1), y).image_shape_ == (10, 10)

    colour = np.stack([X, X[:, ::-1], 255 - X], axis=3)
    planes = np.ascontiguousarray(colour.transpose(0, 3, 1, 2))
    assert np.allclose(outcome(kind(), planes.transpose(0, 2, 3, 1), y), outcome(kind(), colour, y))
    with pytest.raises(ValueError, match="channels first"):
        kind().fit(planes, y)


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize(
    "classes",
    [["dog", "cät", "10", "9"], [7, -3, 2**40, 0], [4.0, 1.0, 2.0, 3.0], [b"b", b"a", b"d", b"c"]],
)
def test_labels_of_any_type(kind, classes, labelled):
    X, y = labelled[0], np.array(classes)[labelled[1]]
    model = kind().fit(X[:60], y[:60])
    assert model.classes_.tolist() == sorted(classes)
    guesses = model.predict(X[60:])
    assert guesses.dtype == y.dtype
    assert np.array_equal(guesses, y[60:])
    for scores in ("predict_proba", "decision_function"):
        if hasattr(model, scores):
            assert np.array_equal(model.classes_[getattr(model, scores)(X[60:]).argmax(1)], guesses)


def test_a_grid_may_hold_numpys_scalars(labelled):
    model = tubal.Classifier(mirror=np.True_, coefficients=np.int64(9), penalty=np.float32(0.5))
    assert model.fit(*labelled).choice_[2:4] == (True, 0.5)


def test_clustering(labelled):
    X, y = labelled
    for options in ({}, {"n_clusters": 4}, {"n_clusters": 4, "method": "two-sided"}):
        assert adjusted_rand_score(y, tubal.Clustering(**options).fit_predict(X)) == 1


def test_pipelines_searches_and_joblib(labelled, tmp_path):
    X, y = labelled
    pipeline = make_pipeline(tubal.Projection(), LogisticRegression())
    grid = {"projection__n_components": [1, 6], "projection__tube_transform": ["dct", "learned"]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(X, y)
    assert search.best_score_ == 1
    joblib.dump([search, tubal.Classifier().fit(X, y)], tmp_path / "both")
    for model in joblib.load(tmp_path / "both", mmap_mode="r"):
        assert model.score(X, y) == 1
    with pytest.raises(NotFittedError):
        clone(model).predict(X)


def test_a_fit_that_fails_changes_nothing(labelled):
    X, y = labelled
    model = tubal.NearestClassifier().fit(X, y)
    spoiled = X[:, :5].astype(float)
    spoiled[7, 2, 3] = np.nan
    with pytest.raises(ValueError, match="sample 7 holds NaN in row 2, at value 3"):
        model.fit(spoiled, y)
    assert model.score(X, y) == 1


def test_screening(labelled):
    X, y = labelled
    model = tubal.Classifier().fit(X, y)
    with pytest.raises(ValueError, match="Scale them alike, or pass screen=False"):
        model.predict(X / 255)
    assert model.set_params(screen=False).predict(X / 255).shape == y.shape
    with pytest.raises(ValueError, match=r"images of \(10, 12\)"):
        model.predict(X.swapaxes(1, 2))
    with pytest.raises(ValueError, match="rule is 'svm', but must be one of 'ridge'"):
        tubal.Classifier(rule="svm").fit(X, y)
