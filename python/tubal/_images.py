"""Samples as the extension reads them."""

import math
import operator
from collections.abc import Iterator, Sequence

import numpy as np

from . import _tubal
from ._arrays import Array, as_tensor, name_or_matrix

LEAST_GUESSED_SIDE = 8
BATCH_VALUES = 1 << 24


def checked_shape(shape: Sequence[int]) -> tuple[int, ...]:
    """(height, width), or (height, width, 3)."""
    try:
        sizes = tuple(map(operator.index, shape))
    except TypeError:
        sizes = ()
    if len(sizes) < 2 or min(sizes) < 1 or sizes[2:] not in ((), (1,), (3,)):
        raise ValueError(
            f"an image has the shape {shape!r}, but must be (height, width) or (height, width, 3)"
            + (
                ". For channels first, pass X.transpose(0, 2, 3, 1)"
                if len(sizes) == 3 and sizes[0] in (1, 3)
                else ""
            )
        )
    return sizes if sizes[2:] == (3,) else sizes[:2]


def guessed_shape(values: int) -> tuple[int, int]:
    """A flat row is a square image if it can be one, and else a column of measurements."""
    side = math.isqrt(values)
    return (side, side) if side * side == values and side >= LEAST_GUESSED_SIDE else (values, 1)


class Images:
    """Each pass gives arrays of count x height x width, with a row's channels side by side.

    That is one view of all if their memory allows, and else copies of a few at a time.
    """

    def __init__(self, samples: Array, image_shape: tuple[int, ...], screen: bool = True) -> None:
        self.samples = samples
        self.channels = math.prod(image_shape[2:])
        self.shape = (len(samples), image_shape[0], math.prod(image_shape[1:]))
        self.screen = bool(screen)

    def __iter__(self) -> Iterator[Array]:
        count, height, width = self.shape
        if (whole := self.in_place()) is not None:
            yield whole
            return
        step = max(1, BATCH_VALUES // (height * width))
        for first in range(0, count, step):
            yield as_tensor(self.samples[first : first + step]).reshape(-1, height, width)

    def in_place(self) -> Array | None:
        samples, dtype = self.samples, self.samples.dtype
        if not (dtype.isnative and samples.flags.aligned) or dtype.char in "eg":
            return None
        try:
            return np.reshape(samples, self.shape, copy=False)
        except ValueError:
            return None


def learned_transform(a: Array) -> Array:
    """Find the orthonormal transform that packs a tensor's energy into the fewest slices.

    Parameters
    ----------
    a : real array of shape (rows, cols, depth)

    Returns
    -------
    array of shape (depth, depth)
        For ``transform=``. Its rows are the singular vectors of the tubes, by falling energy.
    """
    values = as_tensor(a)
    if values.ndim != 3 or values.dtype.kind == "c":
        raise ValueError(
            f"the array is {values.shape} of {values.dtype}, but must be a real tensor"
        )
    laterals = values.swapaxes(0, 1)
    return np.asarray(
        name_or_matrix(_tubal.learned_transform(Images(laterals, laterals.shape[1:])))
    )
