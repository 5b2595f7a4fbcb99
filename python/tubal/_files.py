"""Opening what Python, C++ or the command saved."""

import copyreg
import os
from typing import Any

import numpy as np

from . import _tubal
from ._arrays import Array
from ._svd import Svd


def load(path: str | os.PathLike[str]) -> Any:  # noqa: ANN401
    """Open a model's file, whether Python, C++ or the command saved it.

    The file holds plain arrays and no pickle, so opening it runs no code.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    estimator, Svd or array
        The fitted estimator of the file's kind, or an `Svd`. For a file of ``tubal compress``, the
        array that ``tubal expand`` would write.

    Raises
    ------
    OSError
        If the file cannot be read, or is no sound model.
    """
    os.stat(os.fspath(path))  # for FileNotFoundError and its kin
    kind, contents = _tubal.load(path)
    if kind == "compressed":
        values, frames_first = contents
        return np.moveaxis(values, -1, 0) if frames_first or values.ndim == 4 else values
    if kind == "svd":
        return Svd(contents)
    from .estimators import KINDS

    return KINDS[kind]._from_model(contents)


def restored(state: dict[str, Array]) -> _tubal.Model:
    return _tubal.restore(state)[1]


# A pickle holds the arrays of the model's file, so later versions open it too.
copyreg.pickle(_tubal.Model, lambda model: (restored, (_tubal.state_of(model),)))
