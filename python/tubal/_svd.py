"""The tubal SVD."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _tubal
from ._arrays import Array, Transform, as_tensor, name_or_matrix
from ._progress import Progress, with_options
from ._spectrum import Spectrum, unary


class Svd:
    """The factors of a tensor, as `svd` gives them. It unpacks as ``u, s, v``.

    The tensor is the product of `u`, `s` and the transpose of `v`. Each is transformed back when
    it is first used. In each slice of the spectrum the singular values descend, and the largest
    entry of each left singular vector is real and positive.
    """

    __module__ = "tubal"

    def __init__(self, factors: _tubal.Svd) -> None:
        self._factors = factors
        self._tensors: dict[str, Array] = {}

    def _tensor(self, name: str) -> Array:
        if name not in self._tensors:
            self._tensors[name] = getattr(self._factors, name)()
        return self._tensors[name]

    @property
    def u(self) -> Array:
        """Of shape (rows, rank, depth)."""
        return self._tensor("u")

    @property
    def s(self) -> Array:
        """Of shape (rank, rank, depth), with zeros off the diagonal."""
        return self._tensor("s")

    @property
    def v(self) -> Array:
        """Of shape (cols, rank, depth)."""
        return self._tensor("v")

    @property
    def shape(self) -> tuple[int, int, int]:
        """That of the tensor."""
        return self._factors.describe()[0]

    @property
    def transform(self) -> str | Array:
        """Its name, or its matrix."""
        return name_or_matrix(self._factors.describe()[2])

    @property
    def singular_values(self) -> Array:
        """Of shape (depth, rank): a row for each slice of the spectrum."""
        return self._factors.singular_values()

    @property
    def ranks(self) -> Array:
        """Of shape (depth,): the triplets that are kept in each slice."""
        return self._factors.ranks()

    @property
    def relative_error(self) -> float:
        """The norm of what is left out, over that of the tensor. It needs orthogonal rows."""
        return self._factors.errors()[0]

    @property
    def discarded_norm(self) -> float:
        """The norm of what is left out. It needs a transform with orthogonal rows."""
        return self._factors.errors()[1]

    @property
    def compression_ratio(self) -> float:
        """The numbers in the tensor, over those that the factors store."""
        return self._factors.compression_ratio()

    def reconstruct(self) -> Array:
        """Multiply the factors.

        Returns
        -------
        array of shape (rows, cols, depth)
        """
        return self._factors.reconstruct()

    def append(
        self,
        laterals: Array,
        *,
        rank: int | None = None,
        energy: float | None = None,
        progress: Progress = False,
    ) -> None:
        """Become the SVD of the tensor with more lateral slices, without reading the old ones.

        Parameters
        ----------
        laterals : array of shape (rows, count, depth)
        rank, energy, progress
            As for `svd`. By default it keeps to its rank or its energy. What it discards is gone.
        """
        values, dtype = as_tensor(laterals), np.dtype(self._factors.describe()[1])
        if values.dtype.kind != "c" or dtype.kind == "c":
            values = values.astype(dtype, copy=False)
        self._factors = with_options(
            self._factors.appended, values, progress=progress, rank=rank, energy=energy
        )
        self._tensors = {}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `load`, C++ and the command open. Raises OSError."""
        _tubal.save(self._factors, os.fspath(path))

    def __iter__(self) -> Iterator[Array]:
        return iter((self.u, self.s, self.v))

    def __reduce__(self) -> tuple[Any, ...]:
        return restored, (_tubal.state_of(self._factors),)

    def __repr__(self) -> str:
        shape, dtype, transform = self._factors.describe()
        return f"<tubal.Svd of {shape}, {dtype}, under {transform.name}, rank {self.ranks.max()}>"


def restored(state: dict[str, Array]) -> Svd:
    return Svd(_tubal.restore(state)[1])


def svd(
    a: Array | Spectrum,
    rank: int | None = None,
    *,
    energy: float | None = None,
    transform: Transform = None,
    progress: Progress = False,
) -> Svd:
    """Factor a tensor: the tc-SVD under "dct", and the t-SVD under "fft".

    Parameters
    ----------
    a : array or Spectrum of shape (rows, cols, depth)
    rank : int, optional
        The triplets to keep in every slice. By default all min(rows, cols).
    energy : float, optional
        Or keep the fewest triplets, of any slices, that hold this share of the squared norm.
        It needs a transform with orthogonal rows, as all the named ones have.
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.
    progress : bool or callable, default False
        True shows a bar. A function is called with (stage, done, total).

    Returns
    -------
    Svd

    Raises
    ------
    ValueError
        For a rank or an energy out of range, and for NaN and infinity.

    Examples
    --------
    >>> f = tubal.svd(np.ones((5, 6, 4)), rank=2)
    >>> f.u.shape, f.s.shape, f.v.shape
    ((5, 2, 4), (2, 2, 4), (6, 2, 4))
    """
    if not progress:  # the short way, which tiny tensors notice
        return Svd(
            unary(_tubal.svd, a, transform, {"rank": rank, "energy": energy, "progress": None})
        )
    return Svd(
        with_options(unary, _tubal.svd, a, transform, progress=progress, rank=rank, energy=energy)
    )


def randomized_svd(
    a: Array | Spectrum,
    rank: int,
    *,
    oversampling: int = 10,
    power_iterations: int = 2,
    seed: int = 0,
    transform: Transform = None,
    progress: Progress = False,
) -> Svd:
    """Approximate a truncated `svd`, much faster for a small rank of large slices.

    Parameters
    ----------
    a, rank, transform, progress
        As for `svd`.
    oversampling : int, default 10
        The directions that are tried beyond the rank.
    power_iterations : int, default 2
        Each costs two products, and helps where singular values fall slowly.
    seed : int, default 0

    Returns
    -------
    Svd
        Its `relative_error` is the true one.
    """
    factors = with_options(
        unary,
        _tubal.randomized_svd,
        a,
        transform,
        progress=progress,
        rank=rank,
        oversampling=oversampling,
        power_iterations=power_iterations,
        seed=seed,
    )
    return Svd(factors)
