"""The classifiers."""

from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, column_or_1d

from .. import _tubal
from .._arrays import Array, Transform
from .._images import Images
from .._progress import Progress, with_options, with_progress
from ._base import SavedEstimator


class Choice(NamedTuple):
    """The settings of a fitted Classifier."""

    representation: str
    rule: str
    mirror: bool
    penalty: float
    bandwidth: float


def numbered(classes: Array) -> tuple[Array, dict[int, str]]:
    """The library's labels are 32-bit integers. Other classes are counted, and saved as names."""
    if classes.dtype == object and all(isinstance(c, Integral) for c in classes):
        classes = np.array(classes.tolist())
    if classes.dtype.kind in "biuf" and -(2**31) <= int(classes[0]) <= int(classes[-1]) < 2**31:
        return classes.astype(np.int32), {}
    texts = (
        c if isinstance(c, bytes) else str(c).encode(errors="backslashreplace") for c in classes
    )
    names = [text.decode(errors="backslashreplace") for text in texts]
    return np.arange(len(classes), dtype=np.int32), dict(enumerate(names))


class ImageClassifier(ClassifierMixin, SavedEstimator):
    _parts_channels = False

    def _fit_call(self, images: Images) -> tuple[Callable[..., _tubal.Model], dict[str, Any]]:
        """The extension's function, and its options."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from labelled images.

        Parameters
        ----------
        X : array of shape (count, height, width), (count, height, width, 3) or (count, pixels)
            Of any real dtype and memory order. It is read in place.
        y : array of shape (count,)
            Labels of any type.

        Returns
        -------
        self
        """
        images = self._training_images(X)
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        labels = check_array(y, dtype=None, ensure_2d=False, input_name="y", estimator=self)
        labels = column_or_1d(labels, warn=True)
        check_consistent_length(images.samples, labels)
        if labels.dtype.kind == "f":  # which may be a target for regression
            check_classification_targets(labels)
        classes, places = np.unique(labels, return_inverse=True)
        numbers, names = numbered(classes)
        function, options = self._fit_call(images)
        transform = self._transform_for(images, by_channel=not self._parts_channels)
        model = with_options(
            function, images, numbers[places], names, transform, progress=self.progress, **options
        )
        self._note_fit(X, images)
        self._take(model, model.facts())
        self.classes_, self._order = classes, np.arange(len(classes))
        return self

    def _take(self, model: _tubal.Model, facts: dict[str, Any]) -> None:
        super()._take(model, facts)
        self._numbers = facts["classes"]
        names = [facts["names"].get(number, str(number)) for number in self._numbers.tolist()]
        classes = np.array(names) if facts["names"] else self._numbers.astype(np.int64)
        self._order = np.argsort(classes, kind="stable")  # scikit-learn's classes are sorted
        self.classes_ = classes[self._order]

    def predict(self, X: ArrayLike) -> Array:
        """Label images.

        Parameters
        ----------
        X : array
            Images of the size of those in the fit, flat or not.

        Returns
        -------
        array of shape (count,)
        """
        images = self._further_images(X)
        numbers = with_progress(self.progress, partial(self._model.predict, images))
        return self.classes_[np.argsort(self._order)[np.searchsorted(self._numbers, numbers)]]

    def _scores(self, method: Callable[..., Array], X: object) -> Array:
        images = self._further_images(X)
        return with_progress(self.progress, partial(method, self._model, images))[:, self._order]


class Classifier(ImageClassifier):
    """A classifier that chooses for itself how to represent an image, and by what rule to score it.

    No parameter is needed. Each of the first five pins what it would otherwise choose. Copies of an
    image count once, and every class is taken to be as likely as any other.

    Parameters
    ----------
    representation : str, optional
        "pixels", "standardised", "contrast", "edges", "edges-tones" or "combined".
    rule : {"ridge", "kernel-ridge", "local"}, optional
    mirror : bool, optional
        Whether it also learns from each image with left and right swapped.
    penalty : float, optional
        What is added to the diagonal of the kernel matrix.
    bandwidth : float, optional
        The b of the kernel ``1 + (1 + distance**2 / b)**-2``.
    coefficients : int, optional
        The most tubal coefficients of each feature.
    {shared}

    Attributes
    ----------
    classes_ : array
    image_shape_ : tuple
    choice_ : named tuple
        The first five parameters, as it chose them.
    estimated_accuracy_ : float or None
        The share of training images that it labels rightly when they are left out.
    """

    _parts_channels = True

    def __init__(
        self,
        *,
        representation: str | None = None,
        rule: str | None = None,
        mirror: bool | None = None,
        penalty: float | None = None,
        bandwidth: float | None = None,
        coefficients: int | None = None,
        tube_transform: Transform = "dct",
        image_shape: tuple[int, ...] | None = None,
        screen: bool = True,
        progress: Progress = False,
    ) -> None:
        self.representation = representation
        self.rule = rule
        self.mirror = mirror
        self.penalty = penalty
        self.bandwidth = bandwidth
        self.coefficients = coefficients
        self.tube_transform = tube_transform
        self.image_shape = image_shape
        self.screen = screen
        self.progress = progress

    def _fit_call(self, images: Images) -> tuple[Callable[..., _tubal.Model], dict[str, Any]]:
        options = {name: getattr(self, name) for name in (*Choice._fields, "coefficients")}
        return _tubal.fit_classifier, options | {"channels": images.channels}

    def _take(self, model: _tubal.Model, facts: dict[str, Any]) -> None:
        super()._take(model, facts)
        self.choice_ = Choice(*facts["choice"])
        self.estimated_accuracy_ = facts["estimated_accuracy"]

    def predict_proba(self, X: ArrayLike) -> Array:
        """Give the probability of each class.

        Parameters
        ----------
        X : array
            As for `predict`.

        Returns
        -------
        array of shape (count, len(classes_))
        """
        return self._scores(_tubal.Model.probabilities, X)


class NearestClassifier(ImageClassifier):
    """The thesis's Approach I: the label of the training image whose projection is nearest.

    Parameters
    ----------
    rank : int, optional
        The basis vectors in every slice. By default 7, or what smaller data allows.
    energy : float, optional
        Or the fewest vectors, of any slices, that explain this share of the variance.
    coefficients : int, optional
        Or so many coefficients of most energy.
    {shared}

    Attributes
    ----------
    classes_ : array
    image_shape_ : tuple
    """

    def __init__(
        self,
        rank: int | None = None,
        *,
        energy: float | None = None,
        coefficients: int | None = None,
        tube_transform: Transform = "dct",
        image_shape: tuple[int, ...] | None = None,
        screen: bool = True,
        progress: Progress = False,
    ) -> None:
        self.rank = rank
        self.energy = energy
        self.coefficients = coefficients
        self.tube_transform = tube_transform
        self.image_shape = image_shape
        self.screen = screen
        self.progress = progress

    def _fit_call(self, images: Images) -> tuple[Callable[..., _tubal.Model], dict[str, Any]]:
        options = {"rank": self.rank, "energy": self.energy, "coefficients": self.coefficients}
        if all(value is None for value in options.values()):
            options["rank"] = min(7, *images.shape[:2])
        return _tubal.fit_nearest, options

    @classmethod
    def _parameters_in(cls, facts: dict[str, Any]) -> dict[str, Any]:
        return {"rank": facts["rank"]}


class ByResiduals(ImageClassifier):
    def residuals(self, X: ArrayLike) -> Array:
        """Measure how far each class is from rebuilding each image. The least wins.

        Parameters
        ----------
        X : array
            As for `predict`.

        Returns
        -------
        array of shape (count, len(classes_))
        """
        return self._scores(_tubal.Model.residuals, X)

    def decision_function(self, X: ArrayLike) -> Array:
        """Give scores of which the greatest wins: the negated `residuals`.

        Parameters
        ----------
        X : array
            As for `predict`.

        Returns
        -------
        array of shape (count, len(classes_))
            For two classes it has the shape (count,), and is positive for the second.
        """
        residuals = self.residuals(X)
        return residuals[:, 0] - residuals[:, 1] if len(self.classes_) == 2 else -residuals


class ResidualClassifier(ByResiduals):
    """The thesis's Approach II: the label of the class whose own basis rebuilds an image best.

    Parameters
    ----------
    rank : int, optional
        The most basis vectors in each slice of each class. By default 3, or the highest at which
        no class rebuilds the others too.
    {shared}

    Attributes
    ----------
    classes_ : array
    image_shape_ : tuple
    rank_ : int
    """

    def __init__(
        self,
        rank: int | None = None,
        *,
        tube_transform: Transform = "dct",
        image_shape: tuple[int, ...] | None = None,
        screen: bool = True,
        progress: Progress = False,
    ) -> None:
        self.rank = rank
        self.tube_transform = tube_transform
        self.image_shape = image_shape
        self.screen = screen
        self.progress = progress

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # a line through each class suits images, not blobs
        return tags

    def _fit_call(self, images: Images) -> tuple[Callable[..., _tubal.Model], dict[str, Any]]:
        return _tubal.fit_residual, {"rank": self.rank}

    def _take(self, model: _tubal.Model, facts: dict[str, Any]) -> None:
        super()._take(model, facts)
        self.rank_ = facts["rank"]

    @classmethod
    def _parameters_in(cls, facts: dict[str, Any]) -> dict[str, Any]:
        return {"rank": facts["rank"]}


class LocalClassifier(ByResiduals):
    """The label of the class whose nearest images rebuild an image best, allowing for motion.

    Parameters
    ----------
    coefficients : int, optional
        The tubal coefficients of each image. By default 100, or what smaller data allows.
    neighbours : int, default 20
        The images of each class that rebuild a query.
    {shared}

    Attributes
    ----------
    classes_ : array
    image_shape_ : tuple
    """

    def __init__(
        self,
        *,
        coefficients: int | None = None,
        neighbours: int = 20,
        tube_transform: Transform = "dct",
        image_shape: tuple[int, ...] | None = None,
        screen: bool = True,
        progress: Progress = False,
    ) -> None:
        self.coefficients = coefficients
        self.neighbours = neighbours
        self.tube_transform = tube_transform
        self.image_shape = image_shape
        self.screen = screen
        self.progress = progress

    def _fit_call(self, images: Images) -> tuple[Callable[..., _tubal.Model], dict[str, Any]]:
        return _tubal.fit_local, {"coefficients": self.coefficients, "neighbours": self.neighbours}
