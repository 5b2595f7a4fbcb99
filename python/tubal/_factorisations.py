"""Factorisations, inverses and functions of each slice."""

from . import _tubal
from ._arrays import Transform
from ._spectrum import Operand, binary, unary


def qr(a: Operand, transform: Transform = None) -> tuple[Operand, Operand]:
    """Factor a tensor into an orthonormal and an upper triangular one.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    q : array or Spectrum of shape (rows, k, depth)
        With k = min(rows, cols).
    r : array or Spectrum of shape (k, cols, depth)
        In the spectrum, its diagonal is real and not negative.
    """
    return unary(_tubal.qr, a, transform)


def symmetric_eigen(a: Operand, transform: Transform = None) -> tuple[Operand, Operand]:
    """Factor a symmetric tensor into the product of q, d and the transpose of q.

    Parameters
    ----------
    a : array or Spectrum of shape (n, n, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    q : array or Spectrum of shape (n, n, depth)
    d : array or Spectrum of shape (n, n, depth)
        In the spectrum, each slice is diagonal, and its eigenvalues descend.

    Raises
    ------
    ValueError
        If `a` differs from its transpose by more than rounding.
    """
    return unary(_tubal.symmetric_eigen, a, transform)


def cholesky(a: Operand, transform: Transform = None) -> Operand:
    """Return the lower triangular tensor whose product with its transpose is `a`.

    Parameters
    ----------
    a : array or Spectrum of shape (n, n, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (n, n, depth)

    Raises
    ------
    ValueError
        Unless `a` is symmetric and positive definite.
    """
    return unary(_tubal.cholesky, a, transform)


def inverse(a: Operand, transform: Transform = None) -> Operand:
    """Return the tensor whose product with `a` is the identity.

    Parameters
    ----------
    a : array or Spectrum of shape (n, n, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (n, n, depth)

    Raises
    ------
    ValueError
        If a slice of the spectrum is singular to working precision.
    """
    return unary(_tubal.inverse, a, transform)


def solve(a: Operand, b: Operand, transform: Transform = None) -> Operand:
    """Return the x for which ``product(a, x)`` is `b`.

    Parameters
    ----------
    a : array or Spectrum of shape (n, n, depth)
    b : array or Spectrum of shape (n, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (n, cols, depth)

    Raises
    ------
    ValueError
        If a slice of the spectrum of `a` is singular to working precision.
    """
    return binary(_tubal.solve, a, b, transform)


def pinv(a: Operand, transform: Transform = None, *, tolerance: float | None = None) -> Operand:
    """Return the Moore-Penrose pseudo-inverse.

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
    array or Spectrum of shape (cols, rows, depth)
    """
    return unary(_tubal.pinv, a, transform, {"tolerance": tolerance})


def least_squares(
    a: Operand, b: Operand, transform: Transform = None, *, tolerance: float | None = None
) -> Operand:
    """Return the shortest x that brings ``product(a, x)`` nearest to `b`, in each slice.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, n, depth)
    b : array or Spectrum of shape (rows, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.
    tolerance : float, optional
        Singular values up to this share of the largest count as zero. By default 1e-11, or 1e-5
        in single precision.

    Returns
    -------
    array or Spectrum of shape (n, cols, depth)
    """
    return binary(_tubal.least_squares, a, b, transform, {"tolerance": tolerance})


def shrink(a: Operand, threshold: float, transform: Transform = None) -> Operand:
    """Lower every singular value, down to zero: the proximal map of the nuclear norm.

    Parameters
    ----------
    a : array or Spectrum of shape (rows, cols, depth)
    threshold : float
        What each loses.
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (rows, cols, depth)
    """
    return unary(_tubal.shrink, a, transform, {"threshold": threshold})


def matrix_exp(a: Operand, transform: Transform = None) -> Operand:
    """Return the exponential of a square tensor.

    Parameters
    ----------
    a : array or Spectrum of shape (n, n, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (n, n, depth)
    """
    return unary(_tubal.matrix_exp, a, transform)


def matrix_sqrt(a: Operand, transform: Transform = None) -> Operand:
    """Return the positive semidefinite root of a symmetric tensor.

    Parameters
    ----------
    a : array or Spectrum of shape (n, n, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (n, n, depth)

    Raises
    ------
    ValueError
        For a negative eigenvalue.
    """
    return unary(_tubal.matrix_sqrt, a, transform)


def matrix_power(a: Operand, power: float, transform: Transform = None) -> Operand:
    """Raise a symmetric tensor to any real power.

    Parameters
    ----------
    a : array or Spectrum of shape (n, n, depth)
    power : float
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), optional
        By default "dct", or the transform of a Spectrum.

    Returns
    -------
    array or Spectrum of shape (n, n, depth)

    Raises
    ------
    ValueError
        For a negative power of a singular tensor, and a fractional power of one with a negative
        eigenvalue.
    """
    return unary(_tubal.matrix_power, a, transform, {"power": power})
