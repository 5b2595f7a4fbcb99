"""Spectra, and what lets one function serve them and arrays alike."""

from collections.abc import Callable
from numbers import Complex
from typing import Any, TypeVar

import numpy as np

from . import _tubal
from ._arrays import Array, Transform, as_tensor, as_transform, name_or_matrix


class Spectrum:
    """A tensor after its transform.

    Every function of the algebra takes spectra and then returns one, so a chain of them pays for
    one transform at each end. ``a @ b`` is the product, and ``a.T`` the transpose. Spectra can be
    added and subtracted, and multiplied or divided by a number. They never change.

    Parameters
    ----------
    a : array of shape (rows, cols, depth)
    transform : {"dct", "fft", "ortho-dct"} or array of shape (depth, depth), default "dct"

    Raises
    ------
    ValueError
        For NaN and infinity.

    Examples
    --------
    >>> s = tubal.Spectrum(np.ones((2, 3, 4)), "fft")
    >>> (s @ s.T).tensor().shape
    (2, 2, 4)
    """

    __module__ = "tubal"
    __slots__ = ("_values",)
    __array_ufunc__ = None  # so that NumPy leaves `array @ spectrum` to this class

    def __init__(self, a: Array, transform: Transform = None) -> None:
        self._values = _tubal.Spectrum.of(as_tensor(a), as_transform(transform))

    @property
    def shape(self) -> tuple[int, int, int]:
        """That of the tensor."""
        return self._values.describe()[0]

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of the tensor."""
        return np.dtype(self._values.describe()[1])

    @property
    def transform(self) -> str | Array:
        """Its name, or its matrix."""
        return name_or_matrix(self._values.describe()[2])

    @property
    def T(self) -> "Spectrum":
        """The conjugate transpose of every slice."""
        return unary(_tubal.transpose, self, None)

    def tensor(self) -> Array:
        """Transform back.

        Returns
        -------
        array of shape (rows, cols, depth)
        """
        return self._values.tensor()

    def slices(self) -> Array:
        """Copy the stored slices, stacked as ``numpy.linalg`` takes matrices.

        Returns
        -------
        array of shape (count, rows, cols)
            Complex under "fft" and for a complex tensor. Of a real tensor "fft" stores
            ``depth // 2 + 1`` slices, since the rest are their conjugates.
        """
        _, dtype, transform = self._values.describe()
        slices = self._values.slices().transpose(2, 0, 1)
        is_real = dtype.startswith("float") and transform.name != "fft"
        return slices.real.copy() if is_real else slices

    def with_slices(self, slices: Array) -> "Spectrum":
        """Make a spectrum of the same depth, dtype and transform from other slices.

        Parameters
        ----------
        slices : array of shape (count, rows, cols)
            As many as `slices` gives, of any one shape.

        Raises
        ------
        ValueError
            For NaN and infinity, and for an imaginary part in a slice that must be real.
        """
        values = as_tensor(slices).astype(np.result_type(self.dtype, np.complex64), copy=False)
        return wrapped(self._values.with_slices(np.moveaxis(values, 0, -1)))

    def __matmul__(self, other: "Spectrum | Array") -> "Spectrum":
        return binary(_tubal.product, self, other, None)

    def __rmatmul__(self, other: Array) -> "Spectrum":
        return binary(_tubal.product, other, self, None)

    def __add__(self, other: "Spectrum | Array") -> "Spectrum":
        return wrapped(self._values.plus(spectrum_like(self, other)))

    __radd__ = __add__

    def __sub__(self, other: "Spectrum | Array") -> "Spectrum":
        return wrapped(self._values.minus(spectrum_like(self, other)))

    def __rsub__(self, other: Array) -> "Spectrum":
        return wrapped(spectrum_like(self, other).minus(self._values))

    def __neg__(self) -> "Spectrum":
        return self * -1

    def __mul__(self, factor: complex) -> "Spectrum":
        if not isinstance(factor, Complex):
            raise TypeError("a Spectrum is multiplied by a number. The tensor product is a @ b")
        if factor.imag and self.dtype.kind != "c":
            raise ValueError("the factor is complex, but the tensor is real")
        return wrapped(self._values.times(complex(factor)))

    __rmul__ = __mul__

    def __truediv__(self, divisor: complex) -> "Spectrum":
        if not isinstance(divisor, Complex):
            return NotImplemented
        if divisor.imag:
            return self * (1 / divisor)
        return wrapped(self._values.over(float(divisor.real)))

    def __array__(self, dtype: object = None, copy: object = None) -> Array:
        raise TypeError("a Spectrum is no array: take its tensor() or its slices()")

    def __reduce__(self) -> tuple[Any, ...]:
        return from_slices, (self.slices(), self.shape[2], self.dtype, self.transform)

    def __repr__(self) -> str:
        _, dtype, transform = self._values.describe()
        return f"<tubal.Spectrum of {self.shape}, {dtype}, under {transform.name}>"


Operand = TypeVar("Operand", Array, Spectrum)


def from_slices(slices: Array, depth: int, dtype: np.dtype[Any], transform: Transform) -> Spectrum:
    return Spectrum(np.zeros((1, 1, depth), dtype), transform).with_slices(slices)


def wrapped(values: _tubal.Spectrum) -> Spectrum:
    spectrum = Spectrum.__new__(Spectrum)
    spectrum._values = values
    return spectrum


def spectrum_like(model: Spectrum, a: object) -> _tubal.Spectrum:
    """The spectrum of an array under the model's transform, and in its dtype."""
    if isinstance(a, Spectrum):
        return a._values
    _, dtype, transform = model._values.describe()
    values = as_tensor(a)
    if not np.can_cast(values.dtype, dtype):
        raise ValueError(f"the array holds {values.dtype}, but the Spectrum only {dtype}")
    return _tubal.Spectrum.of(values.astype(dtype, copy=False), transform)


def own_transform(a: Spectrum, given: Transform) -> _tubal.Transform:
    own = a._values.describe()[2]
    if given is not None and not own.equals(as_transform(given)):
        raise ValueError(f"the Spectrum is under {own.name}, but another transform is given")
    return own


def with_each_spectrum(change: Callable[[_tubal.Spectrum], object], result: object) -> object:
    if isinstance(result, tuple):
        return tuple(map(change, result))
    return change(result) if isinstance(result, _tubal.Spectrum) else result


def unary(function: Callable[..., Any], a: object, transform: Transform, *options: object) -> Any:  # noqa: ANN401
    """Calls a function of the extension, and gives tensors for an array and spectra for one."""
    if isinstance(a, Spectrum):
        result = function(a._values, own_transform(a, transform), *options)
        return with_each_spectrum(wrapped, result)
    chosen = as_transform(transform)
    if chosen.is_orthogonal:
        return function(as_tensor(a), chosen, *options)
    result = function(_tubal.Spectrum.of(as_tensor(a), chosen), chosen, *options)
    return with_each_spectrum(_tubal.Spectrum.tensor, result)


def binary(
    function: Callable[..., Any], a: object, b: object, transform: Transform, *options: object
) -> Any:  # noqa: ANN401
    """The same for two operands. If either is a spectrum, so is the result."""
    if isinstance(a, Spectrum):
        own = own_transform(a, transform)
        return wrapped(function(a._values, spectrum_like(a, b), own, *options))
    if isinstance(b, Spectrum):
        own = own_transform(b, transform)
        return wrapped(function(spectrum_like(b, a), b._values, own, *options))
    x, y, chosen = as_tensor(a), as_tensor(b), as_transform(transform)
    if x.dtype is not y.dtype:
        common = np.promote_types(x.dtype, y.dtype)
        x, y = x.astype(common, copy=False), y.astype(common, copy=False)
    if chosen.is_orthogonal:
        return function(x, y, chosen, *options)
    left, right = _tubal.Spectrum.of(x, chosen), _tubal.Spectrum.of(y, chosen)
    return function(left, right, chosen, *options).tensor()
