"""From images to features."""

from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted

from .. import _tubal
from .._arrays import Array, Transform
from .._images import Images
from .._progress import Progress, with_options, with_progress
from ._base import SavedEstimator


def like(samples: Array, result: Array) -> Array:
    """Models compute in float64, and give float32 for float32."""
    return result.astype(np.float32) if samples.dtype == np.float32 else result


class ImageTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, SavedEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class Stream:
    """The images that a Projection has seen. Their basis is found when it is first needed."""

    def __init__(self, seen: _tubal.Model, options: dict[str, Any]) -> None:
        self.seen = seen
        self.options = options
        self.found: _tubal.Model | None = None

    def projection(self) -> _tubal.Model:
        if self.found is None:
            self.found = _tubal.fit_projection(self.seen, self.options)
        return self.found


class Projection(ImageTransformer):
    """Principal component analysis in the tubal algebra: TCAM (Mor et al., 2022).

    The features are an image's coefficients in the spectrum, by falling energy. A sample may as
    well be a table of features x times. For images one pixel wide this is PCA.

    Parameters
    ----------
    n_components : int or float, optional
        So many coefficients, or the fewest that explain this share of the variance. By default
        all. Under "fft" a complex coefficient counts as two, and is not split.
    rank : int, optional
        Or so many basis vectors in every slice, as in the thesis.
    {shared}

    Attributes
    ----------
    n_components_ : int
    image_shape_ : tuple
    mean_ : array of shape image_shape_
    components_ : array of shape (n_components_, *image_shape_)
        Orthonormal images. A projection is the mean plus the features times these.
    loadings_ : array of shape (n_components_, height)
        What each row of an image counts for in each feature.
    basis_ : array of shape (height, rank, width)
    singular_values_, explained_variance_ratio_ : arrays of shape (n_components_,)
    """

    _stream: Stream | None

    def __init__(
        self,
        n_components: int | float | None = None,
        *,
        rank: int | None = None,
        tube_transform: Transform = "dct",
        image_shape: tuple[int, ...] | None = None,
        screen: bool = True,
        progress: Progress = False,
    ) -> None:
        self.n_components = n_components
        self.rank = rank
        self.tube_transform = tube_transform
        self.image_shape = image_shape
        self.screen = screen
        self.progress = progress

    def _options(self) -> dict[str, Any]:
        if self.n_components is not None and self.rank is not None:
            raise ValueError("n_components and rank are both given, but only one may be")
        is_count = isinstance(self.n_components, Integral)
        is_share = isinstance(self.n_components, float | np.floating) and 0 < self.n_components <= 1
        if not (is_count or is_share or self.n_components is None):
            raise ValueError(
                f"n_components is {self.n_components!r}, but must be an integer, or a share of "
                "the variance above 0 and at most 1"
            )
        return {
            "rank": self.rank,
            "coefficients": self.n_components if is_count else None,
            "energy": None if is_count else self.n_components,
        }

    def _stream_of(self, images: Images, before: _tubal.Model | None = None) -> Stream:
        options = self._options()
        transform = before.facts()["transform"] if before else self._transform_for(images)
        add = partial(_tubal.accumulate, before, images, transform)
        return Stream(with_progress(self.progress, add), options)

    def _start(self, X: object, images: Images, stream: Stream) -> Self:
        self._note_fit(X, images)
        self._is_flat = images.samples.ndim == 2
        self._stream = stream
        return self

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the mean and the basis of the images.

        Parameters
        ----------
        X : array of shape (count, height, width), (count, height, width, 3) or (count, pixels)
            Of any real dtype and memory order. It is read in place.
        y : ignored

        Returns
        -------
        self
        """
        images = self._training_images(X)
        stream = self._stream_of(images)
        stream.projection()
        return self._start(X, images, stream)

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Take in more images. The result is that of one fit to all, to within rounding.

        Parameters
        ----------
        X, y
            As for `fit`. A batch may be of any size. A learned transform is the first batch's.

        Returns
        -------
        self
        """
        if not hasattr(self, "_stream"):
            images = self._training_images(X)
            return self._start(X, images, self._stream_of(images))
        if self._stream is None:
            raise ValueError(
                "this Projection came from a model's file, which does not hold all that "
                "partial_fit needs. A pickle does"
            )
        self._stream = self._stream_of(self._further_images(X), self._stream.seen)
        return self

    @property
    def _model(self) -> _tubal.Model:  # type: ignore[override]
        check_is_fitted(self)
        return self._stream.projection() if self._stream else self._loaded

    def _take(self, model: _tubal.Model, facts: dict[str, Any]) -> None:
        self._is_flat = False
        self._stream = Stream(model, self._options()) if "count" in facts else None
        self._loaded = model

    @classmethod
    def _parameters_in(cls, facts: dict[str, Any]) -> dict[str, Any]:
        if "count" in facts:
            return {}
        is_even = len(set(facts["ranks"])) == 1
        return {"rank": int(facts["ranks"][0])} if is_even else {"n_components": facts["dimension"]}

    def transform(self, X: ArrayLike) -> Array:
        """Give the images' coefficients.

        Parameters
        ----------
        X : array
            Images of the size of those in the fit, flat or not.

        Returns
        -------
        array of shape (count, n_components_)
        """
        images = self._further_images(X)
        features = with_progress(self.progress, partial(self._model.coefficients, images))
        return like(images.samples, features)

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Rebuild images from their coefficients.

        Parameters
        ----------
        X : array of shape (count, n_components_)

        Returns
        -------
        array of shape (count, *image_shape_)
            Or with a flat row for each image, if the fit was given such.
            A model's file forgets that.
        """
        features = check_array(X, dtype=[np.float64, np.float32], estimator=self)
        images = self._model.reconstruct(features.astype(np.float64, copy=False)[:, :, None])
        shape = (-1,) if self._is_flat else self.image_shape_
        return like(features, images).reshape(len(features), *shape)

    @property
    def n_components_(self) -> int:
        return self._model.facts()["dimension"]

    _n_features_out = n_components_

    @property
    def mean_(self) -> Array:
        return self._model.mean().reshape(self.image_shape_)

    @property
    def components_(self) -> Array:
        return self._model.components(self.n_components_).reshape(-1, *self.image_shape_)

    @property
    def loadings_(self) -> Array:
        return self._model.loadings()

    @property
    def basis_(self) -> Array:
        return self._model.basis()

    @property
    def singular_values_(self) -> Array:
        return self._model.singular_values()

    @property
    def explained_variance_ratio_(self) -> Array:
        return self._model.explained_variance()


class TwoSidedFeatures(ImageTransformer):
    """The thesis's features for clustering: images are truncated along both of their axes.

    Parameters
    ----------
    rank : int, optional
        Along the height. By default 16, or what smaller data allows.
    second_rank : int, optional
        Along the width. By default 4, or what smaller data allows.
    weighted : bool, default False
        Whether the first truncation keeps its singular values as weights.
    {shared}

    Attributes
    ----------
    rank_, second_rank_ : int
        An image has as many features as their product.
    image_shape_ : tuple
    """

    def __init__(
        self,
        rank: int | None = None,
        second_rank: int | None = None,
        *,
        weighted: bool = False,
        tube_transform: Transform = "dct",
        image_shape: tuple[int, ...] | None = None,
        screen: bool = True,
        progress: Progress = False,
    ) -> None:
        self.rank = rank
        self.second_rank = second_rank
        self.weighted = weighted
        self.tube_transform = tube_transform
        self.image_shape = image_shape
        self.screen = screen
        self.progress = progress

    def _fit(self, X: object, gives_features: bool) -> Array:
        images = self._training_images(X)
        count, height, width = images.shape
        transform = self._transform_for(images)
        model, features = with_options(
            _tubal.fit_two_sided,
            images,
            transform,
            self._second_transform(transform),
            progress=self.progress,
            rank=min(16, count, height) if self.rank is None else self.rank,
            second_rank=min(4, count, width) if self.second_rank is None else self.second_rank,
            weighted=self.weighted,
            features=gives_features,
        )
        self._note_fit(X, images)
        self._take(model, model.facts())
        return like(images.samples, features) if gives_features else features

    def _take(self, model: _tubal.Model, facts: dict[str, Any]) -> None:
        super()._take(model, facts)
        self.rank_, self.second_rank_ = facts["rank"], facts["second_rank"]
        self._n_features_out = self.rank_ * self.second_rank_

    @classmethod
    def _parameters_in(cls, facts: dict[str, Any]) -> dict[str, Any]:
        return {name: facts[name] for name in ("rank", "second_rank", "weighted")}

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the two bases.

        Parameters
        ----------
        X : array of shape (count, height, width), (count, height, width, 3) or (count, pixels)
            Of any real dtype and memory order. It is read in place.
        y : ignored

        Returns
        -------
        self
        """
        self._fit(X, gives_features=False)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        """Do as `fit` and then `transform` do, with one pass less over the images."""
        return self._fit(X, gives_features=True)

    def transform(self, X: ArrayLike) -> Array:
        """Give the images' features.

        Parameters
        ----------
        X : array
            Images of the size of those in the fit, flat or not.

        Returns
        -------
        array of shape (count, rank_ * second_rank_)
        """
        images = self._further_images(X)
        features = with_progress(self.progress, partial(self._model.features, images))
        return like(images.samples, features)
