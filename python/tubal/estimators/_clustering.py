"""Groups of images without labels."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state

from .. import _tubal
from .._arrays import Transform
from .._progress import Progress, with_options
from ._base import ImageEstimator


class Clustering(ClusterMixin, ImageEstimator):
    """Spectral clustering on tubal coefficients, of a representation that it chooses for itself.

    Parameters
    ----------
    n_clusters : int, optional
        By default it proposes a number, up to 150.
    method : {"graph", "two-sided"}, default "graph"
        The second is the thesis's: k-means on weighted two-sided features.
    representation : str, optional
        For "graph". It pins what would be chosen, as for `Classifier`.
    rank, second_rank : int, optional
        For "two-sided", as for `TwoSidedFeatures`.
    random_state : int, RandomState or None, default 0
    {shared}

    Attributes
    ----------
    labels_ : array of shape (count,)
        From 0, in order of appearance.
    n_clusters_ : int
    representation_ : str
    clarity_ : float or None
        If it proposed the number: near 0 that was a toss-up, and above 0.5 clear.
    image_shape_ : tuple
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        method: str = "graph",
        representation: str | None = None,
        rank: int | None = None,
        second_rank: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        tube_transform: Transform = "dct",
        image_shape: tuple[int, ...] | None = None,
        screen: bool = True,
        progress: Progress = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.representation = representation
        self.rank = rank
        self.second_rank = second_rank
        self.random_state = random_state
        self.tube_transform = tube_transform
        self.image_shape = image_shape
        self.screen = screen
        self.progress = progress

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the groups.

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
        transform = self._transform_for(images, by_channel=self.method != "graph")
        seed = self.random_state
        groups, self.representation_, self.clarity_ = with_options(
            _tubal.find_clusters,
            images,
            transform,
            self._second_transform(transform),
            progress=self.progress,
            n_clusters=self.n_clusters,
            method=self.method,
            representation=self.representation,
            rank=self.rank,
            second_rank=self.second_rank,
            seed=seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31),
        )
        self._note_fit(X, images)
        self.labels_ = groups.astype(np.int64)
        self.n_clusters_ = int(groups.max()) + 1
        return self
