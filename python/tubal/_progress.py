"""What `progress=` stands for."""

import sys
from collections.abc import Callable
from typing import TypeAlias, TypeVar

import numpy as np

Report: TypeAlias = Callable[[str, int, int], object]
Progress: TypeAlias = bool | Report | None
Result = TypeVar("Result")


class Bar:
    """One line of standard error, which each report rewrites."""

    def __init__(self) -> None:
        self.width = 0

    def __call__(self, stage: str, done: int, total: int) -> None:
        share = min(done / total, 1) if total > 0 else 1
        line = f"[{'#' * int(30 * share):30}] {share:4.0%} {stage}"
        print("\r" + line.ljust(self.width), end="", file=sys.stderr, flush=True)
        self.width = len(line)

    def close(self) -> None:
        if self.width:
            print(file=sys.stderr, flush=True)


def with_progress(progress: Progress, work: Callable[[Report | None], Result]) -> Result:
    if callable(progress):
        return work(progress)
    if not progress:
        return work(None)
    bar = Bar()
    try:
        return work(bar)
    finally:
        bar.close()


def with_options(
    function: Callable[..., Result], *arguments: object, progress: Progress, **options: object
) -> Result:
    """Calls a function of the extension whose last argument holds its options."""

    def work(report: Report | None) -> Result:
        given = {name: bool(x) if isinstance(x, np.bool_) else x for name, x in options.items()}
        return function(*arguments, given | {"progress": report})

    return with_progress(progress, work)
