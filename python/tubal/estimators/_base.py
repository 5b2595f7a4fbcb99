"""What the estimators share: reading X, their transform, and their files."""

import math
import os
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from .. import _tubal
from .._arrays import DEFAULT, Array, Transform, as_tensor, as_transform, mask_of, name_or_matrix
from .._images import Images, checked_shape, guessed_shape
from .._progress import Progress

SHARED_PARAMETERS = """tube_transform : {"dct", "fft", "ortho-dct", "learned"} or array
        The transform of each row of an image, by default "dct". A matrix must have orthogonal rows.
    image_shape : tuple, optional
        (height, width) or (height, width, 3), if X has a flat row for each image. By default such
        a row is a square image if its length is 64, 81, 100 and so on, and else one column.
    screen : bool, default True
        Refuse a value far outside the rest, and images on another scale than those of the fit.
    progress : bool or callable, default False
        True shows a bar. A function is called with (stage, done, total)."""


class ImageEstimator(BaseEstimator):
    """X is count x height x width, count x height x width x 3, or a flat row for each image."""

    tube_transform: Transform
    image_shape: tuple[int, ...] | None
    screen: bool
    progress: Progress

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        if cls.__doc__:
            cls.__doc__ = cls.__doc__.replace("{shared}", indented_like(cls.__doc__))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def _samples(self, X: object) -> Array:
        """Checks X without reading it: the library finds NaN on its own pass."""
        if mask_of(X) is not None:
            X = as_tensor(X)
        samples = check_array(
            X, allow_nd=True, ensure_all_finite=False, estimator=self, input_name="X"
        )
        if samples.dtype.kind not in "biuf":
            raise ValueError(f"X has the dtype {samples.dtype}, but must hold real numbers")
        return np.asarray(samples)

    def _count_features(self, X: object, samples: Array, reset: bool) -> None:
        flat = X if samples.ndim == 2 else np.empty((0, math.prod(samples.shape[1:])))
        validate_data(self, flat, reset=reset, skip_check_array=True)

    def _training_images(self, X: object) -> Images:
        samples = self._samples(X)
        given = None if self.image_shape is None else checked_shape(self.image_shape)
        if samples.ndim > 2:
            shape = checked_shape(samples.shape[1:])
        else:
            shape = given or guessed_shape(samples.shape[1])
        if shape != (given or shape) or math.prod(shape) != math.prod(samples.shape[1:]):
            raise ValueError(f"X has the shape {samples.shape}, but image_shape is {given}")
        return Images(samples, shape, self.screen)

    def _note_fit(self, X: object, images: Images) -> None:
        """Called once a fit has succeeded, so that one that fails changes nothing."""
        self._count_features(X, images.samples, reset=True)
        self._note_size(images.shape[1:], images.channels)

    def _note_size(self, size: tuple[int, int], channels: int) -> None:
        height, width = size
        self.image_shape_ = (height, width) if channels == 1 else (height, width // 3, 3)
        self.n_features_in_ = height * width

    def _further_images(self, X: object) -> Images:
        check_is_fitted(self)
        samples = self._samples(X)
        if samples.ndim > 2 and checked_shape(samples.shape[1:]) != self.image_shape_:
            raise ValueError(
                f"X has images of {samples.shape[1:]}, but {type(self).__name__} was fitted to "
                f"images of {self.image_shape_}"
            )
        self._count_features(X, samples, reset=False)
        return Images(samples, self.image_shape_, self.screen)

    def _transform_for(self, images: Images, by_channel: bool = True) -> _tubal.Transform:
        """In colour a named one acts along the channels too, unless the model parts them itself."""
        if isinstance(self.tube_transform, str) and self.tube_transform == "learned":
            return _tubal.learned_transform(images)
        chosen = as_transform(self.tube_transform)
        if by_channel and images.channels == 3 and not chosen.entries.size:
            return _tubal.Transform.named(chosen.name, [3, images.shape[2] // 3])
        return chosen

    def _second_transform(self, first: _tubal.Transform) -> _tubal.Transform:
        """For tubes of the rank's length, which a matrix does not serve."""
        return DEFAULT if first.entries.size else as_transform(first.name)


def indented_like(docstring: str) -> str:
    """Python takes the indentation off docstrings from version 3.13 on."""
    is_indented = "    {shared}" in docstring
    return SHARED_PARAMETERS if is_indented else SHARED_PARAMETERS.replace("\n    ", "\n")


class SavedEstimator(ImageEstimator):
    """One whose fit is a model of the library."""

    _model: _tubal.Model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `tubal.load`, C++ and the command open.

        Parameters
        ----------
        path : str or path
            Such as "model.npz". An earlier file stays whole until the new one is.

        Raises
        ------
        OSError
            If it cannot be written.
        """
        check_is_fitted(self)
        _tubal.save(self._model, os.fspath(path))

    def _take(self, model: _tubal.Model, facts: dict[str, Any]) -> None:
        """Sets the fitted attributes."""
        self._model = model

    @classmethod
    def _parameters_in(cls, facts: dict[str, Any]) -> dict[str, Any]:
        """Those of the estimator's own that a file tells."""
        return {}

    @classmethod
    def _from_model(cls, model: _tubal.Model) -> Self:
        facts = model.facts()
        self = cls(tube_transform=name_or_matrix(facts["transform"]), **cls._parameters_in(facts))
        self._note_size(facts["size"], facts["channels"])
        self.image_shape = self.image_shape_
        self._take(model, facts)
        return self
