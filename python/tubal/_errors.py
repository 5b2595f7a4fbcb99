"""The library's errors, in Python's terms."""

import os
import re


class NotConverged(ValueError):
    """An iteration reached its limit."""

    __module__ = "tubal"


REWORDINGS = [
    (r"^tubal::operator\*", "product"),
    (r"^tubal::operator\S", "Spectrum"),
    (r"^tubal::(View|Tensor|Batches|Accumulator::\w+|AnyTransform|screened\w*): ", ""),
    (r"^tubal::(Orthogonal)?MatrixTransform", "transform"),
    (r"^tubal::(\w+)(::\w+)?", r"\1"),
    (r"for float$", "for float32"),
    (r"for double$", "for float64"),
    (r"must be from (\d+) to \1$", r"must be \1"),
    # In C++ the samples lie along the second axis.
    (r"(sample \d+ holds \S+) at \((\d+), \d+, (\d+)\)", r"\1 in row \2, at value \3 of that row"),
    (r"Scale them alike$", r"\g<0>, or pass screen=False"),
    (r"\bsample \d+ .*replace it$", r"\g<0>, or pass screen=False"),
]


def error_for(kind: str, text: bytes) -> Exception:
    """What the extension raises for an exception of C++."""
    message = os.fsdecode(text)
    if kind == "file":
        return OSError(message)
    for pattern, words in REWORDINGS:
        message = re.sub(pattern, words, message)
    return NotConverged(message) if kind == "convergence" else ValueError(message)
