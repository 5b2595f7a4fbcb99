"""The share of the machine's peak that a case reaches."""

from dataclasses import dataclass

import numpy as np
from cases import Case
from datasets import is_split, shape_of


def least_work(case: Case) -> tuple[int, int] | None:
    """The flops of the products and factorisations, at textbook counts and with no transform, and
    the numbers that must be read and written."""
    if shape := shape_of(case.input):
        count, rows, depth, _ = shape
        cols = count * 6 // 7 if is_split(case.input) else count
    elif len(case.sizes) > 2:
        rows, cols, depth = case.sizes[:3]
    else:
        return None
    short, long = sorted((rows, cols))
    rank = case.number or short
    other = [*case.sizes, rows][3] if case.sizes else rows
    size, gram, cube = rows * cols, long * short**2, short**3
    reduction = gram + 4 * cube // 3
    factors = (reduction + 2 * short**2 * rank + 2 * size * rank, size + (rows + cols) * rank)
    counts = {
        "product": (2 * size * other, size + (rows + cols) * other),
        "svd": factors,
        "rank": factors,
        "approximate": (factors[0] + 2 * size * rank, 2 * size),
        "matrix": (4 * size * depth, 2 * size),
        "values": (reduction, size),
        "shrink": (reduction + cube + 2 * gram, 2 * size),
        "pinv": (factors[0] + 2 * gram, 2 * size),
        "qr": (4 * gram - 4 * cube // 3, 2 * size + short**2),
        "inverse": (2 * cube, 2 * size),
        "solve": (8 * cube // 3, 3 * size),
        "eigen": (10 * cube // 3, 3 * size),
        "gram": (gram, size + short**2),
        **dict.fromkeys(("norm", "random", "constant"), (0, size)),
        **dict.fromkeys(("permute", "unfold", "dot", "equal", "tube", "slices"), (0, 2 * size)),
        "concatenate": (0, 4 * size),
        "cast": (0, 3 * size if case.dtype == np.float32 else 3 * size // 2),
        "cholesky": (cube // 3, 2 * size),
        **dict.fromkeys(("spectrum", "axes", "transpose", "add"), (0, 2 * size)),
        **dict.fromkeys(("projection", "stream", "residual"), (rows * size, size // 8)),
        **dict.fromkeys(
            ("nearest", "one-sided", "two-sided"),
            (rows * size + 2 * size * (case.number or 7), size // 8),
        ),
    }
    if case.task not in counts:
        return None
    flops, numbers = counts[case.task]
    # Half as many complex slices cost four times as much.
    return flops * (depth if case.kind == "dct" or depth < 3 else 2 * depth - 2), numbers * depth


@dataclass
class Machine:
    flops: float
    bytes: float

    def share(self, case: Case, seconds: float) -> str:
        """Of whichever binds."""
        if not (work := least_work(case)):
            return ""
        width = np.dtype(case.dtype).itemsize
        of_flops, of_bytes = work[0] * width / 8 / self.flops, work[1] * width / self.bytes
        return (
            f"{max(of_flops, of_bytes) / seconds:.0%} {'flops' if of_flops > of_bytes else 'bytes'}"
        )
