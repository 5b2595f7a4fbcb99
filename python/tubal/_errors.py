"""The library's errors, in Python's terms."""

import os
import re


class NotConverged(ValueError):
    """An iteration reached its limit."""

    __module__ = "tubal"


REWORDINGS = [
    (r"^tubal::operator\*", "product"),
    (r"^tubal::operator\S", "Spectrum"),
    (r"^tubal::(View|Tensor|Batches|Accumulator::\w+|AnyTransform): ", ""),
    (r"^tubal::(Orthogonal)?MatrixTransform", "transform"),
    (r"^tubal::(\w+)(::\w+)?", r"\1"),
    (r"too large for float$", "too large for float32"),
    (r"too large for double$", "too large for float64"),
    # In C++ the samples lie along the second axis.
    (r"(sample \d+ holds \S+) at \((\d+), \d+, (\d+)\)", r"\1 in row \2, column \3"),
    (r"(Scale them alike|If it marks missing data, replace it)$", r"\1, or pass screen=False"),
]


def error_for(kind: str, text: bytes) -> Exception:
    """What the extension raises for an exception of C++."""
    message = os.fsdecode(text)
    if kind == "file":
        return OSError(message)
    for pattern, words in REWORDINGS:
        if "screen" not in words or "sample" in message or "images" in message:
            message = re.sub(pattern, words, message)
    return NotConverged(message) if kind == "convergence" else ValueError(message)
