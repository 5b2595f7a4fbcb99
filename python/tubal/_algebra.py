"""Products, norms and ranks."""

import operator

from . import _tubal
from ._arrays import Array, Transform, as_transform
from ._spectrum import Operand, Spectrum, binary, unary


def product(a: Operand, b: Operand, transform: Transform = None) -> Operand:
    """Multiply two tensors: the c-product under "dct", and the t-product under "fft".

    Each pair of frontal slices is multiplied after the transform of the tubes. A tensor of
    1 x 1 x depth multiplies every tube of the other.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, inner, depth)
    b : array or Spectrum of shape (inner, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (rows, cols, depth)

    Raises
    ------
    ValueError
        For shapes that do not conform, and for NaN and infinity.
    """
    return binary(_tubal.product, a, b, transform)


def transpose(a: Operand, transform: Transform = None) -> Operand:
    """Return the tensor whose spectrum has the conjugate transpose of each slice.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (cols, rows, depth)
    """
    return unary(_tubal.transpose, a, transform)


def transpose_times(a: Operand, b: Operand, transform: Transform = None) -> Operand:
    """Return ``product(transpose(a), b)``, without forming the transpose.

    Parameters
    ----------
    a : array or Spectrum of shape (inner, rows, depth)
    b : array or Spectrum of shape (inner, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (rows, cols, depth)
    """
    return binary(_tubal.transpose_times, a, b, transform)


def identity(n: int, depth: int, transform: Transform = None) -> Array:
    """Return the tensor whose spectrum has the identity matrix in each slice.

    Parameters
    ----------
    n, depth : int
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct".

    Returns
    -------
    array of shape (n, n, depth)
    """
    return _tubal.identity(operator.index(n), operator.index(depth), as_transform(transform))


def trace(a: Operand, transform: Transform = None) -> Operand:
    """Sum the tubes on the diagonal.

    Parameters
    ----------
    a : array or Spectrum of shape (n, n, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (1, 1, depth)
    """
    return unary(_tubal.trace, a, transform)


def norm(a: Array | Spectrum) -> float:
    """Return the Frobenius norm of the tensor, at any scale.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, cols, depth)

    Returns
    -------
    float
    """
    return unary(_tubal.norm, a, None)


def nuclear_norm(a: Array | Spectrum, transform: Transform = None) -> float:
    """Sum the singular values of all slices.

    Each is divided by the squared length of its slice's row of the transform: under "fft", by
    the depth.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    float
    """
    return unary(_tubal.nuclear_norm, a, transform)


def spectral_norm(a: Array | Spectrum, transform: Transform = None) -> float:
    """Return the largest singular value of any slice of the spectrum.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    float
    """
    return unary(_tubal.spectral_norm, a, transform)


def singular_values(a: Array | Spectrum, transform: Transform = None) -> Array:
    """Return the singular values of each slice of the spectrum, faster than `svd`.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array of shape (depth, min(rows, cols))
        Each row descends.
    """
    return unary(_tubal.singular_values, a, transform)


def multi_rank(
    a: Array | Spectrum, transform: Transform = None, *, tolerance: float | None = None
) -> Array:
    """Return the rank of each slice of the spectrum.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.
    tolerance : float, optional
        Singular values up to this share of the largest count as zero. By default 1e-11, or 1e-5
        in single precision.

    Returns
    -------
    array of shape (depth,)
    """
    return unary(_tubal.multi_rank, a, transform, {"tolerance": tolerance})


def tubal_rank(
    a: Array | Spectrum, transform: Transform = None, *, tolerance: float | None = None
) -> int:
    """Return the largest rank of any slice of the spectrum.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.
    tolerance : float, optional
        Singular values up to this share of the largest count as zero. By default 1e-11, or 1e-5
        in single precision.

    Returns
    -------
    int
    """
    return int(multi_rank(a, transform, tolerance=tolerance).max())
