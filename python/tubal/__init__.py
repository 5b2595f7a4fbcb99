"""Tubal tensor algebra on NumPy arrays, and scikit-learn estimators that rest on it.

A tensor is an array of rows x cols x depth. Its tubes, along the last axis, are multiplied under a
transform: "dct" gives the c-product and the tc-SVD, and "fft" the t-product and the t-SVD.

>>> import numpy as np, tubal
>>> a = np.random.default_rng(0).random((20, 30, 8))
>>> tubal.product(a, tubal.transpose(a)).shape
(20, 20, 8)
>>> tubal.svd(a, rank=7).u.shape
(20, 7, 8)
"""

import importlib
from typing import TYPE_CHECKING

from ._algebra import (
    identity,
    multi_rank,
    norm,
    nuclear_norm,
    product,
    singular_values,
    spectral_norm,
    trace,
    transpose,
    transpose_times,
    tubal_rank,
)
from ._errors import NotConverged
from ._factorisations import (
    cholesky,
    inverse,
    least_squares,
    matrix_exp,
    matrix_power,
    matrix_sqrt,
    pinv,
    qr,
    shrink,
    solve,
    symmetric_eigen,
)
from ._files import load
from ._images import learned_transform
from ._restoration import (
    background,
    complete,
    denoise,
    fill_gaps,
    inpaint,
    robust_pca,
    separate_noise,
)
from ._spectrum import Spectrum
from ._svd import Svd, randomized_svd, svd
from ._threads import instruction_set, set_thread_count, thread_count
from ._tubal import version as __version__

if TYPE_CHECKING:
    from .estimators import Classifier as Classifier
    from .estimators import Clustering as Clustering
    from .estimators import LocalClassifier as LocalClassifier
    from .estimators import NearestClassifier as NearestClassifier
    from .estimators import Projection as Projection
    from .estimators import ResidualClassifier as ResidualClassifier
    from .estimators import TwoSidedFeatures as TwoSidedFeatures

__all__ = [
    "NotConverged",
    "Spectrum",
    "Svd",
    "__version__",
    "background",
    "cholesky",
    "complete",
    "denoise",
    "fill_gaps",
    "identity",
    "inpaint",
    "instruction_set",
    "inverse",
    "learned_transform",
    "least_squares",
    "load",
    "matrix_exp",
    "matrix_power",
    "matrix_sqrt",
    "multi_rank",
    "norm",
    "nuclear_norm",
    "pinv",
    "product",
    "qr",
    "randomized_svd",
    "robust_pca",
    "separate_noise",
    "set_thread_count",
    "shrink",
    "singular_values",
    "solve",
    "spectral_norm",
    "svd",
    "symmetric_eigen",
    "thread_count",
    "trace",
    "transpose",
    "transpose_times",
    "tubal_rank",
]

if not TYPE_CHECKING:
    # The estimators need scikit-learn, which takes a second to import.
    _ESTIMATORS = (
        "Classifier",
        "Clustering",
        "LocalClassifier",
        "NearestClassifier",
        "Projection",
        "ResidualClassifier",
        "TwoSidedFeatures",
    )

    def __getattr__(name: str) -> object:
        if name not in _ESTIMATORS:
            raise AttributeError(f"module 'tubal' has no attribute {name!r}")
        return getattr(importlib.import_module(".estimators", __name__), name)

    def __dir__() -> list[str]:
        import importlib.util

        return [*__all__, *(_ESTIMATORS if importlib.util.find_spec("sklearn") else ())]
