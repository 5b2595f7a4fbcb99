"""The library against itself, as users meet it: other builds, a busy machine, more cores."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cases import BUSY, MANY_CORES, Case
from datasets import DataFolder


def command(program: Path, case: Case, *options: str) -> list[str]:
    if case.is_set:
        case.data.folder(case.input)
    return [str(program), *options, str(case.data.path), case.name]


def best_seconds(build: Path, case: Case) -> float:
    return float(subprocess.check_output(command(build / "benchmark", case)).split()[1])


def against_builds(builds: list[list[str]], data: DataFolder, names: list[str]) -> None:
    """Each build's speed, as a share of the first's."""
    print(f"{'case':36}   seconds" + "".join(f"{title:>20}" for title, _ in builds[1:]))
    rows = []
    for case in (Case(name, data) for name in names):
        first, *others = (best_seconds(Path(path) / "benchmarks", case) for _, path in builds)
        rows.append([first / seconds for seconds in others])
        print(f"{case.name:36}{first:10.3g}" + "".join(f"{x:20.2f}" for x in rows[-1]), flush=True)
    for title, summary in (("geometric mean", statistics.geometric_mean), ("worst", min)):
        print(f"{title:46}" + "".join(f"{summary(x):20.2f}" for x in zip(*rows, strict=True)))


@contextmanager
def busy_loops(count: int) -> Iterator[None]:
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        time.sleep(0.1)
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def slowest_copy(arguments: list[str], copies: int, threads: str) -> float:
    environment = os.environ | {"OMP_NUM_THREADS": threads}
    runs = [
        subprocess.Popen(arguments, stdout=subprocess.PIPE, env=environment) for _ in range(copies)
    ]
    return max(float(run.communicate()[0].split()[1]) for run in runs)


def on_busy_machine(build: Path, data: DataFolder) -> None:
    """The time with the default threads over that with one, in the same conditions."""
    print(f"{'case':36}{'alone':>12}{'two copies':>12}{'busy loops':>12}")
    for name, repeats in BUSY:
        arguments = command(build / "benchmark", Case(name, data), "--repeat", str(repeats))
        print(f"{name:36}", end="")
        for copies, loops in ((1, 0), (2, 0), (1, len(os.sched_getaffinity(0)))):
            with busy_loops(loops):
                pairs = [[slowest_copy(arguments, copies, n) for n in ("", "1")] for _ in range(5)]
            usual, one = map(statistics.median, zip(*pairs, strict=True))
            print(f"{usual / one:12.2f}", end="", flush=True)
        print()


def on_many_cores(build: Path, data: DataFolder) -> None:
    """Speed-ups over one thread: measured on two, and simulated."""
    print(f"{'case':36}   seconds   2, real" + "".join(f"{n:>10}" for n in (2, 16, 64)))
    for case in (Case(name, data) for name in MANY_CORES):
        one, *many = map(float, subprocess.check_output(command(build / "cores", case)).split()[1:])
        real_one, real_two = (
            slowest_copy(command(build / "benchmark", case), 1, threads) for threads in ("1", "2")
        )
        print(f"{case.name:36}{real_one:10.3g}{real_one / real_two:10.2f}", end="")
        print("".join(f"{one / seconds:10.2f}" for seconds in many), flush=True)


def compile_times(root: Path) -> None:
    """Of a program that fits a classifier and takes an SVD."""
    eigen = subprocess.check_output(["pkg-config", "--cflags", "eigen3"], text=True).split()
    start = ["g++", "-std=c++23", f"-I{root}/include", *eigen, "-c", "-o", os.devnull]
    for flags in (["-O2"], ["-O2", "-DTUBAL_COMPILED"]):
        times = []
        for _ in range(3):
            before = time.perf_counter()
            subprocess.check_call([*start, *flags, str(root / "benchmarks/small_program.cpp")])
            times.append(time.perf_counter() - before)
        print(f"compiling with {' '.join(flags)}: {statistics.median(times):.1f} s")
