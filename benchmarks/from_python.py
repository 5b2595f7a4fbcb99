"""The core cases through the Python package, on arrays in the order of C."""

import importlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from baselines.common import Job, best_seconds
from cases import Case

TINY = ("product/dct/2x2x2", "transpose/fft/3x3x3", "svd/dct/3x3x3", "qr/fft/3x3x3")


def job_of(case: Case) -> Job:
    tubal = importlib.import_module("tubal")
    if case.task in ("nearest", "residual"):
        train, labels, test = case.train_and_test()
        model = (
            tubal.NearestClassifier(7) if case.task == "nearest" else tubal.ResidualClassifier(3)
        )
        return lambda: model.fit(train, labels).predict(test)
    a, kind = np.ascontiguousarray(case.tensor().T), case.kind
    if case.task == "product":
        b = np.ascontiguousarray(case.right_factor().T)
        return lambda: tubal.product(a, b, kind)
    if case.task in ("svd", "rank"):
        return lambda: ((f := tubal.svd(a, case.number, transform=kind)).u, f.v)
    function = getattr(tubal, case.task)
    return lambda: function(a, kind)


def import_seconds(package: Path) -> float:
    code = "import numpy, time; t = time.time(); import tubal; print(time.time() - t)"
    return min(
        float(subprocess.check_output([sys.executable, "-B", "-c", code], cwd=package))
        for _ in range(5)
    )


def compare_from_python(
    package: Path,
    cases: list[Case],
    in_numpy: Callable[[Case], float],
    in_cpp: Callable[[Case], float],
) -> None:
    sys.path.insert(0, str(package))
    print(f"{'case':28}   tuned s     C++ s  Python s  to tuned    of C++")
    ratios = []
    for case in cases:
        tuned, native = in_numpy(case), in_cpp(case)
        ours = best_seconds(job_of(case))
        time.sleep(0.1)
        ratios.append((tuned / ours, native / ours))
        print(f"{case.name:28}{tuned:10.3g}{native:10.3g}{ours:10.3g}", end="")
        print(f"{tuned / ours:9.1f}x{native / ours:10.2f}", flush=True)
    to_tuned, to_native = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print(f"geometric means: {to_tuned:.2f}x tuned NumPy, and {to_native:.2f} of the speed in C++")
    for case in (Case(name, cases[0].data) for name in TINY):
        extra = best_seconds(job_of(case)) - in_cpp(case)
        print(f"{case.name:28}{1e6 * extra:5.1f} microseconds more than in C++")
    print(f"import tubal: {import_seconds(package):.3f} s beyond NumPy's")
