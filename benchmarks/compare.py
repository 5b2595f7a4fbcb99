"""Times each case in NumPy and then in tubal, and prints the ratios."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from baselines.common import Job
from cases import ALL, CORE, REFERENCES, Case
from datasets import SHAPES, DataFolder


def best_seconds(job: Job) -> float:
    """The best of at least two runs and about a second: the rule of the C++ side."""
    times: list[float] = []
    while len(times) < 2 or (sum(times) < 1 and len(times) < 2000):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def time_tubal(program: Path, case: Case) -> tuple[float, float]:
    if case.input in SHAPES:
        case.data.folder(case.input)
    time.sleep(0.3)  # OpenBLAS's threads spin for a while after their last job
    command = [str(program), str(case.data.path), case.name]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()
    return float(output[1]), float(output[2])


def against_reference(program: Path, case: Case) -> str:
    reference = Case(REFERENCES[case.name], case.data)
    (ours, megabytes), (other, _) = time_tubal(program, case), time_tubal(program, reference)
    figures = f"{other:20.3g}{ours:10.3g}{other / ours:19.1f}x{megabytes:10.0f}"
    return f"{case.name:32}{figures}  against our {reference.name}"


def select(patterns: list[str]) -> list[str]:
    """A prefix picks standard cases; any other whole name is a case of its own."""
    names = []
    for pattern in patterns or [""]:
        matches = [name for name in ALL if name.startswith(pattern)]
        if not matches and pattern.count("/") != 2:
            raise SystemExit(f"No case begins with {pattern}. The cases: {' '.join(ALL)}")
        names += matches or [pattern]
    return names


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("cases", nargs="*", help="prefixes, or names such as svd/fft/90x40x7")
    parser.add_argument("--data", type=Path, help="a folder that holds mnist/, orl/ and the like")
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    names = select(arguments.cases)

    print(f"{'case':32}{'stock s':>10}{'tuned s':>10}{'tubal s':>10}{'to stock':>10}", end="")
    print(f"{'to tuned':>10}{'tubal MB':>10}")
    ratios = {}
    with tempfile.TemporaryDirectory() as scratch:
        data = DataFolder(Path(scratch), arguments.data)
        for name in names:
            case = Case(name, data)
            if name in REFERENCES:
                print(against_reference(arguments.program, case), flush=True)
                continue
            times = [best_seconds(job) for job in case.jobs()]
            stock, tuned = times[0], min(times)
            ours, megabytes = time_tubal(arguments.program, case)
            ratios[name] = tuned / ours
            print(f"{name:32}{stock:10.3g}{tuned:10.3g}{ours:10.3g}{stock / ours:9.1f}x", end="")
            print(f"{tuned / ours:9.1f}x{megabytes:10.0f}", flush=True)
    if core := [ratio for name, ratio in ratios.items() if name in CORE]:
        mean = statistics.geometric_mean(core)
        print(f"geometric mean to tuned, over {len(core)} core cases: {mean:.2f}x")


if __name__ == "__main__":
    main()
