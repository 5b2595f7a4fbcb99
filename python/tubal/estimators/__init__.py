"""Estimators by scikit-learn's conventions. Each is also a name in `tubal` itself."""

try:
    import sklearn  # noqa: F401
except ImportError as error:
    raise ImportError("tubal's estimators need scikit-learn: pip install scikit-learn") from error

from ._base import SavedEstimator
from ._classifiers import Classifier, LocalClassifier, NearestClassifier, ResidualClassifier
from ._clustering import Clustering
from ._transformers import Projection, TwoSidedFeatures

__all__ = [
    "Classifier",
    "Clustering",
    "LocalClassifier",
    "NearestClassifier",
    "Projection",
    "ResidualClassifier",
    "TwoSidedFeatures",
]

# What opens each kind of file.
KINDS: dict[str, type[SavedEstimator]] = {
    "accumulator": Projection,
    "class-accumulator": ResidualClassifier,
    "classifier": Classifier,
    "local": LocalClassifier,
    "nearest": NearestClassifier,
    "projection": Projection,
    "residual": ResidualClassifier,
    "two-sided": TwoSidedFeatures,
}
