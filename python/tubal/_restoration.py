"""Gaps, noise and backgrounds."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from . import _tubal
from ._arrays import DEFAULT, Array, Transform, as_tensor, as_transform
from ._progress import Progress, with_options


class Denoised(NamedTuple):
    """A picture, the deviation of each channel's noise, and the entries that were impulses."""

    picture: Array
    sigma: Array
    impulses: int


class Filled(NamedTuple):
    """A tensor, how its gaps were filled, and the root mean square error to expect in them."""

    tensor: Array
    method: str
    tube_axis: int
    expected_error: float | None


def with_gaps(a: object, mask: Array | None) -> Array:
    """NaN where the mask is true. Its axes are the first of the array's."""
    values = as_tensor(a)
    if mask is None:
        return values
    missing = np.asarray(mask, dtype=bool)
    if values.ndim == 4 and values.shape[2] != 3 and missing.shape == values.shape[1:3]:
        missing = np.broadcast_to(missing, values.shape[:3])  # one for every frame
    if missing.ndim < 2 or missing.shape != values.shape[: missing.ndim]:
        raise ValueError(
            f"the mask has the shape {missing.shape}, but must have that of the array, "
            f"{values.shape}, or of its first two or three axes"
        )
    return np.where(missing[(..., *[None] * (values.ndim - missing.ndim))], np.nan, values)


def on_picture(
    function: Callable[..., Any], picture: Array, progress: Progress, **options: object
) -> tuple[Array, Any]:
    """Restores a picture of 2 to 4 axes as a tensor. Also gives what else the function returns."""
    if not 2 <= picture.ndim <= 4 or (picture.ndim == 4 and 3 not in picture.shape[2:]):
        raise ValueError(
            f"the picture has the shape {picture.shape}, but must be height x width, with channels "
            "or frames as a third axis, or a video in colour"
        )
    if picture.ndim == 4 and picture.shape[2] != 3:
        restored, rest = on_picture(function, np.moveaxis(picture, 0, 3), progress, **options)
        return np.moveaxis(restored, 3, 0), rest
    tensor, transform = np.atleast_3d(picture), DEFAULT
    if picture.ndim == 4:  # the channels of a frame lie side by side in a tube
        height, width, channels, frames = picture.shape
        tensor = picture.swapaxes(2, 3).reshape(height, width, frames * channels)
        transform = _tubal.Transform.named("dct", [channels, frames])
    result = with_options(function, tensor, transform, progress=progress, **options)
    restored, rest = result if isinstance(result, tuple) else (result, None)
    return restored.reshape(picture.shape, order="F"), rest


def inpaint(picture: Array, mask: Array | None = None, *, progress: Progress = False) -> Array:
    """Fill the gaps of a picture. Known entries come back as they are.

    Parameters
    ----------
    picture : array of shape (height, width) or (height, width, n)
        With n channels, bands or frames. A video in colour is (frames, height, width, 3) or
        (height, width, 3, frames). NaN marks a gap, and so does the mask of a masked array.
    mask : array of bool, optional
        True at further gaps. It is (height, width), or has the picture's first three or all axes.
    progress : bool or callable, default False
        True shows a bar. A function is called with (stage, done, total).

    Returns
    -------
    array
        Of the picture's shape and on its scale, in floating point.

    Raises
    ------
    ValueError
        For infinity, for a value far outside the rest, and if nothing is known.
    """
    return on_picture(_tubal.inpaint, with_gaps(picture, mask), progress)[0]


def denoise(picture: Array, sigma: float | None = None, *, progress: Progress = False) -> Array:
    """Take Gaussian noise, salt and pepper out of a picture, and fill its gaps.

    Parameters
    ----------
    picture, progress
        As for `inpaint`.
    sigma : float, optional
        The deviation of the noise, on the scale of the values. By default it is estimated for
        each channel, band or frame.

    Returns
    -------
    array
        Of the picture's shape and on its scale, in floating point.
    """
    return separate_noise(picture, sigma, progress=progress).picture


def separate_noise(
    picture: Array, sigma: float | None = None, *, progress: Progress = False
) -> Denoised:
    """Do as `denoise` does, and say what was taken out.

    Returns
    -------
    Denoised
        A named tuple of `picture`, `sigma` and `impulses`.
    """
    clean, noise = on_picture(_tubal.separate_noise, as_tensor(picture), progress, sigma=sigma)
    return Denoised(clean, *noise)


def background(video: Array, *, progress: Progress = False) -> Array:
    """Return each frame without what moves: the median over time, under that frame's light.

    Parameters
    ----------
    video : array of shape (height, width, frames)
        In colour, (frames, height, width, 3) or (height, width, 3, frames).
    progress
        As for `inpaint`.

    Returns
    -------
    array
        Of the video's shape.
    """
    return on_picture(_tubal.background, as_tensor(video), progress)[0]


def fill_gaps(
    a: Array,
    mask: Array | None = None,
    *,
    method: str | None = None,
    tube_axis: int | None = None,
    transform: Transform = None,
    progress: Progress = False,
) -> Filled:
    """Fill the gaps of any tensor, in the way that best recovers known entries that it hides.

    Parameters
    ----------
    a : array of shape (rows, cols, depth)
        NaN marks a gap.
    mask, progress
        As for `inpaint`.
    method : {"inpaint", "low-rank", "linear"}, optional
    tube_axis : {0, 1, 2}, optional
        These two pin what would otherwise be chosen.
    transform : {"dct", "fft", "ortho-dct"} or array with orthogonal rows, default "dct"

    Returns
    -------
    Filled
        A named tuple of `tensor`, `method`, `tube_axis` and `expected_error`.
    """
    return Filled(
        *with_options(
            _tubal.fill_gaps,
            with_gaps(a, mask),
            as_transform(transform),
            progress=progress,
            method=method,
            tube_axis=tube_axis,
        )
    )


def complete(
    a: Array,
    mask: Array | None = None,
    *,
    transform: Transform = None,
    tolerance: float | None = None,
    max_iterations: int = 5000,
    progress: Progress = False,
) -> Array:
    """Return the tensor of least nuclear norm that has the known entries.

    For pictures, `inpaint` is far better.

    Parameters
    ----------
    a : array of shape (rows, cols, depth)
        Real or complex. NaN marks a gap.
    mask, transform, progress
        As for `fill_gaps`.
    tolerance : float, optional
        Relative to `a`. By default 1e-8, or 1e-7 in single precision.
    max_iterations : int, default 5000

    Returns
    -------
    array of shape (rows, cols, depth)

    Raises
    ------
    ValueError
        For gaps that low rank cannot fill, such as a whole lateral slice.
    NotConverged
        After `max_iterations`.
    """
    return with_options(
        _tubal.complete,
        with_gaps(a, mask),
        as_transform(transform),
        progress=progress,
        tolerance=tolerance,
        max_iterations=max_iterations,
    )


def robust_pca(
    a: Array,
    lam: float | None = None,
    *,
    transform: Transform = None,
    tolerance: float | None = None,
    max_iterations: int = 5000,
    progress: Progress = False,
) -> tuple[Array, Array]:
    """Split a tensor into a part of low tubal rank and a sparse part.

    Parameters
    ----------
    a : array of shape (rows, cols, depth)
        NaN marks a gap, at which the first part is filled in and the second is 0.
    lam : float, optional
        The price of the sparse part's 1-norm. A larger one leaves more to the low rank. Under
        "fft" the default is ``1 / sqrt(max(rows, cols) * depth)``.
    transform, tolerance, max_iterations, progress
        As for `complete`.

    Returns
    -------
    low_rank, sparse : arrays of shape (rows, cols, depth)
    """
    return with_options(
        _tubal.robust_pca,
        as_tensor(a),
        as_transform(transform),
        progress=progress,
        lam=lam,
        tolerance=tolerance,
        max_iterations=max_iterations,
    )
