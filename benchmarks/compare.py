"""Times each case in NumPy and then in tubal, and prints the ratios."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import chart
import conditions
import numpy as np
from baselines.common import Job, best_seconds
from cases import CORE, CORE_TASKS, OTHERS, PAIRS, Case, fresh
from commands import Command, time_commands
from datasets import DataFolder
from from_python import compare_from_python
from learning import compare_learning
from restoring import compare_restoring
from roofline import Machine
from studies import compare_studies


def best_of(jobs: list[Job]) -> list[float]:
    """A variant that is far behind after one run is not run again."""
    times: list[float] = []
    for job in jobs:
        start = time.perf_counter()
        job()
        once = time.perf_counter() - start
        times.append(
            once if once > max(0.5, 2 * min(times, default=once)) else min(once, best_seconds(job))
        )
    return times


def time_tubal(build: Path, case: Case) -> tuple[float, float]:
    """Seconds, and megabytes beyond the input."""
    if case.is_set:
        case.data.folder(case.input)
    time.sleep(0.3)  # OpenBLAS's threads spin for a while after their last job
    if case.task == "deblur":  # the whole process
        example = [build.parent / "examples/deblur"]
        return best_seconds(lambda: subprocess.check_output(example)), np.nan
    if case.task == "ranks":
        np.save(images := case.data.path / "images.npy", case.data.images(case.input))
        script = f'source "$0"; on_ranks {int(case.workers)} "$@"'
        launcher = Path(__file__).parents[1] / "cmake/launch.sh"
        return float(
            subprocess.check_output(["bash", "-c", script, launcher, build / "ranks", images])
        ), np.nan
    threads = {"OMP_NUM_THREADS": case.workers} if case.workers else {}
    output = subprocess.check_output(
        [str(build / "benchmark"), str(case.data.path), case.name], env=os.environ | threads
    ).split()
    return float(output[1]), float(output[2])


def measure_machine(build: Path, data: DataFolder) -> Machine:
    peak, bandwidth = (
        min(time_tubal(build, Case(f"{task}/any/1", data))[0] for _ in range(3))
        for task in ("peak", "bandwidth")
    )
    machine = Machine(2**31 / peak, 2**29 / bandwidth)
    print(
        f"This machine: {machine.flops / 1e9:.0f} GFLOP/s in double, {machine.bytes / 1e9:.0f} GB/s"
    )
    return machine


def against_numpy(build: Path, data: DataFolder, names: list[str]) -> dict[str, float]:
    machine = measure_machine(build, data)
    print(f"{'case':36}   stock s   tuned s   tubal s  to stock  to tuned  tubal MB     of peak")
    ratios = {}
    for name in names:
        case = Case(name, data)
        times = best_of(case.jobs())
        stock, tuned = times[0], min(times)
        ours, megabytes = time_tubal(build, case)
        ratios[name] = tuned / ours
        print(f"{name:36}{stock:10.3g}{tuned:10.3g}{ours:10.3g}{stock / ours:9.1f}x", end="")
        print(f"{tuned / ours:9.1f}x{megabytes:10.0f}{machine.share(case, ours):>12}", flush=True)
    core = [
        ratio
        for name, ratio in ratios.items()
        if name in CORE or Case(name, data).task in CORE_TASKS
    ]
    for title, values in (("core", core), ("all", list(ratios.values()))):
        if values:
            mean = statistics.geometric_mean(values)
            print(f"geometric mean to tuned, {title} {len(values)} cases: {mean:.2f}x")
    return ratios


def against_ourselves(build: Path, data: DataFolder, pairs: list[tuple[str, str]]) -> None:
    print(f"{'case':36}   seconds        MB  {'against':32}   seconds     ratio")
    for name, other in pairs:
        (ours, megabytes), (theirs, _) = (time_tubal(build, Case(n, data)) for n in (name, other))
        print(f"{name:36}{ours:10.3g}{megabytes:10.0f}", end="")
        print(f"  {other:32}{theirs:10.3g}{theirs / ours:9.2f}x", flush=True)


def against_libraries(build: Path, data: DataFolder) -> None:
    """On one slice there is no transform, so each side times little but its kernel."""
    eigen = build / "eigen_kernels"
    print(subprocess.check_output([eigen], text=True), end="")
    print(f"{'case':28}   tubal s  to Eigen  to LAPACK")
    for task in ("product", "gram", "qr", "solve", "cholesky", "eigen", "svd", "exp"):
        for n in (20, 150, 700):
            case = Case(f"{task}/dct/{n}x{n}x1", data)
            lapack, ours = min(best_of(case.jobs())), time_tubal(build, case)[0]
            theirs = float(subprocess.check_output([str(eigen), task, str(n)]))
            print(
                f"{case.name:28}{ours:10.3g}{theirs / ours:9.1f}x{lapack / ours:10.1f}x", flush=True
            )


def select(patterns: list[str], known: list[str]) -> list[str]:
    """A prefix picks known cases; any other whole name is a case of its own."""
    names = []
    for pattern in patterns or [""]:
        matches = [name for name in known if name.startswith(pattern)]
        if not matches and pattern != "core" and pattern.count("/") != 2:
            raise SystemExit(f"No case begins with {pattern}. The cases: {' '.join(known)}")
        names += CORE if pattern == "core" else matches or [pattern]
    return names


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("cases", nargs="*", help="core, prefixes, or names such as svd/fft/90x40x7")
    parser.add_argument("--data", type=Path, help="a folder that holds mnist/, orl/ and the like")
    parser.add_argument("--fresh", action="store_true", help="every function, on random shapes")
    parser.add_argument("--seed", type=int, default=int(time.time()), help="of those shapes")
    parser.add_argument("--pairs", action="store_true", help="cases against others of ours")
    parser.add_argument("--commands", action="store_true", help="the subcommands of tubal")
    parser.add_argument("--learning", action="store_true", help="accuracy beside scikit-learn")
    parser.add_argument("--restoring", action="store_true", help="PSNR beside other methods")
    parser.add_argument("--studies", action="store_true", help="compression and the readers")
    parser.add_argument("--python", action="store_true", help="the core cases from Python")
    parser.add_argument("--kernels", action="store_true", help="against Eigen and LAPACK")
    parser.add_argument("--builds", action="store_true", help="other flags against -march=native")
    parser.add_argument("--busy", action="store_true", help="beside other work, against one thread")
    parser.add_argument("--cores", action="store_true", help="simulated speed-ups on many cores")
    parser.add_argument("--other", nargs=2, action="append", help=argparse.SUPPRESS)
    parser.add_argument("--chart", type=Path, help="draw the ratios into this SVG file")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    if (arguments.restoring or arguments.studies) and not arguments.data:
        parser.error("that needs --data, with photos/kodak24/, cubes/ and traffic/")
    build = arguments.build / "benchmarks"

    with tempfile.TemporaryDirectory() as scratch:
        data = DataFolder(Path(scratch), arguments.data)
        tubal = Command(arguments.build / "cli/tubal", data.path)
        if arguments.commands:
            return time_commands(tubal, data)
        if arguments.learning:
            return compare_learning(tubal, data, arguments.cases)
        if arguments.restoring:
            return compare_restoring(tubal, arguments.data, arguments.cases)
        if arguments.studies:
            return compare_studies(tubal, build / "benchmark", arguments.data)
        if arguments.python:
            return compare_from_python(
                arguments.build / "python",
                [Case(name, data) for name in select(arguments.cases, CORE)],
                lambda case: min(best_of(case.jobs())),
                lambda case: time_tubal(build, case)[0],
            )
        if arguments.kernels:
            return against_libraries(build, data)
        if arguments.builds:
            conditions.compile_times(Path(__file__).parents[1])
            names = fresh(arguments.seed) if arguments.fresh else CORE
            return conditions.against_builds(arguments.other, data, select(arguments.cases, names))
        if arguments.busy:
            return conditions.on_busy_machine(build, data)
        if arguments.cores:
            return conditions.on_many_cores(build, data)
        if arguments.pairs:
            chosen = select(arguments.cases, [name for name, _ in PAIRS])
            return against_ourselves(build, data, [pair for pair in PAIRS if pair[0] in chosen])
        if arguments.fresh:
            print(f"Shapes from the seed {arguments.seed}")
        ratios = against_numpy(
            build,
            data,
            select(arguments.cases, fresh(arguments.seed) if arguments.fresh else CORE + OTHERS),
        )
        if arguments.chart:
            chart.draw(ratios, arguments.chart)


if __name__ == "__main__":
    main()
