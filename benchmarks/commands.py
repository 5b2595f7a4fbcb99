"""Times each subcommand of `tubal` as a user runs it, files and all."""

import subprocess
import time
from pathlib import Path

from datasets import DataFolder

COMMANDS = [
    "fit {mnist} -o local.npz",
    "predict local.npz {mnist} -o out.csv",
    "evaluate local.npz {mnist}",
    "features local.npz {mnist} -o features.npy",
    "update local.npz {mnist} -o more.npz",
    "basis local.npz -o basis.png",
    "reconstruct local.npz {mnist} -o pairs.png",
    "info {mnist}",
    "cluster {pie} --clusters 68",
    "compress {yale} --rank 16 -o small.npz",
    "expand small.npz -o large.npy",
    "complete {hall} --keep 0.2",
    "background {hall} -o still.npy",
]


def time_commands(program: Path, data: DataFolder) -> None:
    sets = {name: data.folder(name).name for name in ("mnist", "pie", "yale", "hall")}
    print(f"{'tubal':52}{'seconds':>10}")
    for line in (command.format(**sets) for command in COMMANDS):
        start = time.perf_counter()
        subprocess.run(
            [program.resolve(), *line.split()], cwd=data.path, check=True, capture_output=True
        )
        print(f"{line:52}{time.perf_counter() - start:10.2f}", flush=True)
