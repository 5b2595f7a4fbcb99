"""Whatever users pass, as the arrays and transforms that the extension takes."""

from functools import lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _tubal

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Transform: TypeAlias = Literal["dct", "fft", "ortho-dct"] | str | Array | None

SCALARS = frozenset(map(np.dtype, (np.float64, np.float32, np.complex128, np.complex64)))
NAMED = {name: _tubal.Transform.named(name, []) for name in ("dct", "fft", "ortho-dct")}
NAMED["ortho_dct"] = NAMED["ortho-dct"]
DEFAULT = NAMED["dct"]


def scalar_for(dtype: np.dtype[Any]) -> type:
    """The type in which an array of numbers is worked on."""
    if dtype.kind not in "biufc":
        raise ValueError(f"the array has the dtype {dtype}, but must hold numbers")
    if dtype.kind == "c":
        return np.complex64 if dtype.itemsize == 8 else np.complex128
    return np.float32 if dtype.kind == "f" and dtype.itemsize <= 4 else np.float64


def mask_of(a: object) -> Array | None:
    """Of a masked array, or of a list that holds some, if anything is masked."""
    if isinstance(a, list | tuple) and a and isinstance(a[0], np.ndarray):
        masks = [mask_of(item) for item in a]
        if any(mask is not None for mask in masks):
            return np.stack([np.ma.getmaskarray(item) for item in a])
    elif isinstance(a, np.ndarray) and np.any(mask := getattr(a, "mask", False)):
        return np.asarray(mask)
    return None


def as_tensor(a: object) -> Array:
    """Of float32, float64 or their complex types, with NaN for what is masked."""
    if type(a) is np.ndarray and a.dtype in SCALARS:
        return a
    values = np.asarray(a)
    values = values.astype(scalar_for(values.dtype), copy=False)
    mask = mask_of(a)
    return values if mask is None else np.where(mask, np.nan, values)


@lru_cache(maxsize=4)
def matrix_transform(size: int, entries: bytes) -> _tubal.Transform:
    """Inverting a matrix costs more than many a product under it."""
    return _tubal.Transform.of_matrix(np.frombuffer(entries).reshape(size, size, 1))


def as_transform(transform: object) -> _tubal.Transform:
    if transform is None:
        return DEFAULT
    if isinstance(transform, str):
        if transform not in NAMED:
            raise ValueError(
                f"the transform is {transform!r}, but must be 'dct', 'fft', 'ortho-dct' or a matrix"
            )
        return NAMED[transform]
    matrix = np.asarray(transform)
    if matrix.dtype.kind not in "biuf" or matrix.ndim != 2 or len(matrix) != matrix.shape[1]:
        raise ValueError(
            f"the transform has the shape {matrix.shape} and the dtype {matrix.dtype}, but must be "
            "'dct', 'fft', 'ortho-dct' or a real, square matrix"
        )
    return matrix_transform(len(matrix), matrix.astype(np.float64).tobytes())


def name_or_matrix(transform: _tubal.Transform) -> str | Array:
    """The reverse of as_transform."""
    entries = transform.entries
    return entries.reshape(round(entries.size**0.5), -1) if entries.size else transform.name
