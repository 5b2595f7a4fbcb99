"""Times each subcommand of `tubal` as a user runs it, files and all."""

import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from datasets import DataFolder

COMMANDS = [
    "fit {mnist} -o model.npz",
    "predict model.npz {mnist} -o out.csv",
    "evaluate model.npz {mnist}",
    "features model.npz {mnist} -o features.npy",
    "update model.npz {mnist} -o more.npz",
    "basis model.npz -o basis.png",
    "reconstruct model.npz {mnist} -o pairs.png",
    "info {mnist}",
    "cluster {pie} --clusters 68",
    "compress {yale} --rank 16 -o small.npz",
    "expand small.npz -o large.npy",
    "complete {hall} --keep 0.2",
    "denoise {hall} -o clean.npy",
    "background {hall} -o still.npy",
]


@dataclass
class Run:
    seconds: float
    megabytes: float
    messages: list[str]


@dataclass
class Command:
    """The program, and the folder in which it runs."""

    program: Path
    folder: Path

    def run(self, *arguments: Path | str) -> Run:
        # A child of this process would count our own memory as its peak.
        line = ["/usr/bin/time", "-f", "%M", self.program.resolve(), *arguments]
        time.sleep(0.3)  # OpenBLAS's threads spin for a while after their last job
        start = time.perf_counter()
        done = subprocess.run(list(map(str, line)), cwd=self.folder, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        *messages, kilobytes = done.stderr.splitlines()
        return Run(seconds, int(kilobytes) / 1024, messages)


def time_commands(tubal: Command, data: DataFolder) -> None:
    sets = {name: data.folder(name).name for name in ("mnist", "pie", "yale", "hall")}
    print(f"{'tubal':52}{'seconds':>10}")
    for line in (command.format(**sets) for command in COMMANDS):
        print(f"{line:52}{tubal.run(*line.split()).seconds:10.2f}", flush=True)
